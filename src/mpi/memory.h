/* How much memory a rank may use. */
#pragma once

#include "mpi/team.h"

typedef struct {
    double bytes;
    const char *source; /* whose limit it is, for messages */
} cevo_allowance;

/* Collective. The tightest of this rank's own limit, and its share of SLURM's grant and of the
 * node. A `declared` number of MiB, unless 0, replaces them. */
cevo_allowance cevo_memory_allowance(cevo_team world, int declared);
