/* Greedy modularity (Clauset, Newman and Moore 2004). igraph's own cut overlooks the last merge,
 * and so splits a clique. It also knows no resolution, so the cut is chosen here. */
#include "detect/detectors.h"
#include "detect/igraph_bridge.h"
#include "kernels/pagerank.h"
#include "kernels/random.h"

/* The number of merges after which modularity at this resolution is highest. That is igraph's
 * modularity plus (1 - resolution) times the sum of the groups' squared shares of the strength. */
static igraph_integer_t best_cut(const cevo_graph *graph, const igraph_matrix_int_t *merges,
                                 const igraph_vector_t *modularity, double resolution)
{
    igraph_integer_t count = igraph_matrix_int_nrow(merges), best = 0;
    g_autofree double *strength = CEVO_NEW(double, graph->n + count);
    double total = 0, squares = 0, highest = VECTOR(*modularity)[0];
    for (cevo_slot v = 0; v < graph->n; v++) total += strength[v] = cevo_strength(graph, v);
    for (igraph_integer_t i = 0; i < count; i++) {
        double a = strength[MATRIX(*merges, i, 0)], b = strength[MATRIX(*merges, i, 1)];
        strength[graph->n + i] = a + b;
        squares += 2 * (a / total) * (b / total);
        double value = VECTOR(*modularity)[i + 1] + (1 - resolution) * squares;
        if (value <= highest + 1e-14) continue;
        highest = value;
        best = i + 1;
    }
    return best;
}

/* igraph searches a hub's merges afresh whenever the best of them changes. Where they tie, as for
 * the leaves of a star, each in turn is the best, and time is cubic in the hub's degree. */
static void break_ties(igraph_vector_t *weights, uint64_t key)
{
    for (igraph_integer_t edge = 0; edge < igraph_vector_size(weights); edge++)
        VECTOR(*weights)[edge] *= 1 + 1e-9 * cevo_uniform(&key);
}

cevo_groups cevo_find_greedy(const cevo_graph *graph, const cevo_settings *settings)
{
    cevo_igraph bridge = cevo_igraph_open(graph, settings->seed);
    break_ties(&bridge.weights, settings->seed);
    igraph_matrix_int_t merges;
    igraph_vector_t modularity;
    igraph_matrix_int_init(&merges, 0, 2);
    igraph_vector_init(&modularity, 0);
    igraph_community_fastgreedy(&bridge.graph, &bridge.weights, &merges, &modularity, NULL);
    igraph_community_to_membership(&merges, graph->n,
                                   best_cut(graph, &merges, &modularity, settings->resolution),
                                   &bridge.membership, NULL);
    igraph_vector_destroy(&modularity);
    igraph_matrix_int_destroy(&merges);
    return cevo_igraph_close(&bridge);
}
