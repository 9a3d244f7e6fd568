#include "detect/igraph_bridge.h"

cevo_igraph cevo_igraph_open(const cevo_graph *graph, int seed)
{
    cevo_igraph bridge;
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 2 * cevo_edge_count(graph));
    igraph_vector_init(&bridge.weights, cevo_edge_count(graph));
    int64_t edge = 0;
    for (cevo_slot u = 0; u < graph->n; u++) {
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            if (graph->neighbours[arc] < u) continue;
            VECTOR(ends)[2 * edge] = u;
            VECTOR(ends)[2 * edge + 1] = graph->neighbours[arc];
            VECTOR(bridge.weights)[edge++] = graph->weights ? graph->weights[arc] : 1;
        }
    }
    igraph_create(&bridge.graph, &ends, graph->n, IGRAPH_UNDIRECTED);
    igraph_vector_int_destroy(&ends);
    igraph_vector_int_init(&bridge.membership, 0);
    igraph_rng_seed(igraph_rng_default(), seed);
    return bridge;
}

cevo_groups cevo_igraph_close(cevo_igraph *bridge)
{
    cevo_slot n = (cevo_slot)igraph_vector_int_size(&bridge->membership);
    g_autofree int32_t *labels = CEVO_NEW(int32_t, n);
    for (cevo_slot v = 0; v < n; v++) labels[v] = (int32_t)VECTOR(bridge->membership)[v];
    igraph_vector_int_destroy(&bridge->membership);
    igraph_vector_destroy(&bridge->weights);
    igraph_destroy(&bridge->graph);
    return cevo_groups_from_labels(labels, n, n);
}
