#include "support/test.h"

#include "kernels/partners.h"

/* Group 0 has two ties to group 1, of 3 members, and three to group 2, of 9: 2 / sqrt(3) beats 1.
 * Group 3 shares a member with group 2, and group 4 touches nothing. */
TEST(the_partner_has_the_most_ties_for_its_size)
{
    const cevo_pair pairs[] = {{0, 3}, {1, 4}, {0, 6}, {1, 7}, {2, 8}};
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(20, pairs, NULL, G_N_ELEMENTS(pairs));
    cevo_groups groups = {
        5, (int64_t[]){0, 3, 6, 15, 18, 21},
        (cevo_slot[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 14, 15, 16, 17, 18, 19}};
    g_autofree int32_t *partners = cevo_find_partners(&graph, &groups);
    const int32_t expected[] = {1, 0, 0, 2, -1};
    assert_memory_equal(partners, expected, sizeof expected);
}

/* Groups of the hub, which is slot 0, and two leaves each. An edge joins the last two groups. */
static int32_t *partners_around_a_hub(int32_t count)
{
    g_auto(cevo_groups) groups = {count, CEVO_NEW(int64_t, count + 1),
                                  CEVO_NEW(cevo_slot, 3 * count)};
    for (int32_t g = 0; g < count; g++) {
        groups.offsets[g + 1] = 3 * (g + 1);
        for (int leaf = 1; leaf <= 2; leaf++) groups.members[3 * g + leaf] = 2 * g + leaf;
    }
    cevo_pair bridge = {2 * count - 2, 2 * count};
    g_auto(cevo_graph) graph = cevo_graph_from_pairs(2 * count + 1, &bridge, NULL, 1);
    return cevo_find_partners(&graph, &groups);
}

TEST(a_node_in_very_many_groups_makes_no_tie)
{
    enum { MOST = CEVO_MOST_GROUPS_OF_A_TIE };
    g_autofree int32_t *within = partners_around_a_hub(MOST);
    g_autofree int32_t *past = partners_around_a_hub(MOST + 1);
    assert_int_equal(within[5], 0);
    assert_int_equal(past[5], -1);
    assert_int_equal(past[MOST], MOST - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_partner_has_the_most_ties_for_its_size),
                                       cmocka_unit_test(a_node_in_very_many_groups_makes_no_tie)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
