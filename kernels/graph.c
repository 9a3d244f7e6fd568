#include "kernels/graph.h"

#include <stdlib.h>

int cevo_compare_slots(const void *a, const void *b)
{
    return CEVO_ORDER(*(const cevo_slot *)a, *(const cevo_slot *)b);
}

int cevo_compare_nodes(const void *a, const void *b)
{
    return CEVO_ORDER(*(const cevo_node *)a, *(const cevo_node *)b);
}

static cevo_graph allocate(cevo_slot n, int64_t arcs, bool weighted)
{
    return (cevo_graph){n, CEVO_NEW(int64_t, n + 1), CEVO_NEW(cevo_slot, arcs),
                        weighted ? CEVO_NEW(double, arcs) : NULL};
}

/* Both arcs of each pair, by source, in the order given and with their repeats. */
static cevo_graph scatter(cevo_slot n, const cevo_pair *pairs, const double *weights, size_t count)
{
    cevo_graph raw = allocate(n, 2 * (int64_t)count, weights != NULL);
    for (size_t i = 0; i < count; i++) {
        raw.offsets[pairs[i].u]++;
        raw.offsets[pairs[i].v]++;
    }
    for (cevo_slot v = 0; v < n; v++) raw.offsets[v + 1] += raw.offsets[v];
    for (size_t i = count; i-- > 0;) {
        int64_t out = --raw.offsets[pairs[i].u], back = --raw.offsets[pairs[i].v];
        raw.neighbours[out] = pairs[i].v;
        raw.neighbours[back] = pairs[i].u;
        if (weights) raw.weights[out] = raw.weights[back] = weights[i];
    }
    return raw;
}

cevo_graph cevo_graph_from_pairs(cevo_slot n, const cevo_pair *pairs, const double *weights,
                                 size_t count)
{
    g_auto(cevo_graph) raw = scatter(n, pairs, weights, count);
    g_autofree int64_t *end = CEVO_NEW(int64_t, n + 1);
    g_autofree cevo_slot *seen_from = CEVO_NEW(cevo_slot, n);
    for (cevo_slot u = 0; u < n; u++) {
        end[u + 1] = end[u];
        seen_from[u] = u + 1;
        for (int64_t arc = raw.offsets[u]; arc < raw.offsets[u + 1]; arc++) {
            end[u + 1] += seen_from[raw.neighbours[arc]] != u + 1;
            seen_from[raw.neighbours[arc]] = u + 1;
        }
    }
    cevo_graph graph = allocate(n, end[n], weights != NULL);
    memcpy(graph.offsets, end, (n + 1) * sizeof *end);

    /* Transposing sorts every list, and brings repeats together. */
    for (cevo_slot u = 0; u < n; u++) {
        for (int64_t arc = raw.offsets[u]; arc < raw.offsets[u + 1]; arc++) {
            cevo_slot v = raw.neighbours[arc];
            if (v == u) continue;
            if (end[v] == graph.offsets[v] || graph.neighbours[end[v] - 1] != u)
                graph.neighbours[end[v]++] = u;
            if (weights) graph.weights[end[v] - 1] += raw.weights[arc];
        }
    }
    return graph;
}

int64_t cevo_graph_find_arc(const cevo_graph *graph, cevo_slot u, cevo_slot v)
{
    const cevo_slot *found = bsearch(&v, graph->neighbours + graph->offsets[u],
                                     cevo_degree(graph, u), sizeof v, cevo_compare_slots);
    return found ? found - graph->neighbours : -1;
}

