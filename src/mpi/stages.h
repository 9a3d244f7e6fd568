/* Where the time goes. Each rank is in one stage at a time. */
#pragma once

#include "mpi/team.h"

typedef struct {
    char stage[32];
    double least, mean, most; /* seconds, over the ranks */
} cevo_stage_time;

/* One rank's account of one stage. */
typedef struct {
    int32_t rank;
    char stage[32];
    double seconds, cpu;
    int64_t sent;   /* bytes */
    int64_t memory; /* the most bytes that the rank had held, when it last left the stage */
    double path;    /* cevo_stage_path, at that moment */
} cevo_stage_use;

/* Local. Enters a stage, or none for NULL, and returns the one that it leaves. The name must last.
 */
const char *cevo_stage(const char *name);

/* Local. Adds to the current stage's bytes sent. */
void cevo_stage_send(size_t bytes);

/* Local. The critical path up to the last change of stage: the seconds that this rank would have
 * taken with a core a rank and a free network. It grows by the CPU time outside the stage "wait",
 * and ranks that wait for one another raise theirs to the longest. */
double *cevo_stage_path(void);

/* Collective, and ends the accounts. Every rank's cevo_stage_use, by rank. */
GArray *cevo_stage_uses(cevo_team team);

/* Local. From those, a cevo_stage_time for each stage that any rank entered, then the total. */
GArray *cevo_stage_times(const GArray *uses, int ranks);
