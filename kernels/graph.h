/* Undirected simple graphs, and sets of their nodes. */
#pragma once

#include "kernels/arrays.h"

/* A node for the whole run: the hash of its name, keyed by the seed. */
typedef uint64_t cevo_node;
/* A node's position in one graph. In a snapshot, slots follow the order of the nodes, which is
 * random and depends on names alone. So a tie goes to the lower slot. */
typedef int32_t cevo_slot;

/* Node v's neighbours are neighbours[offsets[v] .. offsets[v + 1]), ascending. */
typedef struct {
    cevo_slot n;
    int64_t *offsets;
    cevo_slot *neighbours;
    double *weights; /* beside neighbours, and positive; NULL when every weight is 1 */
} cevo_graph;

typedef struct {
    cevo_slot u, v;
} cevo_pair;

static inline cevo_slot cevo_degree(const cevo_graph *graph, cevo_slot v)
{
    return (cevo_slot)(graph->offsets[v + 1] - graph->offsets[v]);
}

static inline int64_t cevo_edge_count(const cevo_graph *graph)
{
    return graph->offsets[graph->n] / 2;
}

/* Drops self-loops and collapses repeats, in linear time. `weights` may be NULL; those of a
 * repeated pair are added in the order given. */
cevo_graph cevo_graph_from_pairs(cevo_slot n, const cevo_pair *pairs, const double *weights,
                                 size_t count);

/* The position of v among graph->neighbours in u's list, or -1. */
int64_t cevo_graph_find_arc(const cevo_graph *graph, cevo_slot u, cevo_slot v);

/* The subgraph on ascending `members`, whose slot i is members[i]. `scratch` holds graph->n zeros
 * before and after. A hub costs no more than its share of the subgraph, times a logarithm. */
cevo_graph cevo_graph_induce(const cevo_graph *graph, const cevo_slot *members, cevo_slot count,
                             cevo_slot *scratch);

/* Accepts a zeroed graph, and leaves one. */
void cevo_graph_clear(cevo_graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_graph, cevo_graph_clear)

/* Sets that may overlap. Group g is members[offsets[g] .. offsets[g + 1]). */
typedef struct {
    int32_t count;
    int64_t *offsets;
    cevo_slot *members;
} cevo_groups;

static inline cevo_slot cevo_group_size(const cevo_groups *groups, int32_t g)
{
    return (cevo_slot)(groups->offsets[g + 1] - groups->offsets[g]);
}

static inline const cevo_slot *cevo_group_members(const cevo_groups *groups, int32_t g)
{
    return groups->members + groups->offsets[g];
}

/* Group g gets the slots whose label is g, ascending. Labels are in [0, count). */
cevo_groups cevo_groups_from_labels(const int32_t *labels, cevo_slot n, int32_t count);

/* Sorts each group, drops repeated groups and those below `least` members, and orders the rest by
 * falling size, then by members. */
void cevo_groups_tidy(cevo_groups *groups, cevo_slot least);

void cevo_groups_clear(cevo_groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_groups, cevo_groups_clear)

int cevo_compare_slots(const void *a, const void *b);
int cevo_compare_nodes(const void *a, const void *b);
