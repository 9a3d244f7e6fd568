/* Breadth-first search from several sources at once, one bit for each (Then et al. 2014). */
#pragma once

#include "kernels/graph.h"

enum { CEVO_LANES = 16 };

/* The sources in `lanes` reach `node` at the same distance. */
typedef struct {
    cevo_slot node;
    uint32_t lanes;
} cevo_visit;

/* The visits at distance d are visits[starts[d] .. starts[d + 1]), for d below `count`. */
typedef struct {
    cevo_slot count;
    int64_t *starts;
    cevo_visit *visits;
    uint32_t *unseen, *arriving; /* workspace, by node */
} cevo_levels;

/* Room for any search of a graph of n nodes. */
cevo_levels cevo_levels_new(cevo_slot n);

/* Lane i starts from sources[i]. They are distinct, and at most CEVO_LANES. */
void cevo_levels_find(cevo_levels *levels, const cevo_graph *graph, const cevo_slot *sources,
                      int count);

void cevo_levels_clear(cevo_levels *levels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_levels, cevo_levels_clear)
