/* The fused method's classifier: gradient-boosted trees on the log loss. Where one column is
 * already a probability of the target, a logistic regression calibrates it on the training rows,
 * and the trees only correct that. On a few hundred rows they could never learn it afresh. */
#include "features/logistic_solver.h"
#include "kernels/arrays.h"
#include "train/trees.h"

#include <math.h>

/* The log odds that the trees start from: intercept + slope * (logit of the column - centre). */
enum { COLUMN, CENTRE, SLOPE, INTERCEPT, TERMS };
static const char *const term_names[TERMS] = {"start_column", "start_centre", "start_slope",
                                              "start_intercept"};

/* A frequency of 0 or 1 in some rehearsals is not a certainty. */
static double logit(double frequency)
{
    frequency = CLAMP(frequency, 0, 1);
    return log((frequency + 0.005) / (1.005 - frequency));
}

static double shift(const double *start, cevo_matrix x, int64_t row)
{
    return start[SLOPE] * (logit(cevo_matrix_row(x, row)[(int)start[COLUMN]]) - start[CENTRE]);
}

/* Rehearsals look one step ahead. For anything further they are a hint, not a guess. */
static bool corrects(const cevo_training *training)
{
    return training->has_guess && training->settings->horizon == 1 && training->settings->gap == 0;
}

static void calibrate(const cevo_training *training, const bool *labels, double *start)
{
    cevo_matrix x = training->x;
    cevo_logistic_problem problem = {{x.rows, 2, CEVO_NEW(float, 2 * x.rows)}, .penalty = 1};
    start[COLUMN] = training->guess_column;
    for (int64_t i = 0; i < x.rows; i++) {
        problem.ones += labels[i];
        start[CENTRE] += logit(cevo_matrix_row(x, i)[training->guess_column]) / (double)x.rows;
    }
    start[SLOPE] = training->has_guess;
    for (int64_t i = 0, next[2] = {problem.ones, 0}; i < x.rows; i++) {
        float *row = cevo_matrix_row(problem.x, next[labels[i]]++);
        row[0] = (float)shift(start, x, i);
        row[1] = 1;
    }
    cevo_logistic_solve(&problem, start + SLOPE);
    g_free(problem.x.values);
    if (!corrects(training)) return;
    /* A few cases should not overturn the guess, whose own slope is 1. */
    double cases = (double)MIN(problem.ones, x.rows - problem.ones), trust = cases / (cases + 100);
    start[SLOPE] = trust * start[SLOPE] + (1 - trust);
    start[INTERCEPT] = trust * start[INTERCEPT] + (1 - trust) * start[CENTRE];
}

static void read_start(void *model, int columns, double *start)
{
    for (int t = 0; t < TERMS; t++) start[t] = cevo_trees_recall(model, term_names[t]);
    start[COLUMN] = fmin(fmax(start[COLUMN], 0), columns - 1);
}

static float *margins_of(const double *start, cevo_matrix x)
{
    float *margins = CEVO_NEW(float, x.rows);
    for (int64_t i = 0; i < x.rows; i++)
        margins[i] = (float)(start[INTERCEPT] + shift(start, x, i));
    return margins;
}

/* The deviance that the margins save against the base rate. */
static double gain_of(const float *margins, const bool *labels, int64_t rows)
{
    double cases = 0, likelihood = 0, all = (double)rows;
    for (int64_t i = 0; i < rows; i++) {
        cases += labels[i];
        likelihood -= log1p(exp(labels[i] ? -margins[i] : margins[i]));
    }
    return fmax(2 * (likelihood - cases * log(cases / all) - (all - cases) * log(1 - cases / all)),
                0);
}

static void *fit(cevo_training *training, const bool *labels, uint64_t key)
{
    double start[TERMS] = {0};
    calibrate(training, labels, start);
    g_autofree float *margins = margins_of(start, training->x);
    void *model = cevo_trees_begin(training, labels, margins, key, "binary:logistic");
    for (int t = 0; t < TERMS; t++) cevo_trees_note(model, term_names[t], start[t]);
    cevo_trees_note(model, "start_gain", gain_of(margins, labels, training->x.rows));
    /* Corrections to a good guess must be few and well supported. */
    cevo_trees_set(model, "max_depth", corrects(training) ? 3 : 4);
    cevo_trees_set(model, "lambda", corrects(training) ? 400 : 20);
    cevo_trees_set(model, "eta", 0.1);
    cevo_trees_set(model, "min_child_weight", 3);
    cevo_trees_set(model, "subsample", 0.7);
    cevo_trees_set(model, "colsample_bynode", 0.3);
    cevo_trees_grow(model, training, training->settings->rounds);
    return model;
}

static void predict(void *model, cevo_matrix x, float *probabilities)
{
    double start[TERMS];
    read_start(model, x.columns, start);
    g_autofree float *margins = margins_of(start, x);
    cevo_trees_predict(model, x, margins, probabilities);
}

static void explain(void *model, cevo_matrix x, float *contributions)
{
    double start[TERMS];
    read_start(model, x.columns, start);
    cevo_trees_explain(model, x, CEVO_SHAP, contributions);
    for (int64_t i = 0; i < x.rows; i++)
        contributions[i * x.columns + (int)start[COLUMN]] += (float)shift(start, x, i);
}

/* XGBoost's gain is about twice the log loss saved, so the start is credited in that unit. */
static void weigh(void *model, int columns, double *importance)
{
    double start[TERMS];
    read_start(model, columns, start);
    cevo_trees_weigh(model, columns, importance);
    importance[(int)start[COLUMN]] += cevo_trees_recall(model, "start_gain");
}

const cevo_classifier cevo_boosted = {
    .name = "boosted",
    .cost = 3,
    .saved_type = CEVO_BYTE,
    .saved_as = CEVO_TREES_SAVED_AS
    " Its base margin, from its attributes, is start_intercept + start_slope * "
    "(log((p + 0.005) / (1.005 - p)) - start_centre), where p is column start_column.",
    fit,
    predict,
    explain,
    weigh,
    cevo_trees_save,
    cevo_trees_load,
    cevo_trees_free,
};
