#include "kernels/centrality_parts.h"

double cevo_centralities(const cevo_graph *graph, cevo_sampling sampling, cevo_share share,
                         double *features)
{
    cevo_node_features *rows = (cevo_node_features *)features;
    for (cevo_slot v = 0; v < graph->n; v++) {
        memset(rows[v], 0, sizeof rows[v]);
        rows[v][CEVO_DEGREE] = cevo_degree(graph, v);
    }
    cevo_clustering(graph, rows);
    cevo_eigenvector(graph, rows);
    return cevo_path_centralities(graph, sampling, share, rows);
}
