#include "kernels/core.h"

#include "kernels/breadth.h"

/* Lowers leader[v] to the first slot with v's neighbourhood, which includes v itself if `closed`.
 * All nodes start in one class, and each neighbourhood in turn splits the classes that it meets. */
static void find_twins(const cevo_graph *graph, bool closed, cevo_slot *leader)
{
    g_autofree int64_t *class = CEVO_NEW(int64_t, graph->n);
    g_autofree int64_t *offshoot = CEVO_NEW(int64_t, graph->offsets[graph->n] + graph->n + 1);
    int64_t classes = 1;
    for (cevo_slot u = 0; u < graph->n; u++) {
        int64_t older = classes, end = graph->offsets[u + 1];
        for (int64_t arc = graph->offsets[u]; arc < end + closed; arc++) {
            cevo_slot v = arc < end ? graph->neighbours[arc] : u;
            if (offshoot[class[v]] < older) offshoot[class[v]] = classes++;
            class[v] = offshoot[class[v]];
        }
    }
    int64_t *first = offshoot;
    for (cevo_slot v = graph->n; v-- > 0;) first[class[v]] = v;
    for (cevo_slot v = 0; v < graph->n; v++) leader[v] = MIN(leader[v], first[class[v]]);
}

/* Fills core->folded and core->nearby, and returns the number of nodes. */
static cevo_slot number_nodes(const cevo_graph *block, const cevo_slot *leader, cevo_core *core)
{
    cevo_slot hub = 0;
    for (cevo_slot v = 0; v < block->n; v++)
        if (cevo_degree(block, v) > cevo_degree(block, hub)) hub = v;
    g_autofree cevo_slot *order = CEVO_NEW(cevo_slot, block->n);
    g_autofree cevo_slot *level = CEVO_NEW(cevo_slot, block->n);
    cevo_breadth_first(block, hub, order, level);

    g_autofree int32_t *shortfall = CEVO_NEW(int32_t, block->n);
    cevo_slot n = 0, most = cevo_degree(block, hub);
    for (cevo_slot i = 0; i < block->n; i++) {
        if (leader[order[i]] != order[i]) continue;
        shortfall[n] = most - cevo_degree(block, order[i]);
        order[n++] = order[i];
    }
    g_auto(cevo_groups) by_degree = cevo_groups_from_labels(shortfall, n, most + 1);
    for (cevo_slot node = 0; node < n; node++) {
        core->nearby[by_degree.members[node]] = node;
        core->folded[order[by_degree.members[node]]] = node;
    }
    for (cevo_slot v = 0; v < block->n; v++) core->folded[v] = core->folded[leader[v]];
    return n;
}

cevo_core cevo_core_fold(const cevo_graph *block, const cevo_slot *weight)
{
    g_autofree cevo_slot *leader = CEVO_NEW(cevo_slot, block->n);
    for (cevo_slot v = 0; v < block->n; v++) leader[v] = v;
    find_twins(block, false, leader);
    find_twins(block, true, leader);

    cevo_core core = {.copies = CEVO_NEW(cevo_slot, block->n),
                      .weight = CEVO_NEW(cevo_slot, block->n),
                      .nearby = CEVO_NEW(cevo_slot, block->n),
                      .folded = CEVO_NEW(cevo_slot, block->n)};
    cevo_slot n = number_nodes(block, leader, &core);
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, cevo_edge_count(block));
    size_t count = 0;
    for (cevo_slot u = 0; u < block->n; u++) {
        core.copies[core.folded[u]]++;
        core.weight[core.folded[u]] += weight[u];
        if (leader[u] != u) continue;
        for (int64_t arc = block->offsets[u]; arc < block->offsets[u + 1]; arc++) {
            cevo_slot v = block->neighbours[arc];
            if (u < v) pairs[count++] = (cevo_pair){core.folded[u], core.folded[v]};
        }
    }
    core.graph = cevo_graph_from_pairs(n, pairs, NULL, count);
    return core;
}

void cevo_core_clear(cevo_core *core)
{
    cevo_graph_clear(&core->graph);
    g_free(core->copies);
    g_free(core->weight);
    g_free(core->nearby);
    g_free(core->folded);
    *core = (cevo_core){0};
}
