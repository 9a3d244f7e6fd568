#include "support/test.h"

#include "kernels/role_nmf.h"

enum { MOST = 60 };

TEST(the_loss_never_rises)
{
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint64_t random = seed;
        cevo_slot n = 3 + (cevo_slot)cevo_below(&random, MOST - 3);
        int roles = seed % 2 ? 5 : 1 + (int)(seed % CEVO_MOST_ROLES);
        cevo_role_input x[MOST];
        int8_t role[MOST];
        for (cevo_slot i = 0; i < n; i++)
            for (int f = 0; f < CEVO_ROLE_INPUTS; f++) /* with a column of zeros */
                x[i].at[f] = f == 1 ? 0 : (float)pow(cevo_uniform(&random), 3);
        double first = cevo_role_nmf(x, n, roles, 1, seed, role), before = first;
        for (int iterations = 2; iterations < 40; iterations++) {
            double loss = cevo_role_nmf(x, n, roles, iterations, seed, role);
            assert_true(loss <= before + 1e-6 * first);
            before = loss;
        }
        assert_true(before < first);
    }
}

TEST(planted_roles_are_found)
{
    /* Three kinds of member, each with inputs of its own, at any intensity. */
    cevo_role_input x[30] = {0};
    int8_t role[30];
    for (int i = 0; i < 30; i++)
        for (int f = 0; f < 3; f++) x[i].at[3 * (i % 3) + f] = 0.4F + 0.02F * (float)i;
    assert_near(cevo_role_nmf(x, 30, 3, 200, 1, role), 0, 1e-3);
    assert_int_equal(1 << role[0] | 1 << role[1] | 1 << role[2], 7);
    for (int i = 3; i < 30; i++) assert_int_equal(role[i], role[i % 3]);
}

TEST(equal_members_get_equal_roles)
{
    cevo_role_input x[9];
    int8_t role[9];
    for (int i = 0; i < 9; i++)
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) x[i].at[f] = i == 4 ? 1 : 0.1F * (float)f;
    cevo_role_nmf(x, 9, 5, 200, 1, role);
    for (int i = 1; i < 9; i++) assert_int_equal(role[i] == role[0], i != 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loss_never_rises),
        cmocka_unit_test(planted_roles_are_found),
        cmocka_unit_test(equal_members_get_equal_roles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
