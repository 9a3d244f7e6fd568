/* A team is a set of ranks: the whole job, or those that share one snapshot. Every function here
 * but cevo_team_of and cevo_team_slice is collective on it. */
#pragma once

#include "base/error.h"
#include "kernels/arrays.h"
#include "kernels/share.h"

#include <mpi.h>

typedef struct {
    MPI_Comm comm;
    int rank, size;
} cevo_team;

typedef struct {
    int64_t first, end;
} cevo_range;

cevo_team cevo_team_of(MPI_Comm comm);

/* This rank's part of `count` items, cut into runs of nearly equal length. */
cevo_range cevo_team_slice(cevo_team team, int64_t count);

/* A barrier that sleeps, where MPI's would spin. The time counts as the stage "wait". */
void cevo_team_wait(cevo_team team);

/* The same, but it stays in that stage for an exchange, and returns the stage to go back to. */
const char *cevo_team_meet(cevo_team team);

/* Everyone receives the lowest failing rank's error, and its code. Call it between local work that
 * can fail and the next communication; never return past it on a local condition. */
int cevo_agree(cevo_team team, cevo_error *err);

/* In place, for any count. */
void cevo_team_reduce(cevo_team team, void *values, size_t count, MPI_Datatype type, MPI_Op op);
int64_t cevo_team_sum(cevo_team team, int64_t value);
/* Adds to each value those of all earlier ranks. */
void cevo_team_scan(cevo_team team, int64_t *values, int count);
void cevo_team_broadcast(cevo_team team, void *bytes, size_t size, int root);

/* Completes an array in which each rank filled its own entries and left the others zero. */
void cevo_team_merge(cevo_team team, void *bytes, size_t size);

/* Every rank's items, in rank order. The caller frees the result. */
GArray *cevo_team_gather(cevo_team team, GArray *items);

/* For kernels. Borrows `team`. */
cevo_share cevo_team_share(const cevo_team *team);