cevo_graph cevo_graph_induce(const cevo_graph *graph, const cevo_slot *members, cevo_slot count,
                             cevo_slot *scratch)
{
    int64_t most = 0;
    for (cevo_slot i = 0; i < count; i++) {
        scratch[members[i]] = i + 1;
        most += MIN(cevo_degree(graph, members[i]), count - 1);
    }
    cevo_graph part = allocate(count, most, graph->weights != NULL);
    int64_t end = 0;
    for (cevo_slot i = 0; i < count; i++) {
        cevo_slot u = members[i];
        bool hub = cevo_degree(graph, u) / 16 > count;
        cevo_slot candidates = hub ? count : cevo_degree(graph, u);
        for (cevo_slot k = 0; k < candidates; k++) {
            int64_t arc = hub ? cevo_graph_find_arc(graph, u, members[k]) : graph->offsets[u] + k;
            if (arc < 0 || !scratch[graph->neighbours[arc]]) continue;
            if (graph->weights) part.weights[end] = graph->weights[arc];
            part.neighbours[end++] = scratch[graph->neighbours[arc]] - 1;
        }
        part.offsets[i + 1] = end;
    }
    for (cevo_slot i = 0; i < count; i++) scratch[members[i]] = 0;
    return part;
}

void cevo_graph_clear(cevo_graph *graph)
{
    g_free(graph->offsets);
    g_free(graph->neighbours);
    g_free(graph->weights);
    *graph = (cevo_graph){0};
}

cevo_groups cevo_groups_from_labels(const int32_t *labels, cevo_slot n, int32_t count)
{
    cevo_groups groups = {count, CEVO_NEW(int64_t, count + 1), CEVO_NEW(cevo_slot, n)};
    for (cevo_slot v = 0; v < n; v++) groups.offsets[labels[v]]++;
    for (int32_t g = 0; g < count; g++) groups.offsets[g + 1] += groups.offsets[g];
    for (cevo_slot v = n; v-- > 0;) groups.members[--groups.offsets[labels[v]]] = v;
    return groups;
}

typedef struct {
    cevo_slot *members, size;
} group_view;

static int compare_groups(const void *left, const void *right)
{
    const group_view *a = left, *b = right;
    if (a->size != b->size) return CEVO_ORDER(b->size, a->size);
    for (cevo_slot i = 0; i < a->size; i++)
        if (a->members[i] != b->members[i]) return CEVO_ORDER(a->members[i], b->members[i]);
    return 0;
}

/* Most groups are tiny, and there qsort's calls cost more than the sorting. */
static void sort_slots(cevo_slot *slots, cevo_slot count)
{
    if (count > 48) {
        qsort(slots, count, sizeof *slots, cevo_compare_slots);
        return;
    }
    for (cevo_slot i = 1; i < count; i++) {
        cevo_slot moved = slots[i], at = i;
        for (; at > 0 && slots[at - 1] > moved; at--) slots[at] = slots[at - 1];
        slots[at] = moved;
    }
}

void cevo_groups_tidy(cevo_groups *groups, cevo_slot least)
{
    g_autofree group_view *views = CEVO_NEW(group_view, groups->count);
    int32_t count = 0;
    int64_t total = 0;
    for (int32_t g = 0; g < groups->count; g++) {
        group_view view = {groups->members + groups->offsets[g], cevo_group_size(groups, g)};
        if (view.size < least) continue;
        sort_slots(view.members, view.size);
        views[count++] = view;
        total += view.size;
    }
    qsort(views, count, sizeof *views, compare_groups);

    cevo_groups tidy = {0, CEVO_NEW(int64_t, count + 1), CEVO_NEW(cevo_slot, total)};
    for (int32_t g = 0; g < count; g++) {
        if (g > 0 && compare_groups(&views[g - 1], &views[g]) == 0) continue;
        int64_t at = tidy.offsets[tidy.count];
        memcpy(tidy.members + at, views[g].members, views[g].size * sizeof(cevo_slot));
        tidy.offsets[++tidy.count] = at + views[g].size;
    }
    cevo_groups_clear(groups);
    *groups = tidy;
}

void cevo_groups_clear(cevo_groups *groups)
{
    g_free(groups->offsets);
    g_free(groups->members);
    *groups = (cevo_groups){0};
}
