#include "support/test.h"

#include "features/propagation.h"

enum { N = 30, D = 11 };

static void fill(float *vectors, int count)
{
    uint64_t random = 7;
    for (int i = 0; i < count; i++) vectors[i] = (float)cevo_uniform(&random) - 0.5F;
}

/* x <- B x, or M x. */
static void multiply(const cevo_graph *graph, bool by_m, double mu, double x[N])
{
    double product[N];
    for (cevo_slot u = 0; u < graph->n; u++) {
        double sum = x[u];
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++)
            sum += x[graph->neighbours[arc]];
        product[u] = by_m ? (1 - mu) * x[u] - sum / (cevo_degree(graph, u) + 1) : sum;
    }
    memcpy(x, product, graph->n * sizeof *x);
}

/* One column of B (R - exp(-theta X) R), by Taylor's series. */
static void closed_form(const cevo_graph *graph, const cevo_settings *settings, const float *r,
                        int column, double y[N])
{
    double term[N], twice[N];
    for (cevo_slot u = 0; u < graph->n; u++) {
        term[u] = r[u * D + column];
        y[u] = 0;
    }
    for (int k = 1; k < 30; k++) {
        memcpy(twice, term, sizeof term);
        multiply(graph, true, settings->mu, twice);
        multiply(graph, true, settings->mu, twice);
        for (cevo_slot u = 0; u < graph->n; u++) {
            term[u] = -settings->theta * (twice[u] / 2 - term[u]) / k;
            y[u] -= term[u];
        }
    }
    multiply(graph, false, 0, y);
}

TEST(the_filter_equals_its_closed_form)
{
    cevo_settings settings = cevo_settings_default();
    settings.dimensions = D;
    g_auto(cevo_grid) grid = cevo_grid_open(world);
    for (cevo_slot n = 2; n <= N; n += 14) {
        g_auto(cevo_graph) graph = planted_graph(n, 1, 0.2, 0, n);
        float r[N * D];
        fill(r, N * D);
        g_auto(cevo_dense) y = cevo_spectral_filter(&grid, &graph, &settings, r);
        for (int j = 0; j < D; j++) {
            double expected[N];
            closed_form(&graph, &settings, r, j, expected);
            for (int64_t u = y.mine.first; u < y.mine.end; u++)
                assert_near(*cevo_dense_at(&y, u, j), expected[u], 1e-10);
        }
    }
}

/* E E' is U S U' = sqrt(Y Y') with its diagonal scaled to 1. For two rows, that root is
 * (G + sqrt(det G) I) over a constant, with G = Y Y'. */
TEST(the_embedding_of_two_nodes_equals_its_closed_form)
{
    cevo_settings settings = cevo_settings_default();
    settings.dimensions = D;
    g_auto(cevo_graph) apart = cevo_graph_from_pairs(2, NULL, NULL, 0);
    float e[2 * D];
    fill(e, 2 * D);
    double aa = 0, ab = 0, bb = 0, y[N];
    for (int j = 0; j < D; j++) {
        closed_form(&apart, &settings, e, j, y);
        aa += y[0] * y[0];
        ab += y[0] * y[1];
        bb += y[1] * y[1];
    }
    cevo_propagate(world, &apart, &settings, e);
    double root = sqrt(aa * bb - ab * ab), cosine = 0, length = 0;
    for (int j = 0; j < D; j++) {
        cosine += e[j] * e[D + j];
        length += e[j] * e[j];
    }
    assert_near(length, 1, 1e-6);
    assert_near(cosine, ab / sqrt((aa + root) * (bb + root)), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_filter_equals_its_closed_form),
        cmocka_unit_test(the_embedding_of_two_nodes_equals_its_closed_form),
    };
    return run_on_all_ranks(tests);
}
