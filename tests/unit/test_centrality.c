#include "support/test.h"

#include "detect/igraph_bridge.h"
#include "kernels/breadth.h"
#include "kernels/centrality.h"

typedef double node_features[CEVO_CENTRALITIES];

static const cevo_sampling never = {INT32_MAX, 16, 0};

static node_features *exact_features(const cevo_graph *graph)
{
    node_features *features = CEVO_NEW(node_features, graph->n);
    assert_near(cevo_centralities(graph, never, CEVO_ALONE, *features), 0, 0);
    return features;
}

/* Shapes. Each joins slots below n, and may leave some alone. */

typedef void shape(GArray *pairs, cevo_slot n, uint64_t seed);

static void join(GArray *pairs, cevo_slot u, cevo_slot v)
{
    g_array_append_val(pairs, ((cevo_pair){u, v}));
}

static void path(GArray *pairs, cevo_slot n, uint64_t seed G_GNUC_UNUSED)
{
    for (cevo_slot v = 1; v < n; v++) join(pairs, v - 1, v);
}

static void cycle(GArray *pairs, cevo_slot n, uint64_t seed)
{
    path(pairs, n, seed);
    join(pairs, 0, n - 1);
}

static void tree(GArray *pairs, cevo_slot n, uint64_t seed)
{
    for (cevo_slot v = 1; v < n; v++) join(pairs, v, cevo_below(&seed, v));
}

/* One hub makes a star, and n hubs a clique. */
static void hubs(GArray *pairs, cevo_slot n, uint64_t seed)
{
    cevo_slot count = seed % 4 ? (cevo_slot)(seed % 4) : n;
    for (cevo_slot u = 0; u < count; u++)
        for (cevo_slot v = u + 1; v < n; v++) join(pairs, u, v);
}

static void grid(GArray *pairs, cevo_slot n, uint64_t seed)
{
    cevo_slot width = 2 + seed % 9;
    for (cevo_slot v = 1; v < n; v++) {
        if (v % width) join(pairs, v, v - 1);
        if (v >= width) join(pairs, v, v - width);
    }
}

static void cactus(GArray *pairs, cevo_slot n, uint64_t seed)
{
    for (cevo_slot v = 1; v < n;) {
        cevo_slot anchor = cevo_below(&seed, v), last = anchor;
        for (int left = 1 + cevo_below(&seed, 6); left > 0 && v < n; left--, last = v++)
            join(pairs, last, v);
        join(pairs, last, anchor);
    }
}

/* From scattered pieces to dense. */
static void scattered(GArray *pairs, cevo_slot n, uint64_t seed)
{
    for (int left = n * (1 << seed % 5) / 3; left > 0; left--) {
        cevo_slot u = cevo_below(&seed, n);
        join(pairs, u, cevo_below(&seed, n));
    }
}

/* Later nodes are leaves, or twins of earlier ones, adjacent or not. */
static void twins(GArray *pairs, cevo_slot n, uint64_t seed)
{
    scattered(pairs, n / 3 + 1, seed);
    for (cevo_slot v = n / 3 + 1; v < n; v++) {
        cevo_slot model = cevo_below(&seed, v), kind = cevo_below(&seed, 3);
        for (guint i = 0, count = pairs->len; kind > 0 && i < count; i++) {
            cevo_pair pair = CEVO_ITEMS(cevo_pair, pairs)[i];
            if ((pair.u == model) != (pair.v == model)) join(pairs, v, pair.u + pair.v - model);
        }
        if (kind < 2) join(pairs, v, model);
    }
}

/* A ring in which every STRIDE-th slot reaches the next through any of the slots between them. */
enum { STRIDE = 17 };

static void diamonds(GArray *pairs, cevo_slot n, uint64_t seed G_GNUC_UNUSED)
{
    for (cevo_slot v = 0; v < n; v++) {
        if (v % STRIDE == 0) continue;
        join(pairs, v, v - v % STRIDE);
        join(pairs, v, (v - v % STRIDE + STRIDE) % n);
    }
}

