#include "mpi/runtime.h"

#include <dlfcn.h>
#include <hdf5.h>
#include <igraph.h>
#include <petscsys.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLAS_BUFFER_BYTES = 130 << 20 };

static const char *volatile unfinished[8];
static volatile sig_atomic_t is_root;
static bool running;

static void replace_unfinished(const char *old, const char *new)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(unfinished) && unfinished[i] != old) i++;
    if (i < G_N_ELEMENTS(unfinished)) unfinished[i] = new;
}

void cevo_unfinished_add(const char *path)
{
    replace_unfinished(NULL, path);
}

void cevo_unfinished_remove(const char *path)
{
    replace_unfinished(path, NULL);
}

static void delete_unfinished(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished); i++)
        if (unfinished[i] && unlink(unfinished[i]) != 0) rmdir(unfinished[i]);
}

static void on_interrupt(int number)
{
    if (is_root) delete_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

/* Checkpoints are on the disk as soon as they are made, so there is nothing to wait for. */
static void on_stop(int number)
{
    static const char message[] = "cevo: stopped by a signal; a run goes on with --resume\n";
    (void)number;
    if (is_root) {
        delete_unfinished();
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    }
    _exit(CEVO_STOPPED);
}

static void handle_stops(void (*handler)(int))
{
    signal(SIGUSR1, handler);
    signal(SIGTERM, handler);
}

static void on_fatal(const char *domain, GLogLevelFlags level, const char *message, void *unused)
{
    (void)domain, (void)level, (void)unused;
    running = false;
    const char *shortage = strstr(message, "failed to allocate"); /* GLib's, after its own place */
    delete_unfinished();
    fprintf(stderr, "cevo: error on rank %d: %s%s\n", cevo_team_of(MPI_COMM_WORLD).rank,
            shortage ? "out of memory: " : "", shortage ? shortage : message);
    MPI_Abort(MPI_COMM_WORLD, CEVO_FAILED);
}

/* ScaLAPACK calls exit when memory runs out. */
static void on_early_exit(void)
{
    if (running) cevo_fatal("a library gave up, perhaps for want of memory");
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
        /* All such processes would share one folder, and each removes it as it ends. */
        setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
    }
    /* Ranks on one machine need only shared memory, and probing for a fabric takes 0.2 s. */
    const char *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (here && !g_strcmp0(here, getenv("OMPI_COMM_WORLD_SIZE")) && !getenv("OMPI_MCA_pml") &&
        !getenv("OMPI_MCA_btl")) {
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self,vader", 0);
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

/* OpenBLAS maps its buffer on first use, and tries for ever if that fails. So it maps it now, just
 * after a trial that can fail cleanly. The pages cost nothing until they are used. */
static void claim_blas_buffer(void)
{
    void *(*claim)(int) = (void *(*)(int))dlsym(RTLD_DEFAULT, "blas_memory_alloc");
    void (*release)(void *) = (void (*)(void *))dlsym(RTLD_DEFAULT, "blas_memory_free");
    if (!claim || !release) return;
    void *trial =
        mmap(NULL, BLAS_BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED) cevo_fatal("out of memory: no room for OpenBLAS's buffer");
    munmap(trial, BLAS_BUFFER_BYTES);
    release(claim(0));
}

cevo_team cevo_runtime_start(void)
{
    handle_stops(on_stop);
    static const int interrupts[] = {SIGHUP, SIGINT};
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        if (signal(interrupts[i], on_interrupt) == SIG_IGN)
            signal(interrupts[i], SIG_IGN); /* nohup */
    tune_open_mpi();
    use_one_thread();
    MPI_Init(NULL, NULL);
    is_root = cevo_team_of(MPI_COMM_WORLD).rank == 0;

    g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal, NULL);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal, NULL);
    H5dont_atexit(); /* it would close its files, and wait for ranks that are not exiting */
    running = true;
    atexit(on_early_exit);
    claim_blas_buffer();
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
    handle_stops(SIG_IGN); /* the exit code is settled */
    running = false;
    PetscFinalize();
    MPI_Finalize();
}
