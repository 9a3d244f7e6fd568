#include "support/test.h"

#include "kernels/deepwalk.h"
#include "kernels/shards.h"
#include "kernels/walks.h"

#include <pthread.h>

static const cevo_walk_options usual = {64, 10, 40, 5, 0.025, 0.0001};

static float *embed(const cevo_graph *graph, cevo_walk_options options, cevo_share share)
{
    g_autofree cevo_node *nodes = some_nodes(graph->n, 1);
    float *vectors = CEVO_NEW(float, (size_t)options.dimensions * graph->n);
    cevo_deepwalk(graph, nodes, options, share, vectors);
    return vectors;
}

static double distance(const float *vectors, int dimensions, size_t u, size_t v)
{
    double square = 0;
    for (int d = 0; d < dimensions; d++)
        square += pow(vectors[u * dimensions + d] - vectors[v * dimensions + d], 2);
    return sqrt(square);
}

/* How often a node is nearer to another of its block than to one of another block. */
static double separation(const float *vectors, cevo_slot n, int dimensions, cevo_slot block)
{
    uint64_t state = 1;
    int right = 0, trials = 2000;
    for (int i = 0; i < trials; i++) {
        size_t u = cevo_below(&state, n), first = u / block * block;
        size_t mate = first + (u + 1 + cevo_below(&state, block - 1)) % block;
        size_t stranger = (first + block + cevo_below(&state, n - block)) % n;
        right +=
            distance(vectors, dimensions, u, mate) < distance(vectors, dimensions, u, stranger);
    }
    return (double)right / trials;
}

TEST(walks_start_everywhere_and_choose_neighbours_evenly)
{
    enum { N = 12, LENGTH = 30, PASSES = 500 };
    g_auto(cevo_graph) graph = planted_graph(N, 2, 0.5, 0.2, 1);
    g_autofree cevo_node *nodes = some_nodes(N, 1);
    g_auto(cevo_walker) walker = cevo_walker_new(&graph, nodes, LENGTH);
    int starts[N] = {0}, leavings[N] = {0}, moves[N][N] = {{0}};
    for (int64_t first = 0; first < N * PASSES; first += CEVO_WALK_BATCH) {
        int count = cevo_walker_draw(&walker, first, 1, N * PASSES);
        for (const cevo_slot *walk = walker.steps; count-- > 0; walk += LENGTH) {
            starts[walk[0]]++;
            for (int i = 1; i < LENGTH; i++) {
                leavings[walk[i - 1]]++;
                moves[walk[i - 1]][walk[i]]++;
            }
        }
    }
    for (cevo_slot u = 0; u < N; u++) {
        assert_int_equal(starts[u], PASSES);
        for (cevo_slot v = 0; v < N; v++) {
            bool edge = cevo_graph_find_arc(&graph, u, v) >= 0;
            double expected = edge ? (double)leavings[u] / cevo_degree(&graph, u) : 0;
            assert_near(moves[u][v], expected, 4 * sqrt(expected));
        }
    }
}

TEST(planted_blocks_separate_in_any_dimension_and_window)
{
    const int shapes[][2] = {{64, 5}, {2, 5}, {7, 1}, {65, 3}, {512, 2}, {16, 50}};
    g_auto(cevo_graph) graph = planted_graph(90, 3, 0.4, 0.005, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        cevo_walk_options options = usual;
        options.dimensions = shapes[i][0];
        options.window = shapes[i][1];
        g_autofree float *vectors = embed(&graph, options, CEVO_ALONE);
        assert_near(separation(vectors, graph.n, options.dimensions, 30), 1, 0.03);
    }
}

/* Node v is joined to the first `hubs` nodes. */
static void check_bounded(cevo_slot n, cevo_slot hubs, int walks, int window)
{
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, (n * hubs));
    for (cevo_slot i = 0; i < n * hubs; i++) pairs[i] = (cevo_pair){i / hubs, i % hubs};
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(n, pairs, NULL, (size_t)n * hubs);
    cevo_walk_options options = usual;
    options.walks = walks;
    options.window = window;
    g_autofree float *vectors = embed(&graph, options, CEVO_ALONE);
    for (int i = 0; i < n * options.dimensions; i++) assert_near(vectors[i], 0, 3);
}

