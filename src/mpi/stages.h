/* Where the time goes. Each rank is in one stage at a time. */
#pragma once

#include "mpi/team.h"

typedef struct {
    char stage[32];
    double least, mean, most; /* seconds, over the ranks */
} cevo_stage_time;

/* Local. Enters a stage, or none for NULL, and returns the one that it leaves. */
const char *cevo_stage(const char *name);

/* Collective. A cevo_stage_time for each stage that any rank entered, then one for the total. */
GArray *cevo_stage_times(cevo_team team);
