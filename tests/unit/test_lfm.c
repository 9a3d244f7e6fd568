#include "support/test.h"

#include "kernels/lfm.h"

static void join(GArray *pairs, cevo_slot u, cevo_slot v)
{
    g_array_append_val(pairs, ((cevo_pair){u, v}));
}

static void join_all(GArray *pairs, cevo_slot first, cevo_slot count)
{
    for (cevo_slot u = first; u < first + count; u++)
        for (cevo_slot v = first; v < u; v++) join(pairs, u, v);
}

static cevo_graph graph_of(cevo_slot n, const GArray *pairs, const double *weights)
{
    return cevo_graph_from_pairs(n, CEVO_ITEMS(cevo_pair, pairs), weights, pairs->len);
}

/* Adds or drops the best node if that gains, with every sum made afresh. */
static bool plain_move(const cevo_graph *graph, double resolution, cevo_slot seed, bool *inside,
                       bool adding)
{
    g_autofree double *link = CEVO_NEW(double, graph->n);
    g_autofree double *strength = CEVO_NEW(double, graph->n);
    double inner = 0, volume = 0, sign = adding ? 1 : -1;
    for (cevo_slot v = 0; v < graph->n; v++) {
        for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++) {
            double weight = graph->weights ? graph->weights[arc] : 1;
            strength[v] += weight;
            link[v] += inside[graph->neighbours[arc]] * weight;
        }
        inner += inside[v] * link[v];
        volume += inside[v] * strength[v];
    }
    double highest = inner > 0 ? inner / pow(volume, resolution) : 0;
    cevo_slot best = -1;
    for (cevo_slot v = 0; v < graph->n; v++) {
        if (v == seed || inside[v] == adding || (adding && link[v] == 0)) continue;
        double after = (inner + sign * 2 * link[v]) / pow(volume + sign * strength[v], resolution);
        if (after <= highest) continue;
        highest = after;
        best = v;
    }
    if (best >= 0) inside[best] = adding;
    return best >= 0;
}

static void assert_equals_plain_lfm(const cevo_graph *graph, double resolution)
{
    g_auto(cevo_groups) groups = cevo_lfm(graph, resolution);
    g_autofree bool *covered = CEVO_NEW(bool, graph->n);
    int32_t g = 0;
    for (cevo_slot seed = 0; seed < graph->n; seed++) {
        if (covered[seed]) continue;
        g_autofree bool *inside = CEVO_NEW(bool, graph->n);
        inside[seed] = true;
        while (plain_move(graph, resolution, seed, inside, true))
            while (plain_move(graph, resolution, seed, inside, false)) continue;

        assert_true(g < groups.count);
        for (cevo_slot i = 0; i < cevo_group_size(&groups, g); i++) {
            cevo_slot v = cevo_group_members(&groups, g)[i];
            assert_true(inside[v]);
            inside[v] = false;
            covered[v] = true;
        }
        assert_null(memchr(inside, true, graph->n));
        g++;
    }
    assert_int_equal(groups.count, g);
}

/* Uneven degrees, leaves and lone nodes. The last slot is joined to `spokes` others. */
static cevo_graph random_graph(cevo_slot n, int edges, int spokes, bool weighted, uint64_t seed)
{
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    for (int i = 0; i < edges; i++) {
        cevo_slot u = cevo_below(&seed, n);
        join(pairs, u, n - 1 - cevo_below(&seed, 1 + cevo_below(&seed, n)));
    }
    for (int i = 0; i < spokes; i++) join(pairs, n - 1, cevo_below(&seed, n));
    g_autofree double *weights = CEVO_NEW(double, pairs->len);
    for (guint i = 0; i < pairs->len; i++) weights[i] = (1 + cevo_below(&seed, 40)) / 8.0;
    return graph_of(n, pairs, weighted ? weights : NULL);
}

TEST(small_graphs_equal_a_plain_lfm)
{
    const double resolutions[] = {1, 0.5, 1, 0.8, 1, 1.3, 2, 1, 0.01, 9, 100};
    for (uint64_t seed = 0; seed < 700; seed++) {
        cevo_slot n = 1 + seed % 61;
        g_auto(cevo_graph) graph =
            random_graph(n, n * (1 + seed % 5) / 2, seed % 3 * n / 3, seed % 2, seed);
        assert_equals_plain_lfm(&graph, resolutions[seed % G_N_ELEMENTS(resolutions)]);
    }
}

TEST(long_lists_of_moves_equal_a_plain_lfm)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_auto(cevo_graph) graph = random_graph(1200, 300, 4000, seed % 2, seed);
        assert_equals_plain_lfm(&graph, seed < 2 ? 1 : 0.9);
    }
}

TEST(a_hub_between_five_cliques_stays_in_its_own_community)
{
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    for (cevo_slot first = 1; first < 21; first += 4) {
        join_all(pairs, first, 4);
        join(pairs, 0, first);
    }
    g_auto(cevo_graph) graph = graph_of(21, pairs, NULL);
    g_auto(cevo_groups) groups = cevo_lfm(&graph, 1);
    cevo_groups_tidy(&groups, 1);
    const cevo_slot expected[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10,
                                  11, 12, 13, 14, 15, 16, 17, 18, 19, 20};
    assert_int_equal(groups.count, 5);
    assert_int_equal(groups.offsets[1], 5);
    assert_int_equal(groups.offsets[5], 21);
    assert_memory_equal(groups.members, expected, sizeof expected);
}

