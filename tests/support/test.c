#include "support/test.h"

#include <stdlib.h>

cevo_team world;

void check_near(double actual, double expected, double tolerance, const char *expression,
                const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.17g, not %.17g within %g\n", expression, actual, expected, tolerance);
    _fail(file, line);
}

int run_collectively(const struct CMUnitTest *tests, size_t count)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    world = cevo_runtime_start();
    int failed = _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
    cevo_runtime_stop();
    return failed;
}

cevo_graph planted_graph(cevo_slot n, int blocks, double within, double between, uint64_t seed)
{
    g_autoptr(GArray) pairs = CEVO_LIST(cevo_pair);
    cevo_slot size = (n + blocks - 1) / blocks;
    for (cevo_slot u = 0; u < n; u++) {
        for (cevo_slot v = u + 1; v < n; v++) {
            bool together = u / size == v / size;
            bool ring = together && (v == u + 1 || v == u + size - 1);
            cevo_pair pair = {u, v};
            if (cevo_uniform(&seed) < (together ? within : between) || ring)
                g_array_append_val(pairs, pair);
        }
    }
    return cevo_graph_from_pairs(n, CEVO_ITEMS(cevo_pair, pairs), NULL, pairs->len);
}

cevo_node *some_nodes(cevo_slot n, uint64_t seed)
{
    cevo_node *nodes = CEVO_NEW(cevo_node, n);
    for (cevo_slot v = 0; v < n; v++) nodes[v] = cevo_key(seed, v);
    qsort(nodes, n, sizeof *nodes, cevo_compare_nodes);
    return nodes;
}
