#include "kernels/diameter.h"

#include "kernels/breadth.h"

cevo_extent cevo_extent_of(const cevo_graph *graph)
{
    cevo_slot n = graph->n;
    g_autofree cevo_slot *order = CEVO_NEW(cevo_slot, n), *level = CEVO_NEW(cevo_slot, n);
    g_autofree int32_t *bound = CEVO_NEW(int32_t, n), *shortfall = CEVO_NEW(int32_t, n);
    for (cevo_slot v = 0; v < n; v++) {
        bound[v] = INT32_MAX;
        shortfall[v] = n - 1 - cevo_degree(graph, v);
    }
    /* Hubs go first: they are central, and so bound the others most tightly. */
    g_auto(cevo_groups) by_degree = cevo_groups_from_labels(shortfall, n, n);
    cevo_extent extent = {0};
    for (const cevo_slot *root = by_degree.members; root < by_degree.members + n; root++) {
        if (bound[*root] <= extent.diameter) continue;
        int64_t size = cevo_breadth_first(graph, *root, order, level);
        if (bound[*root] == INT32_MAX) extent.pairs += size * (size - 1) / 2;
        cevo_slot eccentricity = level[order[size - 1]] - 1;
        extent.diameter = MAX(extent.diameter, eccentricity);
        for (const cevo_slot *v = order; v < order + size; v++) {
            bound[*v] = MIN(bound[*v], eccentricity + level[*v] - 1);
            level[*v] = 0;
        }
    }
    return extent;
}
