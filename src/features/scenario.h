/* One plausible next snapshot, made only from what is known now. Local. */
#pragma once

#include "features/habits.h"

typedef struct {
    cevo_graph graph;
    cevo_slot *origins; /* each slot's in the timeline; -1 for a newcomer */
} cevo_scenario;

/* The edges that stay in the next window, the known pairs that meet again, and the first meetings
 * of a replayed step, recast with today's nodes of like standing. Known nodes keep their order, so
 * the detector breaks ties as it really will. */
cevo_scenario cevo_scenario_draw(const cevo_timeline *timeline, const cevo_habits *habits,
                                 bool weighted, int seed, int number);

void cevo_scenario_clear(cevo_scenario *scenario);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_scenario, cevo_scenario_clear)
