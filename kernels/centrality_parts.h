/* The parts of cevo_centralities. Each fills its own columns, which hold zeros before. */
#pragma once

#include "kernels/centrality.h"

typedef double cevo_node_features[CEVO_CENTRALITIES];

/* Takes time in proportion to edges^1.5 at worst. */
void cevo_clustering(const cevo_graph *graph, cevo_node_features *features);

/* Betweenness and closeness. Returns what cevo_centralities does. */
double cevo_path_centralities(const cevo_graph *graph, cevo_sampling sampling, cevo_share share,
                              cevo_node_features *features);

/* A node with no edge gets 0. */
void cevo_eigenvector(const cevo_graph *graph, cevo_node_features *features);
