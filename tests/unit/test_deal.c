#include "support/test.h"

#include "mpi/deal.h"

TEST(crews_are_equal_or_disjoint_and_leave_no_rank_idle)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        uint64_t random = seed;
        int ranks = 1 + (int)cevo_below(&random, 16), jobs = 1 + (int)cevo_below(&random, 24);
        double costs[24];
        cevo_crew crews[24], of_rank[16] = {{0}};
        for (int j = 0; j < jobs; j++) costs[j] = pow(1000, cevo_uniform(&random));
        cevo_deal_to_crews(costs, jobs, ranks, crews);
        for (int j = 0; j < jobs; j++) {
            assert_in_range(crews[j].first + crews[j].size, crews[j].first + 1, ranks);
            for (int rank = crews[j].first; cevo_crew_has(crews[j], rank); rank++) {
                if (of_rank[rank].size)
                    assert_memory_equal(&of_rank[rank], &crews[j], sizeof *crews);
                of_rank[rank] = crews[j];
            }
        }
        for (int rank = 0; rank < ranks; rank++) assert_true(of_rank[rank].size > 0);
    }
}

TEST(an_outsize_job_gets_several_ranks)
{
    cevo_crew crews[5];
    cevo_deal_to_crews((double[]){1, 12, 1, 1, 1}, 5, 4, crews);
    assert_int_equal(crews[1].size, 3);
    for (int j = 2; j < 5; j++) assert_int_equal(crews[j].first, 3);
}

TEST(a_rank_with_work_of_its_own_gets_less)
{
    double loads[] = {4, 0};
    int owners[4];
    cevo_deal_to_ranks((double[]){1, 3, 2, 2}, 4, loads, 2, owners);
    assert_near(loads[0], 6, 0);
    assert_near(loads[1], 6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crews_are_equal_or_disjoint_and_leave_no_rank_idle),
        cmocka_unit_test(an_outsize_job_gets_several_ranks),
        cmocka_unit_test(a_rank_with_work_of_its_own_gets_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
