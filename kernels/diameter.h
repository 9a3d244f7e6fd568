#pragma once

#include "kernels/graph.h"

typedef struct {
    cevo_slot diameter; /* the longest shortest path, in any component */
    int64_t pairs;      /* of nodes that a path joins */
} cevo_extent;

/* Exact. A node is not searched from once its eccentricity is known not to be the largest. */
cevo_extent cevo_extent_of(const cevo_graph *graph);