TEST(vectors_stay_small_on_nothing_an_edge_cliques_and_stars)
{
    check_bounded(0, 1, 10, 5);
    check_bounded(2, 1, 1000, 5);
    check_bounded(2, 1, 1000, 32);
    check_bounded(3, 3, 1000, 5);
    check_bounded(50, 50, 10, 5);
    check_bounded(30, 1, 100, 5);
    check_bounded(30, 1, 100, 32);
    check_bounded(20001, 1, 1, 5);
}

/* Threads stand in for ranks. */
enum { MOST_PARTS = 3 };
typedef struct {
    const cevo_graph *graph;
    pthread_barrier_t barrier;
    const int64_t *offered[MOST_PARTS];
} meeting;

typedef struct {
    meeting *all;
    cevo_share share;
} member;

static void sum_over_threads(void *context, int64_t *values, size_t count)
{
    const member *self = context;
    g_autofree int64_t *own = g_memdup2(values, count * sizeof *values);
    self->all->offered[self->share.part] = own;
    pthread_barrier_wait(&self->all->barrier);
    for (int part = 0; part < self->share.parts; part++)
        for (size_t i = 0; part != self->share.part && i < count; i++)
            values[i] += self->all->offered[part][i];
    pthread_barrier_wait(&self->all->barrier);
}

static const cevo_walk_options brief = {24, 3, 20, 3, 0.05, 0.0001};

static void *embed_as_member(void *context)
{
    const member *self = context;
    return embed(self->all->graph, brief, self->share);
}

static void check_equal_in_parts(const cevo_graph *graph, int parts, const float *expected)
{
    meeting all = {graph};
    member members[MOST_PARTS];
    GThread *threads[MOST_PARTS];
    pthread_barrier_init(&all.barrier, NULL, parts);
    for (int part = 0; part < parts; part++) {
        members[part] = (member){&all, {part, parts, sum_over_threads, &members[part]}};
        threads[part] = g_thread_new(NULL, embed_as_member, &members[part]);
    }
    int equal = 0;
    for (int part = 0; part < parts; part++) {
        g_autofree void *vectors = g_thread_join(threads[part]);
        equal += memcmp(vectors, expected, sizeof *expected * brief.dimensions * graph->n) == 0;
    }
    pthread_barrier_destroy(&all.barrier);
    assert_int_equal(equal, parts);
}

TEST(shards_separate_blocks_and_give_the_same_bits_in_any_number_of_parts)
{
    enum { N = 20000, BLOCK = 20, DEGREE = 4 };
    assert_int_equal(cevo_shard_count(N - 1), 1);
    assert_int_equal(cevo_shard_count(N), 2);
    assert_int_equal(cevo_shard_count(INT32_MAX), 64);
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, (N * DEGREE));
    uint64_t seed = 1;
    for (cevo_slot i = 0; i < N * DEGREE; i++) {
        cevo_slot u = i % N, mate = u / BLOCK * BLOCK + (u + 1 + 3 * (i / N)) % BLOCK;
        pairs[i] = (cevo_pair){u, i % 41 ? mate : (cevo_slot)cevo_below(&seed, N)};
    }
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(N, pairs, NULL, N * DEGREE);
    g_autofree float *alone = embed(&graph, brief, CEVO_ALONE);
    assert_near(separation(alone, N, brief.dimensions, BLOCK), 1, 0.01);
    for (int parts = 2; parts <= MOST_PARTS; parts++) check_equal_in_parts(&graph, parts, alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_start_everywhere_and_choose_neighbours_evenly),
        cmocka_unit_test(planted_blocks_separate_in_any_dimension_and_window),
        cmocka_unit_test(vectors_stay_small_on_nothing_an_edge_cliques_and_stars),
        cmocka_unit_test(shards_separate_blocks_and_give_the_same_bits_in_any_number_of_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
