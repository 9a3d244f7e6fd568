/* The nodes' names, divided among the ranks. A node's number is its position in the order of all
 * nodes, and is its row in the output's table of names. */
#pragma once

#include "kernels/graph.h"
#include "mpi/team.h"

/* Rank r holds the nodes for which cevo_scale(node, ranks) is r. */
typedef struct {
    int64_t total;    /* on all ranks together */
    int64_t first;    /* the number of this rank's first node */
    int64_t count;    /* on this rank */
    cevo_node *nodes; /* ascending */
    char *text;       /* their names in that order, each ending in a NUL */
    size_t text_size;
} cevo_names;

/* Collective. Fills numbers[i] for nodes[i], or -1 for one that is not in the input. Ranks may ask
 * about different nodes, or none. */
void cevo_names_number(cevo_team world, const cevo_names *names, const cevo_node *nodes,
                       size_t count, int64_t *numbers);
