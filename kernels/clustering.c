/* Local clustering, from triangles listed once each (Chiba and Nishizeki 1985). */
#include "kernels/centrality_parts.h"

/* Each edge as one arc, towards the higher degree. No node keeps more than sqrt(2 edges). */
static cevo_graph point_upwards(const cevo_graph *graph)
{
    cevo_graph up = {graph->n, CEVO_NEW(int64_t, graph->n + 1),
                     CEVO_NEW(cevo_slot, cevo_edge_count(graph) + 1)};
    int64_t end = 0;
    for (cevo_slot u = 0; u < graph->n; u++) {
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            cevo_slot v = graph->neighbours[arc];
            up.neighbours[end] = v;
            end += cevo_degree(graph, v) + (v > u) > cevo_degree(graph, u);
        }
        up.offsets[u + 1] = end;
    }
    return up;
}

void cevo_clustering(const cevo_graph *graph, cevo_node_features *features)
{
    g_auto(cevo_graph) up = point_upwards(graph);
    g_autofree int64_t *triangles = CEVO_NEW(int64_t, graph->n);
    g_autofree cevo_slot *above = CEVO_NEW(cevo_slot, graph->n); /* u + 1, if an arc leaves u */
    for (cevo_slot u = 0; u < graph->n; u++) {
        if (cevo_degree(&up, u) < 2) continue;
        for (int64_t arc = up.offsets[u]; arc < up.offsets[u + 1]; arc++)
            above[up.neighbours[arc]] = u + 1;
        for (int64_t arc = up.offsets[u]; arc < up.offsets[u + 1]; arc++) {
            cevo_slot v = up.neighbours[arc], closed = 0;
            for (int64_t next = up.offsets[v], end = up.offsets[v + 1]; next < end; next++) {
                bool closes = above[up.neighbours[next]] == u + 1;
                triangles[up.neighbours[next]] += closes;
                closed += closes;
            }
            triangles[u] += closed;
            triangles[v] += closed;
        }
    }
    for (cevo_slot v = 0; v < graph->n; v++) {
        double degree = cevo_degree(graph, v);
        if (triangles[v]) features[v][CEVO_CLUSTERING] = 2 * triangles[v] / (degree * (degree - 1));
    }
}
