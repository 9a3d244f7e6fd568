#include "kernels/percolation.h"

/* The arcs are kept in disjoint sets, each a tree of `parents`. */
static int64_t root_of(int64_t *parents, int64_t arc)
{
    while (parents[arc] != arc) arc = parents[arc] = parents[parents[arc]];
    return arc;
}

static void unite(int64_t *parents, int64_t a, int64_t b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}

static bool outranks(const cevo_graph *graph, cevo_slot u, cevo_slot v)
{
    return cevo_degree(graph, u) + (u > v) > cevo_degree(graph, v);
}

/* Joins the arcs of the edges and triangles in which u has the highest degree, so that a hub's
 * list is never read on a leaf's behalf. `arc_to` holds one more than u's arc to each node. */
static void join_below(const cevo_graph *graph, cevo_slot u, int64_t *arc_to, int64_t *parents)
{
    int64_t first = graph->offsets[u], end = graph->offsets[u + 1];
    for (int64_t uv = first; uv < end; uv++) {
        cevo_slot v = graph->neighbours[uv];
        if (!outranks(graph, u, v)) continue;
        for (int64_t vw = graph->offsets[v]; vw < graph->offsets[v + 1]; vw++) {
            cevo_slot w = graph->neighbours[vw];
            bool closes = arc_to[w] > first;
            if (closes || w == u) unite(parents, uv, vw);
            if (closes) unite(parents, uv, arc_to[w] - 1);
        }
        arc_to[v] = uv + 1;
    }
}

/* Each set becomes a group, of the nodes that its arcs leave. */
static cevo_groups gather_nodes(const cevo_graph *graph, int64_t *parents)
{
    int64_t arcs = graph->offsets[graph->n];
    g_autofree int32_t *group_of = CEVO_NEW(int32_t, arcs), *labels = CEVO_NEW(int32_t, arcs);
    g_autofree cevo_slot *latest = CEVO_NEW(cevo_slot, arcs), *nodes = CEVO_NEW(cevo_slot, arcs);
    int32_t count = 0, memberships = 0;
    for (cevo_slot u = 0; u < graph->n; u++) {
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            int64_t root = root_of(parents, arc);
            if (root == arc) group_of[root] = count++;
            if (latest[root] == u + 1) continue;
            latest[root] = u + 1;
            labels[memberships] = group_of[root];
            nodes[memberships++] = u;
        }
    }
    cevo_groups groups = cevo_groups_from_labels(labels, memberships, count);
    for (int32_t m = 0; m < memberships; m++) groups.members[m] = nodes[groups.members[m]];
    return groups;
}

cevo_groups cevo_percolate_triangles(const cevo_graph *graph)
{
    g_autofree int64_t *parents = CEVO_NEW(int64_t, graph->offsets[graph->n]);
    g_autofree int64_t *arc_to = CEVO_NEW(int64_t, graph->n);
    for (int64_t arc = 0; arc < graph->offsets[graph->n]; arc++) parents[arc] = arc;
    for (cevo_slot u = 0; u < graph->n; u++) join_below(graph, u, arc_to, parents);
    return gather_nodes(graph, parents);
}
