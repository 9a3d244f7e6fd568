/* Clique percolation (Palla, Derenyi, Farkas and Vicsek 2005), with cliques of three. */
#pragma once

#include "kernels/graph.h"

/* A group is the nodes of triangles that reach each other through shared edges; an edge in no
 * triangle is a group of two. Weights are ignored. No clique is stored, so memory is linear in the
 * edges, and time is in proportion to edges^1.5 at worst. */
cevo_groups cevo_percolate_triangles(const cevo_graph *graph);