/* A path with the same tangle at each end: the two largest eigenvalues all but coincide. */
static void dumbbell(GArray *pairs, cevo_slot n, uint64_t seed)
{
    scattered(pairs, n / 4, seed);
    for (guint i = 0, count = pairs->len; i < count; i++) {
        cevo_pair pair = CEVO_ITEMS(cevo_pair, pairs)[i];
        join(pairs, n - 1 - pair.u, n - 1 - pair.v);
    }
    path(pairs, n, seed);
}

static cevo_graph build(shape *draw, cevo_slot n, uint64_t seed)
{
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    draw(pairs, n, seed);
    return cevo_graph_from_pairs(n, CEVO_ITEMS(cevo_pair, pairs), NULL, pairs->len);
}

/* Independent answers. */

static void assert_column(node_features *features, int column, const igraph_vector_t *expected)
{
    for (int v = 0; v < igraph_vector_size(expected); v++)
        assert_near(features[v][column], VECTOR(*expected)[v], 1e-10 * (1 + VECTOR(*expected)[v]));
}

static void assert_equals_igraph(const cevo_graph *graph, node_features *features)
{
    for (cevo_slot v = 0; v < graph->n; v++)
        assert_near(features[v][CEVO_DEGREE], cevo_degree(graph, v), 0);
    cevo_igraph bridge = cevo_igraph_open(graph, 0);
    igraph_vector_t values;
    igraph_vector_int_t reached;
    igraph_vector_init(&values, 0);
    igraph_vector_int_init(&reached, 0);

    igraph_transitivity_local_undirected(&bridge.graph, &values, igraph_vss_all(),
                                         IGRAPH_TRANSITIVITY_ZERO);
    assert_column(features, CEVO_CLUSTERING, &values);
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_betweenness(&bridge.graph, NULL, &values, igraph_vss_all(), false, false);
#else
    igraph_betweenness(&bridge.graph, &values, igraph_vss_all(), false, NULL);
#endif
    assert_column(features, CEVO_BETWEENNESS, &values);
    igraph_closeness(&bridge.graph, &values, &reached, NULL, igraph_vss_all(), IGRAPH_ALL, NULL,
                     true);
    for (cevo_slot v = 0; v < graph->n; v++) {
        double others = VECTOR(reached)[v];
        VECTOR(values)[v] = others > 0 ? VECTOR(values)[v] * others / (graph->n - 1) : 0;
    }
    assert_column(features, CEVO_CLOSENESS, &values);

    igraph_vector_destroy(&values);
    igraph_vector_int_destroy(&reached);
    cevo_groups unused = cevo_igraph_close(&bridge);
    cevo_groups_clear(&unused);
}

/* The leading eigenvector of a connected graph, by LAPACK, with largest entry its eigenvalue. */
static void dense_eigenvector(const cevo_graph *graph, const cevo_slot *members, cevo_slot count,
                              double *scaled)
{
    igraph_matrix_t matrix, vectors;
    igraph_vector_t values;
    igraph_matrix_init(&matrix, count, count);
    igraph_matrix_init(&vectors, 0, 0);
    igraph_vector_init(&values, 0);
    for (cevo_slot i = 0; i < count; i++)
        for (cevo_slot j = 0; j < count; j++)
            MATRIX(matrix, i, j) = cevo_graph_find_arc(graph, members[i], members[j]) >= 0;
    igraph_lapack_dsyevr(&matrix, IGRAPH_LAPACK_DSYEV_ALL, 0, 0, 0, 0, 0, 0, &values, &vectors,
                         NULL);
    double peak = 0;
    for (cevo_slot i = 0; i < count; i++) peak = fmax(peak, fabs(MATRIX(vectors, i, count - 1)));
    for (cevo_slot i = 0; i < count; i++)
        scaled[members[i]] = fabs(MATRIX(vectors, i, count - 1)) / peak * VECTOR(values)[count - 1];
    igraph_matrix_destroy(&matrix);
    igraph_matrix_destroy(&vectors);
    igraph_vector_destroy(&values);
}

