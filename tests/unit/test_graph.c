#include "support/test.h"

enum { MOST = 70 };

/* Random pairs with repeats and loops, a hub at slot 0, and their weights summed in a matrix. */
static cevo_graph random_graph(uint64_t seed, double matrix[MOST][MOST])
{
    cevo_pair pairs[4 * MOST];
    double weights[4 * MOST];
    size_t count = cevo_below(&seed, G_N_ELEMENTS(pairs));
    for (size_t i = 0; i < count; i++) {
        cevo_slot u = i < MOST ? 0 : (cevo_slot)cevo_below(&seed, MOST);
        cevo_slot v = i < MOST ? (cevo_slot)i : (cevo_slot)cevo_below(&seed, MOST);
        pairs[i] = (cevo_pair){u, v};
        weights[i] = 1 + (double)cevo_below(&seed, 5);
        if (u != v) matrix[v][u] = matrix[u][v] += weights[i];
    }
    return cevo_graph_from_pairs(MOST, pairs, weights, count);
}

TEST(graphs_and_subgraphs_equal_their_adjacency_matrix)
{
    cevo_slot scratch[MOST] = {0}, members[MOST];
    for (uint64_t seed = 0; seed < 200; seed++) {
        double matrix[MOST][MOST] = {{0}};
        g_auto(cevo_graph) graph = random_graph(seed, matrix);
        cevo_slot count = 0;
        for (cevo_slot v = 0; v < MOST; v += 1 + (cevo_slot)(seed % 40)) members[count++] = v;
        g_auto(cevo_graph) part = cevo_graph_induce(&graph, members, count, scratch);
        int64_t arcs = 0;
        for (cevo_slot i = 0; i < count; i++) {
            for (cevo_slot j = 0; j < count; j++) {
                int64_t arc = cevo_graph_find_arc(&part, i, j);
                assert_near(arc < 0 ? 0 : part.weights[arc], matrix[members[i]][members[j]], 0);
                arcs += arc >= 0;
            }
        }
        assert_int_equal(2 * cevo_edge_count(&part), arcs);
    }
}

TEST(tidying_sorts_and_drops_small_and_repeated_groups)
{
    const int64_t offsets[] = {0, 3, 5, 9, 12, 15};
    const cevo_slot members[] = {5, 4, 6, 1, 2, 9, 8, 7, 0, 6, 5, 4, 3, 2, 1};
    g_auto(cevo_groups) groups = {5, g_memdup2(offsets, sizeof offsets),
                                  g_memdup2(members, sizeof members)};
    cevo_groups_tidy(&groups, 3);
    const cevo_slot expected[] = {0, 7, 8, 9, 1, 2, 3, 4, 5, 6};
    assert_int_equal(groups.count, 3);
    assert_int_equal(cevo_group_size(&groups, 0), 4);
    assert_memory_equal(groups.members, expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphs_and_subgraphs_equal_their_adjacency_matrix),
        cmocka_unit_test(tidying_sorts_and_drops_small_and_repeated_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
