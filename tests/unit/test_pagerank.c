#include "support/test.h"

#include "detect/igraph_bridge.h"
#include "kernels/pagerank.h"

static void check_against_igraph(const cevo_graph *graph)
{
    g_autofree double *rank = CEVO_NEW(double, graph->n);
    cevo_pagerank(graph, 0.85, rank);
    double total = 0;
    for (cevo_slot v = 0; v < graph->n; v++) total += rank[v];

    cevo_igraph bridge = cevo_igraph_open(graph, 1);
    igraph_vector_t expected;
    igraph_vector_init(&expected, 0);
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_pagerank(&bridge.graph, &bridge.weights, &expected, NULL, 0.85, false, igraph_vss_all(),
                    IGRAPH_PAGERANK_ALGO_PRPACK, NULL);
#else
    igraph_pagerank(&bridge.graph, IGRAPH_PAGERANK_ALGO_PRPACK, &expected, NULL, igraph_vss_all(),
                    false, 0.85, &bridge.weights, NULL);
#endif
    for (cevo_slot v = 0; v < graph->n; v++)
        assert_near(rank[v] / total, VECTOR(expected)[v], 1e-9);
    igraph_vector_destroy(&expected);
    cevo_groups none = cevo_igraph_close(&bridge);
    cevo_groups_clear(&none);
}

TEST(pagerank_equals_igraphs_with_weights_and_lone_nodes)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t random = seed;
        cevo_slot n = 3 + (cevo_slot)seed;
        cevo_pair pairs[150];
        double weights[150];
        size_t count = 1 + cevo_below(&random, G_N_ELEMENTS(pairs));
        for (size_t i = 0; i < count; i++) {
            pairs[i].u = (cevo_slot)cevo_below(&random, n);
            pairs[i].v = (cevo_slot)cevo_below(&random, n);
            weights[i] = 0.01 + 9 * cevo_uniform(&random);
        }
        g_auto(cevo_graph) graph =
            cevo_graph_from_pairs(n, pairs, seed % 2 ? weights : NULL, count);
        check_against_igraph(&graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pagerank_equals_igraphs_with_weights_and_lone_nodes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