static void assert_equals_dense_eigenvector(const cevo_graph *graph, node_features *features)
{
    g_autofree cevo_slot *members = CEVO_NEW(cevo_slot, graph->n);
    g_autofree cevo_slot *seen = CEVO_NEW(cevo_slot, graph->n);
    g_autofree double *scaled = CEVO_NEW(double, graph->n);
    double largest = 1;
    for (cevo_slot v = 0; v < graph->n; v++) {
        if (!seen[v])
            dense_eigenvector(graph, members, cevo_breadth_first(graph, v, members, seen), scaled);
        largest = fmax(largest, scaled[v]);
    }
    for (cevo_slot v = 0; v < graph->n; v++)
        assert_near(features[v][CEVO_EIGENVECTOR], scaled[v] / largest, 1e-9);
}

TEST(every_shape_equals_igraph_and_lapack)
{
    shape *shapes[] = {path, cycle, tree, hubs, grid, cactus, scattered, twins};
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
        for (uint64_t seed = 0; seed < 120; seed++) {
            g_auto(cevo_graph) graph = build(shapes[s], seed < 116 ? 1 + seed % 59 : 150, seed);
            g_autofree node_features *features = exact_features(&graph);
            assert_equals_igraph(&graph, features);
            assert_equals_dense_eigenvector(&graph, features);
        }
    }
}

TEST(mirror_images_get_equal_values)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        g_auto(cevo_graph) graph = build(dumbbell, 20 + 3 * seed, seed);
        g_autofree node_features *features = exact_features(&graph);
        for (cevo_slot v = 0; v < graph.n; v++)
            for (int column = 0; column < CEVO_CENTRALITIES; column++)
                assert_near(features[v][column], features[graph.n - 1 - v][column], 1e-9);
    }
}

TEST(an_empty_graph_is_accepted)
{
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(0, NULL, NULL, 0);
    assert_near(cevo_centralities(&graph, never, CEVO_ALONE, NULL), 0, 0);
}

TEST(a_long_path_has_a_sine_for_its_eigenvector)
{
    enum { N = 8001 };
    g_auto(cevo_graph) graph = build(path, N, 0);
    g_autofree node_features *features = exact_features(&graph);
    for (cevo_slot v = 0; v < N; v++) {
        assert_near(features[v][CEVO_EIGENVECTOR], sin(G_PI * (v + 1) / (N + 1)), 1e-8);
        assert_near(features[v][CEVO_BETWEENNESS], v * (N - 1 - v), 0);
    }
}

TEST(hubs_of_huge_degree_have_their_closed_forms)
{
    const double leaves = 100000;
    for (int count = 1; count <= 2; count++) {
        g_auto(cevo_graph) graph = build(hubs, leaves + count, count);
        g_autofree node_features *features = exact_features(&graph);
        const double *hub = features[0], *leaf = features[count];
        double value = (count - 1 + sqrt(count - 1 + 4 * count * leaves)) / 2;
        assert_near(hub[CEVO_BETWEENNESS], leaves * (leaves - 1) / 2 / count, 0);
        assert_near(hub[CEVO_CLUSTERING], (count - 1) * 2 / (leaves + 1), 1e-15);
        assert_near(leaf[CEVO_CLOSENESS], (leaves + count - 1) / (2 * leaves - 2 + count), 1e-15);
        assert_near(leaf[CEVO_EIGENVECTOR], count / value, 1e-12);
    }
}

/* Opposite nodes have more than 2^1024 shortest paths between them. */
TEST(path_counts_do_not_overflow)
{
    enum { DIAMONDS = 521, N = STRIDE * DIAMONDS };
    g_auto(cevo_graph) graph = build(diamonds, N, 0);
    g_autofree node_features *features = exact_features(&graph);
    /* A pair adds one less than its distance to the sum of betweenness. */
    double total = 0, expected = 0;
    for (cevo_slot v = 0; v < N; v++) {
        for (int column = 0; column < CEVO_CENTRALITIES; column++) {
            double alike = features[v % STRIDE > 0][column];
            assert_near(features[v][column], alike, 1e-11 * alike);
        }
        total += features[v][CEVO_BETWEENNESS];
        expected += (N - 1) * (1 / features[v][CEVO_CLOSENESS] - 1) / 2;
    }
    assert_near(total, expected, 1e-11 * expected);
    double farness = (STRIDE * DIAMONDS * DIAMONDS + STRIDE - 2) / 2.0;
    assert_near(features[0][CEVO_CLOSENESS], (N - 1) / farness, 1e-15);
}

