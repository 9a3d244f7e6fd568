#include "support/test.h"

#include "features/logistic_solver.h"
#include "train/classifier.h"

enum { ROWS = 3000, COLUMNS = 4 };

static float values[ROWS][COLUMNS];
static bool labels[ROWS];

/* Column 1 nearly repeats column 0, and column 3 is constant. */
static double true_probability(const float *row)
{
    return 1 / (1 + exp(5 - 5.0 * row[0]));
}

static cevo_matrix draw(uint64_t random)
{
    for (int i = 0; i < ROWS; i++) {
        values[i][0] = (float)cevo_uniform(&random);
        values[i][1] = values[i][0] + 0.3F * (float)cevo_uniform(&random);
        values[i][2] = (float)cevo_uniform(&random);
        values[i][3] = 1;
        labels[i] = cevo_uniform(&random) < true_probability(values[i]);
    }
    return (cevo_matrix){ROWS, COLUMNS, values[0]};
}

static void add_to_gradient(const float *row, bool label, const double *weights, double *gradient)
{
    double margin = 0;
    for (int j = 0; j < COLUMNS; j++) margin += weights[j] * row[j];
    for (int j = 0; j < COLUMNS; j++) gradient[j] += (1 / (1 + exp(-margin)) - label) * row[j];
}

TEST(the_solver_zeroes_the_gradient_of_the_rows_written_out)
{
    enum { ONES = 400, BLENDS = 900 };
    cevo_matrix x = draw(1);
    for (int i = 0; i < ONES; i++) values[i][0] += 0.4F;
    cevo_blend blends[BLENDS];
    cevo_smote(x.values, ONES, COLUMNS, 5, 1, blends, BLENDS);
    double weights[COLUMNS], gradient[COLUMNS] = {0};
    cevo_logistic_solve(&(cevo_logistic_problem){x, ONES, blends, BLENDS, 50}, weights);

    for (int j = 0; j < COLUMNS - 1; j++) gradient[j] = 50 * weights[j];
    for (int i = 0; i < ROWS; i++) add_to_gradient(values[i], i < ONES, weights, gradient);
    for (const cevo_blend *b = blends; b < blends + BLENDS; b++) {
        float row[COLUMNS];
        for (int j = 0; j < COLUMNS; j++)
            row[j] = (1 - b->share) * values[b->from][j] + b->share * values[b->towards][j];
        add_to_gradient(row, true, weights, gradient);
    }
    assert_true(weights[0] > 1);
    for (int j = 0; j < COLUMNS; j++) assert_near(gradient[j] / ROWS, 0, 1e-3);
}

TEST(smote_blends_each_row_with_its_nearest_neighbours)
{
    const float line[] = {0, 1, 3, 10, 30};
    const int neighbours[][2] = {{1, 2}, {0, 2}, {0, 1}, {1, 2}, {2, 3}};
    cevo_blend blends[100];
    cevo_smote(line, 5, 1, 2, 1, blends, 100);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(blends[i].from, i / 20);
        assert_true(blends[i].towards == neighbours[i / 20][0] ||
                    blends[i].towards == neighbours[i / 20][1]);
    }
    cevo_smote(line, 2, 1, 5, 1, blends, 100); /* fewer rows than k */
    for (int i = 0; i < 100; i++) assert_int_equal(blends[i].towards, 1 - blends[i].from);
}

static void check_classifier(const cevo_classifier *classifier, double tolerance)
{
    cevo_settings settings = cevo_settings_default();
    cevo_training training = {&settings, draw(2)};
    void *model = classifier->fit(&training, labels, 1);
    if (training.shared) training.free_shared(training.shared);

    cevo_matrix unseen = draw(3);
    float probabilities[ROWS], again[ROWS];
    classifier->predict(model, unseen, probabilities);
    double error = 0, importance[COLUMNS] = {0};
    for (int i = 0; i < ROWS; i++) error += fabs(probabilities[i] - true_probability(values[i]));
    assert_near(error / ROWS, 0, tolerance);
    classifier->weigh(model, COLUMNS, importance);
    assert_true(importance[0] > 2 * importance[2]);
    assert_near(importance[3], 0, 0);

    g_autoptr(GBytes) saved = classifier->save(model);
    assert_null(classifier->load(saved, COLUMNS + 1));
    void *loaded = classifier->load(saved, COLUMNS);
    classifier->predict(loaded, unseen, again);
    assert_memory_equal(again, probabilities, sizeof again);
    classifier->free(loaded);
    classifier->free(model);
}

TEST(logistic_regression_recovers_true_probabilities_despite_smote)
{
    check_classifier(&cevo_logistic, 0.02);
}

TEST(the_forest_recovers_true_probabilities)
{
    check_classifier(&cevo_forest, 0.06);
}

TEST(boosting_recovers_true_probabilities)
{
    check_classifier(&cevo_boosted, 0.04);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solver_zeroes_the_gradient_of_the_rows_written_out),
        cmocka_unit_test(smote_blends_each_row_with_its_nearest_neighbours),
        cmocka_unit_test(logistic_regression_recovers_true_probabilities_despite_smote),
        cmocka_unit_test(the_forest_recovers_true_probabilities),
        cmocka_unit_test(boosting_recovers_true_probabilities),
    };
    return run_on_all_ranks(tests);
}
