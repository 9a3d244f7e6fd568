#pragma once

#include "kernels/graph.h"

/* The sum of the weights of v's edges. */
static inline double cevo_strength(const cevo_graph *graph, cevo_slot v)
{
    if (!graph->weights) return cevo_degree(graph, v);
    double sum = 0;
    for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++)
        sum += graph->weights[arc];
    return sum;
}

/* Solves rank = (1 - damping) + damping * A D^-1 rank, to about 1e-12. Scaled to sum to 1, that is
 * PageRank, also where some nodes have no edge. */
void cevo_pagerank(const cevo_graph *graph, double damping, double *rank);