/* Plays the parts of a share one after another. Each adds its values to the running totals, so the
 * last part gets the whole answer. */
typedef struct {
    GArray *totals;
    size_t at;
} relay;

static void relay_sum(void *context, int64_t *values, size_t count)
{
    relay *r = context;
    g_array_set_size(r->totals, MAX(r->totals->len, r->at + count));
    for (size_t i = 0; i < count; i++)
        values[i] = CEVO_ITEMS(int64_t, r->totals)[r->at++] += values[i];
}

TEST(every_bit_is_the_same_however_the_work_is_shared)
{
    g_auto(cevo_graph) graph = build(scattered, 900, 3);
    g_autofree node_features *alone = CEVO_NEW(node_features, graph.n);
    g_autofree node_features *shared = CEVO_NEW(node_features, graph.n);
    const cevo_sampling samplings[] = {never, {100, 50, 7}};
    for (int i = 0; i < 2; i++) {
        double bound = cevo_centralities(&graph, samplings[i], CEVO_ALONE, *alone);
        for (int parts = 2; parts <= 7; parts++) {
            g_autoptr(GArray) totals = CEVO_LIST(int64_t);
            for (int part = 0; part < parts; part++) {
                cevo_share share = {part, parts, relay_sum, &(relay){totals}};
                assert_near(cevo_centralities(&graph, samplings[i], share, *shared), bound, 0);
            }
            assert_true(totals->len > 0);
            assert_memory_equal(alone, shared, graph.n * sizeof *alone);
        }
    }
}

TEST(only_a_core_past_the_limit_is_sampled_and_it_keeps_its_bound)
{
    enum { N = 2000 };
    g_autofree node_features *sampled = CEVO_NEW(node_features, N);
    g_auto(cevo_graph) folds_away = build(cactus, N, 1);
    assert_near(cevo_centralities(&folds_away, (cevo_sampling){16, 4, 1}, CEVO_ALONE, *sampled), 0,
                0);

    g_auto(cevo_graph) graph = build(grid, N, 8);
    g_autofree node_features *exact = exact_features(&graph);
    assert_near(cevo_centralities(&graph, (cevo_sampling){N, 16, 1}, CEVO_ALONE, *sampled), 0, 0);
    double bound = cevo_centralities(&graph, (cevo_sampling){N - 1, 1000, 1}, CEVO_ALONE, *sampled);
    assert_true(bound > 0 && bound < 0.1);
    double total = 0, estimate = 0;
    for (cevo_slot v = 0; v < N; v++) {
        assert_near(sampled[v][CEVO_BETWEENNESS], exact[v][CEVO_BETWEENNESS],
                    bound * N * (N - 1) / 2);
        assert_near(sampled[v][CEVO_CLOSENESS] / exact[v][CEVO_CLOSENESS], 1, 0.1);
        total += exact[v][CEVO_BETWEENNESS];
        estimate += sampled[v][CEVO_BETWEENNESS];
    }
    assert_near(estimate / total, 1, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_equals_igraph_and_lapack),
        cmocka_unit_test(mirror_images_get_equal_values),
        cmocka_unit_test(an_empty_graph_is_accepted),
        cmocka_unit_test(a_long_path_has_a_sine_for_its_eigenvector),
        cmocka_unit_test(hubs_of_huge_degree_have_their_closed_forms),
        cmocka_unit_test(path_counts_do_not_overflow),
        cmocka_unit_test(every_bit_is_the_same_however_the_work_is_shared),
        cmocka_unit_test(only_a_core_past_the_limit_is_sampled_and_it_keeps_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
