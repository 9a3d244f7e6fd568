/* node2vec (Grover and Leskovec 2016): skip-gram with negative sampling on second-order walks. */
#pragma once

#include "kernels/deepwalk.h"

/* A step back weighs 1 / p, a step to a neighbour of the previous node 1, and any other 1 / q. */
typedef struct {
    double p, q;
} cevo_walk_bias;

/* Continues a walk from its first two nodes to `length`, drawing from the stream `state`. */
void cevo_walk_on(const cevo_graph *graph, cevo_walk_bias bias, cevo_slot *walk, int length,
                  uint64_t *state);

/* With the contract of cevo_deepwalk. */
void cevo_node2vec(const cevo_graph *graph, const cevo_node *nodes, cevo_walk_options options,
                   cevo_walk_bias bias, cevo_share share, float *vectors);
