/* LINE (Tang et al. 2015): skip-gram with negative sampling on edges drawn at random. */
#pragma once

#include "kernels/deepwalk.h"

/* With the contract of cevo_deepwalk. The first half of a vector is of first order, and makes
 * neighbours alike; the rest is of second order, and makes alike those with the same neighbours.
 * Each half has length 1, and is trained on as many edges as DeepWalk's walks have nodes. */
void cevo_embed_by_line(const cevo_graph *graph, const cevo_node *nodes, cevo_walk_options options,
                        cevo_share share, float *vectors);
