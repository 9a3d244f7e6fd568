/* A graph split at its cut vertices into blocks (Hopcroft and Tarjan 1973). Each edge is in one
 * block, and each edge of a tree is a block by itself. */
#pragma once

#include "kernels/graph.h"

/* Each component is rooted at its lowest slot. A block is its `top`, the node nearest the root,
 * and the members that hang from it. Every node but a root is a member of exactly one block. */
typedef struct {
    cevo_slot top;
    cevo_slot first, count; /* its part of `members` */
    cevo_slot beneath;      /* the nodes whose way to the root leads through this block */
} cevo_block;

typedef struct {
    cevo_slot root, reach; /* its component's root and size */
    cevo_slot weight;      /* itself, and the nodes that it cuts off from the root */
    int64_t separated;     /* the pairs of other nodes that only it connects */
} cevo_joint;

typedef struct {
    int32_t count;
    cevo_block *blocks; /* each comes after those beneath it */
    cevo_slot *members;
    cevo_joint *joints; /* by slot */
} cevo_blocks;

cevo_blocks cevo_blocks_find(const cevo_graph *graph);

/* The block as a graph, in which slot i is its member i and the last slot is its top. `scratch`
 * holds graph->n zeros before and after. The top's degree costs nothing. */
cevo_graph cevo_block_graph(const cevo_graph *graph, const cevo_blocks *blocks, cevo_block block,
                            cevo_slot *scratch);

void cevo_blocks_clear(cevo_blocks *blocks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_blocks, cevo_blocks_clear)
