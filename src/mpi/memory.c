#include "mpi/memory.h"

#include "mpi/stages.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB 1048576.0

/* 0 where it is not set. */
static double variable(const char *name)
{
    const char *value = getenv(name);
    return value ? g_ascii_strtod(value, NULL) : 0;
}

cevo_allowance cevo_memory_allowance(cevo_team world, int declared)
{
    if (declared) return (cevo_allowance){declared * MIB, "--memory"};
    MPI_Comm node;
    const char *interrupted = cevo_team_meet(world);
    MPI_Comm_split_type(world.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int neighbours = cevo_team_of(node).size;
    MPI_Comm_free(&node);
    cevo_stage(interrupted);

    struct rlimit data;
    getrlimit(RLIMIT_DATA, &data);
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double granted = MAX(variable("SLURM_MEM_PER_NODE"),
                         variable("SLURM_MEM_PER_CPU") * variable("SLURM_CPUS_ON_NODE"));
    cevo_allowance least = {(double)data.rlim_cur, "ulimit -d"};
    if (installed / neighbours < least.bytes)
        least = (cevo_allowance){installed / neighbours, "the node"};
    if (granted > 0 && granted * MIB / neighbours < least.bytes)
        least = (cevo_allowance){granted * MIB / neighbours, "SLURM"};
    return least;
}
