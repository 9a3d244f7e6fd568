#include "windows/snapshot.h"

#include "kernels/sort.h"

#include <stdlib.h>

/* One end of a contact, and where its slot goes. */
typedef struct {
    cevo_node node;
    cevo_slot *slot;
} contact_end;

/* Returns the number of distinct nodes. */
static cevo_slot assign_slots(contact_end *ends, size_t count, cevo_node **nodes)
{
    cevo_sort_by_key(ends, count, sizeof *ends);
    int64_t n = 0;
    for (size_t i = 0; i < count; i++) n += i == 0 || ends[i].node != ends[i - 1].node;
    if (n >= INT32_MAX) cevo_fatal("a snapshot has more than %d nodes", INT32_MAX - 1);
    *nodes = CEVO_NEW(cevo_node, n);
    cevo_slot slot = -1;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || ends[i].node != ends[i - 1].node) (*nodes)[++slot] = ends[i].node;
        *ends[i].slot = slot;
    }
    return slot + 1;
}

void cevo_snapshot_build(cevo_snapshot *snapshot, const cevo_contact *contacts, size_t count)
{
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, count);
    g_autofree double *ones = CEVO_NEW(double, count);
    contact_end *ends = CEVO_NEW(contact_end, 2 * count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (contacts[i].source == contacts[i].target) continue;
        ends[2 * kept] = (contact_end){contacts[i].source, &pairs[kept].u};
        ends[2 * kept + 1] = (contact_end){contacts[i].target, &pairs[kept].v};
        ones[kept++] = 1;
    }
    cevo_slot n = assign_slots(ends, 2 * kept, &snapshot->nodes);
    g_free(ends);
    snapshot->graph = cevo_graph_from_pairs(n, pairs, ones, kept);
    snapshot->repeats = g_steal_pointer(&snapshot->graph.weights);
}

cevo_slot cevo_snapshot_slot(const cevo_snapshot *snapshot, cevo_node node)
{
    const cevo_node *found =
        bsearch(&node, snapshot->nodes, snapshot->graph.n, sizeof node, cevo_compare_nodes);
    return found ? (cevo_slot)(found - snapshot->nodes) : -1;
}

/* The bits of a double that is not negative rise with it, so it serves as a sort key. */
typedef struct {
    double weight;
    cevo_pair ends;
} weighed_pair;

void cevo_snapshot_weigh(cevo_snapshot *snapshot, const cevo_contact *contacts,
                         const double *weights, size_t count)
{
    cevo_graph *graph = &snapshot->graph;
    int64_t arcs = graph->offsets[graph->n];
    graph->weights = CEVO_NEW(double, arcs);
    if (!weights) {
        memcpy(graph->weights, snapshot->repeats, arcs * sizeof *weights);
        return;
    }
    g_autofree weighed_pair *pairs = CEVO_NEW(weighed_pair, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (contacts[i].source != contacts[i].target)
            pairs[kept++] = (weighed_pair){weights[i],
                                           {cevo_snapshot_slot(snapshot, contacts[i].source),
                                            cevo_snapshot_slot(snapshot, contacts[i].target)}};
    cevo_sort_by_key(pairs, kept, sizeof *pairs);
    for (size_t i = 0; i < kept; i++) {
        graph->weights[cevo_graph_find_arc(graph, pairs[i].ends.u, pairs[i].ends.v)] +=
            pairs[i].weight;
        graph->weights[cevo_graph_find_arc(graph, pairs[i].ends.v, pairs[i].ends.u)] +=
            pairs[i].weight;
    }
    /* An edge of no weight stays an edge, and a graph's weights are positive. */
    double least = kept && pairs[kept - 1].weight > 1e-100 ? 1e-12 * pairs[kept - 1].weight : 1;
    for (int64_t arc = 0; arc < arcs; arc++)
        if (!graph->weights[arc]) graph->weights[arc] = least;
}

void cevo_snapshot_clear(cevo_snapshot *snapshot)
{
    g_free(snapshot->nodes);
    cevo_graph_clear(&snapshot->graph);
    g_free(snapshot->repeats);
    cevo_groups_clear(&snapshot->communities);
    g_free(snapshot->importance);
    *snapshot = (cevo_snapshot){0};
}
