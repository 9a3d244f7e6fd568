/* The five node features, on a snapshot or on one community's subgraph. Weights are ignored.
 * doc/method.md gives the conventions. No value is ever NaN or infinite. */
#pragma once

#include "kernels/graph.h"
#include "kernels/share.h"

enum {
    CEVO_DEGREE,
    CEVO_CLUSTERING,
    CEVO_BETWEENNESS,
    CEVO_CLOSENESS,
    CEVO_EIGENVECTOR,
    CEVO_CENTRALITIES
};

/* Shortest paths are searched from every source, unless a folded core has more than `exact_limit`
 * nodes. Then they are searched from `sources` of them, drawn by `key`. */
typedef struct {
    cevo_slot exact_limit, sources;
    uint64_t key;
} cevo_sampling;

/* Fills features[graph->n][CEVO_CENTRALITIES]. Returns 0 if they are exact, and otherwise a bound,
 * holding with 95% confidence, on any node's error in betweenness as a share of all pairs. */
double cevo_centralities(const cevo_graph *graph, cevo_sampling sampling, cevo_share share,
                         double *features);
