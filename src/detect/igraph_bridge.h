/* To igraph and back. Its errors are fatal (see mpi/runtime.c), so no call needs a check. */
#pragma once

#include "kernels/graph.h"

#include <igraph.h>

typedef struct {
    igraph_t graph;
    igraph_vector_t weights;        /* by edge; ones where the graph has none */
    igraph_vector_int_t membership; /* for the detector to fill */
} cevo_igraph;

/* Also seeds igraph's one random stream, so that equal graphs get equal answers. */
cevo_igraph cevo_igraph_open(const cevo_graph *graph, int seed);

/* Frees it all, and returns the membership as groups. */
cevo_groups cevo_igraph_close(cevo_igraph *bridge);
