#include "mpi/runtime.h"

#include <dlfcn.h>
#include <igraph.h>
#include <petscsys.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const char *volatile unfinished[2];

void cevo_unfinished_add(const char *path)
{
    unfinished[unfinished[0] != NULL] = path;
}

void cevo_unfinished_remove(const char *path)
{
    unfinished[unfinished[0] != path] = NULL;
}

static void delete_unfinished(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++)
        if (unfinished[i]) unlink(unfinished[i]);
}

static void on_signal(int number)
{
    delete_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_fatal(const char *domain, GLogLevelFlags level, const char *message, void *unused)
{
    (void)domain, (void)level, (void)unused;
    delete_unfinished();
    fprintf(stderr, "cevo: error on rank %d: %s\n", cevo_team_of(MPI_COMM_WORLD).rank, message);
    MPI_Abort(MPI_COMM_WORLD, CEVO_FAILED);
}

static void on_igraph_error(const char *reason, const char *file, int line, igraph_error_t code)
{
    (void)file, (void)line;
    cevo_fatal("igraph: %s (%s)", reason, igraph_strerror(code));
}

static PetscErrorCode on_petsc_error(MPI_Comm comm, int line, const char *function,
                                     const char *file, PetscErrorCode code, PetscErrorType type,
                                     const char *message, void *unused)
{
    (void)comm, (void)line, (void)file, (void)code, (void)type, (void)unused;
    cevo_fatal("PETSc's %s: %s", function, message);
}

/* The user's own environment wins over each of these. */
static void tune_open_mpi(void)
{
    /* A process that no launcher started needs neither ssh nor a network. */
    if (!getenv("PMIX_RANK") && !getenv("PMI_RANK")) {
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self", 0);
    }
    /* cevo uses no shared file pointer, and this component overflows on a long path. */
    setenv("OMPI_MCA_sharedfp", "^lockedfile", 0);
}

/* Ranks are the only parallelism. OpenBLAS reads its variable before main, and BLIS lacks this. */
static void use_one_thread(void)
{
    void (*set_threads)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    if (set_threads) set_threads(1);
}

cevo_team cevo_runtime_start(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (signal(endings[i], on_signal) == SIG_IGN) signal(endings[i], SIG_IGN); /* nohup */
    tune_open_mpi();
    use_one_thread();
    MPI_Init(NULL, NULL);

    g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal, NULL);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal, NULL);
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_setup();
#endif
    igraph_set_error_handler(on_igraph_error);
    igraph_set_warning_handler(igraph_warning_handler_ignore);
    PetscOptionsSetValue(NULL, "-no_signal_handler", NULL);
    PetscOptionsSetValue(NULL, "-skip_petscrc", NULL);
    PetscOptionsSetValue(NULL, "-options_left", "0"); /* or it may warn on standard output */
    if (PetscInitializeNoArguments()) cevo_fatal("PETSc did not start");
    PetscPushErrorHandler(on_petsc_error, NULL);
    return cevo_team_of(MPI_COMM_WORLD);
}

void cevo_runtime_stop(void)
{
    PetscFinalize();
    MPI_Finalize();
}
