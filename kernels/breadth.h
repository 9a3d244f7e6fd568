/* Breadth-first search from one node. */
#pragma once

#include "kernels/graph.h"

/* Lists root's component in `order`, nearest first, and returns its size. Each node's `level`
 * must be 0 before, and becomes its distance plus one. */
static inline cevo_slot cevo_breadth_first(const cevo_graph *graph, cevo_slot root,
                                           cevo_slot *order, cevo_slot *level)
{
    cevo_slot count = 1;
    order[0] = root;
    level[root] = 1;
    for (cevo_slot i = 0; i < count; i++) {
        cevo_slot u = order[i];
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            cevo_slot v = graph->neighbours[arc];
            if (level[v]) continue;
            level[v] = level[u] + 1;
            order[count++] = v;
        }
    }
    return count;
}