TEST(planted_blocks_are_found)
{
    g_auto(cevo_graph) graph = planted_graph(200, 10, 0.7, 0.005, 1);
    g_auto(cevo_groups) groups = cevo_lfm(&graph, 1);
    cevo_groups_tidy(&groups, 3);
    assert_int_equal(groups.count, 10);
    int found[10] = {0};
    for (int32_t g = 0; g < 10; g++) {
        /* A seed from another block may have strayed in. */
        assert_in_range(cevo_group_size(&groups, g), 20, 21);
        const cevo_slot *members = cevo_group_members(&groups, g);
        for (cevo_slot i = 0; i < cevo_group_size(&groups, g); i++)
            found[members[i] / 20] += members[i] / 20 == members[10] / 20;
    }
    for (int block = 0; block < 10; block++) assert_int_equal(found[block], 20);
}

TEST(a_new_edge_changes_only_the_communities_near_it)
{
    enum { CLIQUES = 30, SIZE = 5, N = CLIQUES * SIZE };
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    for (cevo_slot first = 0; first < N; first += SIZE) {
        join_all(pairs, first, SIZE);
        join(pairs, first + 1, (first + SIZE) % N);
    }
    g_auto(cevo_graph) before = graph_of(N + 1, pairs, NULL);
    join(pairs, 2, N);
    g_auto(cevo_graph) after = graph_of(N + 1, pairs, NULL);
    g_auto(cevo_groups) old = cevo_lfm(&before, 1);
    g_auto(cevo_groups) new = cevo_lfm(&after, 1);
    cevo_groups_tidy(&old, 3);
    cevo_groups_tidy(&new, 3);
    assert_int_equal(old.count, CLIQUES);
    assert_int_equal(new.count, CLIQUES);
    assert_int_equal(cevo_group_size(&new, 0), SIZE + 1);
    assert_memory_equal(cevo_group_members(&old, 1), cevo_group_members(&new, 1),
                        (N - SIZE) * sizeof(cevo_slot));
}

TEST(a_huge_star_is_one_community_whatever_its_weights)
{
    enum { LEAVES = 100000 };
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    g_autofree double *weights = CEVO_NEW(double, LEAVES);
    uint64_t seed = 1;
    for (cevo_slot v = 0; v < LEAVES; v++) {
        join(pairs, v, LEAVES);
        weights[v] = 0.1 + cevo_uniform(&seed);
    }
    for (int weighted = 0; weighted < 2; weighted++) {
        g_auto(cevo_graph) graph = graph_of(LEAVES + 1, pairs, weighted ? weights : NULL);
        g_auto(cevo_groups) groups = cevo_lfm(&graph, 1);
        assert_int_equal(groups.count, 1);
        assert_int_equal(cevo_group_size(&groups, 0), LEAVES + 1);
    }
}

/* A hub with leaves in the first slots, and an edge to each member of many triangles. */
static cevo_graph hub_of_triangles(cevo_slot leaves, cevo_slot triangles)
{
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    cevo_slot hub = leaves + 3 * triangles;
    for (cevo_slot v = 0; v < hub; v++) join(pairs, v, hub);
    for (cevo_slot first = leaves; first < hub; first += 3) join_all(pairs, first, 3);
    return graph_of(hub + 1, pairs, NULL);
}

TEST(leaves_that_lose_their_hub_end_where_a_plain_lfm_does)
{
    g_auto(cevo_graph) graph = hub_of_triangles(12, 1400);
    assert_equals_plain_lfm(&graph, 1);

    /* Without the short cut, this takes over a billion updates. */
    g_auto(cevo_graph) huge = hub_of_triangles(5000, 32000);
    g_auto(cevo_groups) groups = cevo_lfm(&huge, 1);
    for (int32_t g = 0; g < groups.count - 1; g++) /* the last is the hub's own */
        assert_int_equal(cevo_group_size(&groups, g), g < 5000 ? cevo_group_size(&groups, 0) : 3);
}

TEST(the_highest_resolution_does_not_overflow)
{
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    for (cevo_slot v = 0; v < 2000; v++) join(pairs, v, 2000);
    g_auto(cevo_graph) graph = graph_of(2001, pairs, NULL);
    g_auto(cevo_groups) groups = cevo_lfm(&graph, 100);
    /* k / (2000 + k)^100 is highest at k = 20 leaves. */
    assert_int_equal(cevo_group_size(&groups, 0), 21);
}

TEST(an_empty_graph_has_no_communities)
{
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(0, NULL, (double[]){1}, 0);
    g_auto(cevo_groups) groups = cevo_lfm(&graph, 1);
    assert_int_equal(groups.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_graphs_equal_a_plain_lfm),
        cmocka_unit_test(long_lists_of_moves_equal_a_plain_lfm),
        cmocka_unit_test(a_hub_between_five_cliques_stays_in_its_own_community),
        cmocka_unit_test(planted_blocks_are_found),
        cmocka_unit_test(a_new_edge_changes_only_the_communities_near_it),
        cmocka_unit_test(a_huge_star_is_one_community_whatever_its_weights),
        cmocka_unit_test(leaves_that_lose_their_hub_end_where_a_plain_lfm_does),
        cmocka_unit_test(the_highest_resolution_does_not_overflow),
        cmocka_unit_test(an_empty_graph_has_no_communities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
