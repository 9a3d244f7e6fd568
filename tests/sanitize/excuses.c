/* Linked into every program of a sanitized build, so that LeakSanitizer reports cevo's leaks and
 * not Open MPI's. GLib and libc are never excused, since cevo allocates through them. */
#include <dlfcn.h>
#include <mpi.h>
#include <sanitizer/lsan_interface.h>

const char *__lsan_default_suppressions(void)
{
    return "leak:libopen-pal.so\nleak:libopen-rte.so\nleak:libpmix.so\nleak:/mca_\n"
           "leak:libevent\n";
}

/* The exit code is none of cevo's own, so a test that expects a failure notices a leak too. */
const char *__lsan_default_options(void)
{
    return "print_suppressions=0:exitcode=23";
}

/* A plug-in that has been unloaded has no name for a suppression to match. */
int dlclose(void *library)
{
    (void)library;
    return 0;
}

int MPI_Init(int *argc, char ***argv)
{
    __lsan_disable();
    int code = PMPI_Init(argc, argv);
    __lsan_enable();
    return code;
}

int MPI_Finalize(void)
{
    __lsan_disable();
    int code = PMPI_Finalize();
    __lsan_enable();
    return code;
}
