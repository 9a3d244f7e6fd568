#include "windows/snapshot.h"

#include "kernels/sort.h"

#include <stdlib.h>

/* One end of a contact, and where its slot goes. */
typedef struct {
    cevo_node node;
    cevo_slot *slot;
} contact_end;

static cevo_slot number_ends(contact_end *ends, size_t count, cevo_node **nodes)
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

cevo_slot cevo_assign_slots(const cevo_contact *contacts, size_t count, cevo_pair *pairs,
                            cevo_node **nodes)
{
    g_autofree contact_end *ends = CEVO_NEW(contact_end, 2 * count);
    for (size_t i = 0; i < count; i++) {
        ends[2 * i] = (contact_end){contacts[i].source, &pairs[i].u};
        ends[2 * i + 1] = (contact_end){contacts[i].target, &pairs[i].v};
    }
    return number_ends(ends, 2 * count, nodes);
}

size_t cevo_snapshot_contacts(const cevo_snapshot *snapshot, double since, cevo_contact **contacts,
                              double **weights)
{
    const cevo_contact *all = CEVO_ITEMS(cevo_contact, snapshot->contacts);
    *contacts = g_new(cevo_contact, snapshot->contacts->len + 1);
    *weights = snapshot->contact_weights ? g_new(double, snapshot->contacts->len + 1) : NULL;
    size_t count = 0;
    for (guint i = 0; i < snapshot->contacts->len; i++) {
        if (all[i].time < since || all[i].time >= snapshot->window.end ||
            all[i].source == all[i].target)
            continue;
        if (*weights) (*weights)[count] = CEVO_ITEMS(double, snapshot->contact_weights)[i];
        (*contacts)[count++] = all[i];
    }
    return count;
}

void cevo_snapshot_build(cevo_snapshot *snapshot, const cevo_contact *contacts, size_t count)
{
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, count);
    g_autofree double *ones = CEVO_NEW(double, count);
    for (size_t i = 0; i < count; i++) ones[i] = 1;
    cevo_slot n = cevo_assign_slots(contacts, count, pairs, &snapshot->nodes);
    snapshot->graph = cevo_graph_from_pairs(n, pairs, ones, count);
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
    for (size_t i = 0; i < count; i++)
        pairs[i] = (weighed_pair){weights[i],
                                  {cevo_snapshot_slot(snapshot, contacts[i].source),
                                   cevo_snapshot_slot(snapshot, contacts[i].target)}};
    cevo_sort_by_key(pairs, count, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        graph->weights[cevo_graph_find_arc(graph, pairs[i].ends.u, pairs[i].ends.v)] +=
            pairs[i].weight;
        graph->weights[cevo_graph_find_arc(graph, pairs[i].ends.v, pairs[i].ends.u)] +=
            pairs[i].weight;
    }
    /* An edge of no weight stays an edge, and a graph's weights are positive. */
    double least = count && pairs[count - 1].weight > 1e-100 ? 1e-12 * pairs[count - 1].weight : 1;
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
