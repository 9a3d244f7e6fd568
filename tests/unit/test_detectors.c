#include "support/test.h"

#include "detect/detectors.h"

enum { MOST_NODES = 16, MOST_TRIANGLES = 560 };

static cevo_groups detect(const char *name, const cevo_graph *graph, double resolution)
{
    cevo_settings settings = cevo_settings_default();
    settings.resolution = resolution;
    return cevo_detect(cevo_lookup(&cevo_detector_table, name, &(cevo_error){0}), graph, &settings);
}

static bool joined(const cevo_graph *graph, cevo_slot u, cevo_slot v)
{
    return cevo_graph_find_arc(graph, u, v) >= 0;
}

/* Sets of nodes are bits. Returns the distinct communities, by comparing all pairs of triangles. */
static GHashTable *percolate_by_brute_force(const cevo_graph *graph)
{
    unsigned triangles[MOST_TRIANGLES], reached[MOST_TRIANGLES];
    int count = 0;
    for (cevo_slot u = 0; u < graph->n; u++)
        for (cevo_slot v = 0; v < u; v++)
            for (cevo_slot w = 0; w < v; w++)
                if (joined(graph, u, v) && joined(graph, v, w) && joined(graph, u, w))
                    triangles[count++] = 1U << u | 1U << v | 1U << w;
    memcpy(reached, triangles, count * sizeof *reached);
    for (bool grew = true; grew;) {
        grew = false;
        for (int a = 0; a < count; a++) {
            for (int b = 0; b < count; b++) {
                if (__builtin_popcount(triangles[a] & triangles[b]) < 2) continue;
                grew |= (reached[b] & ~reached[a]) != 0;
                reached[a] |= reached[b];
            }
        }
    }
    GHashTable *communities = g_hash_table_new(NULL, NULL);
    for (int a = 0; a < count; a++) g_hash_table_add(communities, GUINT_TO_POINTER(reached[a]));
    return communities;
}

TEST(cpm_equals_a_brute_force_percolation)
{
    int with_several = 0;
    for (int seed = 0; seed < 300; seed++) {
        g_auto(cevo_graph) graph =
            planted_graph(MOST_NODES, 1 + seed % 2, 0.05 * (seed % 11), 0.1, seed);
        g_autoptr(GHashTable) expected = percolate_by_brute_force(&graph);
        g_auto(cevo_groups) found = detect("cpm", &graph, 1);
        assert_int_equal(found.count, g_hash_table_size(expected));
        for (int32_t g = 0; g < found.count; g++) {
            unsigned set = 0;
            for (int64_t m = found.offsets[g]; m < found.offsets[g + 1]; m++)
                set |= 1U << found.members[m];
            assert_int_equal(__builtin_popcount(set), cevo_group_size(&found, g));
            assert_true(g_hash_table_remove(expected, GUINT_TO_POINTER(set)));
        }
        with_several += found.count > 1;
    }
    assert_true(with_several > 100);
}

TEST(cpm_survives_a_graph_with_countless_maximal_cliques)
{
    g_auto(cevo_graph) dense = planted_graph(240, 1, 0.9, 0, 1);
    g_auto(cevo_groups) found = detect("cpm", &dense, 1);
    assert_int_equal(found.count, 1);
    assert_int_equal(cevo_group_size(&found, 0), 240);
}

TEST(greedy_keeps_a_clique_whole)
{
    for (int cliques = 1; cliques <= 3; cliques++) {
        g_auto(cevo_graph) graph = planted_graph(4 * cliques, cliques, 1, 0, 1);
        g_auto(cevo_groups) found = detect("greedy", &graph, 1);
        assert_int_equal(found.count, cliques);
        assert_int_equal(found.offsets[cliques], graph.n);
    }
}

/* Apart, two triangles with a bridge score 6/7 - resolution/2, and together 1 - resolution. */
TEST(greedy_cuts_where_modularity_at_the_resolution_is_highest)
{
    const cevo_pair pairs[] = {{0, 1}, {1, 2}, {0, 2}, {3, 4}, {4, 5}, {3, 5}, {2, 3}};
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(6, pairs, NULL, G_N_ELEMENTS(pairs));
    g_auto(cevo_groups) apart = detect("greedy", &graph, 2.0 / 7 + 0.01);
    g_auto(cevo_groups) together = detect("greedy", &graph, 2.0 / 7 - 0.01);
    assert_int_equal(apart.count, 2);
    assert_memory_equal(apart.members, ((cevo_slot[]){0, 1, 2, 3, 4, 5}), 6 * sizeof(cevo_slot));
    assert_int_equal(together.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpm_equals_a_brute_force_percolation),
        cmocka_unit_test(cpm_survives_a_graph_with_countless_maximal_cliques),
        cmocka_unit_test(greedy_keeps_a_clique_whole),
        cmocka_unit_test(greedy_cuts_where_modularity_at_the_resolution_is_highest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
