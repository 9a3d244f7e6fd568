/* DeepWalk (Perozzi, Al-Rfou and Skiena 2014): skip-gram with hierarchical softmax on walks. */
#pragma once

#include "kernels/graph.h"
#include "kernels/share.h"

typedef struct {
    int dimensions, walks, length, window;
    double first_rate, last_rate;
} cevo_walk_options;

/* Fills vectors[graph->n][dimensions]. Weights are ignored, and every node has a neighbour.
 * All randomness is keyed by `nodes`, the identity of each slot. */
void cevo_deepwalk(const cevo_graph *graph, const cevo_node *nodes, cevo_walk_options options,
                   cevo_share share, float *vectors);
