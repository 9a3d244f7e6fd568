#include "support/test.h"

#include "kernels/procrustes.h"

enum { N = 700, D = 3 };

/* A quarter turn about the third axis, and one about the first. They do not commute. */
static const double TURN[D * D] = {0, 1, 0, -1, 0, 0, 0, 0, 1};
static const double TILT[D * D] = {1, 0, 0, 0, 0, 1, 0, -1, 0};

TEST(a_known_rotation_is_recovered_from_the_shared_nodes)
{
    g_autofree cevo_node *nodes = some_nodes(N, 1);
    float moving[N * D], fixed[N * D];
    uint64_t random = 1;
    for (int i = 0; i < N * D; i++) fixed[i] = moving[i] = (float)cevo_uniform(&random) - 0.5F;
    cevo_rotate(fixed, N, D, D, TURN);
    assert_near(fixed[1], moving[0], 0);

    double found[D * D];
    cevo_procrustes((cevo_embedded){N - 50, nodes, moving},
                    (cevo_embedded){N - 90, nodes + 90, fixed + 90 * D}, D, found);
    for (int i = 0; i < D * D; i++) assert_near(found[i], TURN[i], 1e-4);
}

TEST(without_shared_nodes_nothing_turns)
{
    double found[D * D];
    cevo_procrustes((cevo_embedded){1, (cevo_node[]){1}, (float[]){1, 0, 0}}, (cevo_embedded){0}, D,
                    found);
    for (int i = 0; i < D * D; i++) assert_near(found[i], i % (D + 1) == 0, 1e-15);
}

TEST(a_chain_applies_the_newest_rotation_first)
{
    float stepwise[D] = {1, 2, 3}, at_once[D] = {1, 2, 3};
    cevo_rotate(stepwise, 1, D, D, TILT);
    cevo_rotate(stepwise, 1, D, D, TURN);
    double chain[D * D];
    memcpy(chain, TURN, sizeof chain);
    cevo_chain_rotation(TILT, D, chain);
    cevo_rotate(at_once, 1, D, D, chain);
    assert_memory_equal(at_once, stepwise, sizeof stepwise);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_rotation_is_recovered_from_the_shared_nodes),
        cmocka_unit_test(without_shared_nodes_nothing_turns),
        cmocka_unit_test(a_chain_applies_the_newest_rotation_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
