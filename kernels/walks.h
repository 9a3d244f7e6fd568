/* Random walks, made a few at a time and never stored. */
#pragma once

#include "kernels/graph.h"

enum { CEVO_WALK_BATCH = 16 };

/* Walks are numbered. Each pass of graph->n walks starts once from every node, in shuffled order.
 * A walk is keyed by its first node and its pass. */
typedef struct {
    const cevo_graph *graph;
    const cevo_node *nodes;
    int length;
    int64_t pass; /* that `starts` belongs to */
    cevo_slot *starts;
    /* The last batch: walk w is steps[w * length ..], and states[w] continues its random stream. */
    cevo_slot *steps;
    uint64_t states[CEVO_WALK_BATCH];
} cevo_walker;

/* Borrows its arguments. Every node has a neighbour. */
cevo_walker cevo_walker_new(const cevo_graph *graph, const cevo_node *nodes, int length);
void cevo_walker_clear(cevo_walker *walker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_walker, cevo_walker_clear)

/* Makes a batch of the walks first, first + stride, ... below `end`, and returns how many. */
int cevo_walker_draw(cevo_walker *walker, int64_t first, int64_t stride, int64_t end);
