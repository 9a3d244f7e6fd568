#include "support/test.h"

#include "kernels/line.h"
#include "kernels/node2vec.h"

enum { DIMENSIONS = 32 };
static const cevo_walk_options options = {DIMENSIONS, 10, 40, 5, 0.025, 0.0001};

static double weight_of(const cevo_graph *graph, cevo_walk_bias bias, cevo_slot from, cevo_slot to)
{
    if (to == from) return 1 / bias.p;
    return cevo_graph_find_arc(graph, from, to) >= 0 ? 1 : 1 / bias.q;
}

/* Every count of a step, given the two nodes before it, is within 4.5 standard deviations. */
static void check_law(cevo_walk_bias bias)
{
    enum { N = 6, LENGTH = 200000 };
    const cevo_pair pairs[] = {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {1, 3}, {3, 4}, {2, 4}, {2, 5}};
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(N, pairs, NULL, G_N_ELEMENTS(pairs));
    g_autofree cevo_slot *walk = CEVO_NEW(cevo_slot, LENGTH);
    walk[1] = 1;
    cevo_walk_on(&graph, bias, walk, LENGTH, &(uint64_t){7});
    double counts[N][N][N] = {0}, checked = 0;
    for (int i = 2; i < LENGTH; i++) counts[walk[i - 2]][walk[i - 1]][walk[i]]++;
    for (cevo_slot v = 0; v < N; v++) {
        const cevo_slot *first = graph.neighbours + graph.offsets[v];
        const cevo_slot *end = first + cevo_degree(&graph, v);
        for (const cevo_slot *from = first; from < end; from++) {
            double total = 0, visits = 0;
            for (const cevo_slot *to = first; to < end; to++) {
                total += weight_of(&graph, bias, *from, *to);
                visits += counts[*from][v][*to];
            }
            assert_true(visits > 1000);
            for (const cevo_slot *to = first; to < end; to++) {
                double chance = weight_of(&graph, bias, *from, *to) / total;
                assert_near(counts[*from][v][*to] / visits, chance,
                            4.5 * sqrt(chance * (1 - chance) / visits));
            }
            checked += visits;
        }
    }
    assert_near(checked, LENGTH - 2, 0);
}

TEST(walk_frequencies_match_the_transition_law)
{
    const cevo_walk_bias biases[] = {{1, 1}, {1, 0.5}, {0.25, 4}, {4, 0.25}, {3, 2}, {0.2, 0.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(biases); i++) check_law(biases[i]);
}

static double cosine(const float *vectors, cevo_slot u, cevo_slot v, int first, int end)
{
    double uv = 0, uu = 0, vv = 0;
    for (int d = first; d < end; d++) {
        double a = vectors[u * DIMENSIONS + d], b = vectors[v * DIMENSIONS + d];
        uv += a * b;
        uu += a * a;
        vv += b * b;
    }
    return uv / sqrt(uu * vv);
}

/* The share of the nodes whose nearest other node is in their own block. */
static double purity(const float *vectors, cevo_slot n, cevo_slot block, int first, int end)
{
    double pure = 0;
    for (cevo_slot u = 0; u < n; u++) {
        cevo_slot nearest = u == 0;
        for (cevo_slot v = 0; v < n; v++)
            if (v != u &&
                cosine(vectors, u, v, first, end) > cosine(vectors, u, nearest, first, end))
                nearest = v;
        pure += nearest / block == u / block;
    }
    return pure / n;
}

TEST(each_embedding_recovers_planted_blocks)
{
    enum { N = 160, BLOCK = 20 };
    g_auto(cevo_graph) graph = planted_graph(N, N / BLOCK, 0.4, 0.005, 3);
    g_autofree cevo_node *nodes = some_nodes(N, 1);
    g_autofree float *vectors = CEVO_NEW(float, N *DIMENSIONS);
    cevo_node2vec(&graph, nodes, options, (cevo_walk_bias){1, 0.5}, CEVO_ALONE, vectors);
    assert_near(purity(vectors, N, BLOCK, 0, DIMENSIONS), 1, 0.05);
    cevo_embed_by_line(&graph, nodes, options, CEVO_ALONE, vectors);
    assert_near(purity(vectors, N, BLOCK, 0, DIMENSIONS / 2), 1, 0.1);
    assert_near(purity(vectors, N, BLOCK, DIMENSIONS / 2, DIMENSIONS), 1, 0.1);
}

/* In many separate paths a-b-c, a is tied to b, and has the same neighbours as c. */
TEST(line_has_one_half_of_each_order)
{
    enum { PATHS = 30, N = 3 * PATHS, HALF = DIMENSIONS / 2 };
    cevo_pair pairs[2 * PATHS];
    for (int i = 0; i < 2 * PATHS; i++)
        pairs[i] = (cevo_pair){i / 2 * 3 + 1, i / 2 * 3 + i % 2 * 2};
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(N, pairs, NULL, G_N_ELEMENTS(pairs));
    g_autofree cevo_node *nodes = some_nodes(N, 1);
    g_autofree float *vectors = CEVO_NEW(float, N *DIMENSIONS);
    cevo_walk_options longer = options;
    longer.walks = 40;
    cevo_embed_by_line(&graph, nodes, longer, CEVO_ALONE, vectors);
    for (cevo_slot a = 0; a < N; a += 3) {
        assert_true(cosine(vectors, a, a + 1, 0, HALF) > 0.8);
        assert_true(cosine(vectors, a, a + 2, HALF, DIMENSIONS) > 0.9);
        assert_true(cosine(vectors, a, a + 1, HALF, DIMENSIONS) < 0.8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walk_frequencies_match_the_transition_law),
        cmocka_unit_test(each_embedding_recovers_planted_blocks),
        cmocka_unit_test(line_has_one_half_of_each_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
