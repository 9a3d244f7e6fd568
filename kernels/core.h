/* A block's folded core: twins, which have the same neighbours apart from each other, become one
 * node (Sariyuce, Kaya, Saule and Catalyurek 2013). */
#pragma once

#include "kernels/graph.h"

typedef struct {
    cevo_graph graph;  /* in order of falling degree, so that loops over neighbours predict well */
    cevo_slot *copies; /* the twins folded into each node */
    cevo_slot *weight; /* the sum of their weights */
    cevo_slot *nearby; /* the nodes, in an order that keeps the neighbours of a hub together */
    cevo_slot *folded; /* by the block's slot: the node that it became */
} cevo_core;

/* `block` is connected. `weight` gives the nodes of the whole graph that each slot stands for. */
cevo_core cevo_core_fold(const cevo_graph *block, const cevo_slot *weight);

void cevo_core_clear(cevo_core *core);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_core, cevo_core_clear)
