#include "support/test.h"

#include "kernels/scores.h"

/* Ranked: 0.9 yes, 0.8 no, 0.6 yes and 0.6 no (tied), 0.3 yes, 0.1 no. Called from 0.7. */
static void hand_worked(cevo_case cases[6])
{
    const float probabilities[] = {0.6F, 0.1F, 0.9F, 0.3F, 0.6F, 0.8F};
    const bool actual[] = {false, false, true, true, true, false};
    for (int i = 0; i < 6; i++)
        cases[i] = (cevo_case){0, probabilities[i], i % 2, actual[i], probabilities[i] > 0.7};
    cevo_rank_cases(cases, 6);
}

TEST(each_score_has_its_hand_worked_value)
{
    cevo_case cases[6];
    double scores[CEVO_SCORES];
    hand_worked(cases);
    assert_true(cevo_score_cases(cases, 6, NULL, scores));
    double ap = (1 + 2.0 / 4 + 3.0 / 5) / 3;
    assert_near(scores[CEVO_RATE], 0.5, 0);
    assert_near(scores[CEVO_ACCURACY], 3.0 / 6, 0);
    assert_near(scores[CEVO_F1], 2.0 * 1 / (2 + 3), 1e-15);
    assert_near(scores[CEVO_AUC], (3 + 1.5 + 1) / 9, 1e-15);
    assert_near(scores[CEVO_AP], ap, 1e-15);
    assert_near(scores[CEVO_SKILL], (ap - 0.5) / 0.5, 1e-15);
    assert_near(scores[CEVO_BRIER], (0.01 + 0.64 + 0.16 + 0.36 + 0.49 + 0.01) / 6, 1e-7);
    /* As floats, 0.9 and 0.8 share a bin: 0.9F is just below 0.9. */
    assert_near(scores[CEVO_ECE], (0.7 + 0.2 + 0.7 + 0.1) / 6, 1e-7);
}

TEST(the_best_threshold_takes_ties_together)
{
    cevo_case cases[6];
    hand_worked(cases);
    /* The probabilities sum to 3.3. F1 by cut: 1.8/4.3, 3.4/5.3, 5.8/7.3, 6.4/8.3, 6.6/9.3. */
    assert_near(cevo_best_threshold(cases, 6), 0.45, 1e-7);
}

TEST(a_constant_forecast_has_no_skill)
{
    cevo_case cases[10];
    double scores[CEVO_SCORES];
    for (int i = 0; i < 10; i++) cases[i] = (cevo_case){.probability = 0.3F, .actual = i < 3};
    cevo_rank_cases(cases, 10);
    assert_true(cevo_score_cases(cases, 10, NULL, scores));
    assert_near(scores[CEVO_SKILL], 0, 1e-15);
    assert_near(scores[CEVO_AUC], 0.5, 1e-15);
    assert_false(cevo_score_cases(cases, 3, NULL, scores));
}

TEST(intervals_span_the_scores_of_two_unlike_groups)
{
    cevo_case cases[6];
    double low[CEVO_SCORES], high[CEVO_SCORES];
    hand_worked(cases);
    cevo_score_intervals(cases, 6, 1, low, high);
    /* A quarter of the resamples hold only one group, with a rate of 2/3 or of 1/3. */
    assert_near(low[CEVO_RATE], 1.0 / 3, 1e-15);
    assert_near(high[CEVO_RATE], 2.0 / 3, 1e-15);
    for (int i = 0; i < 6; i++) cases[i].group = 4;
    cevo_score_intervals(cases, 6, 1, low, high);
    assert_true(isnan(low[CEVO_SKILL]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_score_has_its_hand_worked_value),
        cmocka_unit_test(the_best_threshold_takes_ties_together),
        cmocka_unit_test(a_constant_forecast_has_no_skill),
        cmocka_unit_test(intervals_span_the_scores_of_two_unlike_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
