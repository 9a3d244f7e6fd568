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
    if (!training->has_guess) return;
    /* A few cases should not overturn the guess, whose own slope is 1. */
    double cases = (double)MIN(problem.ones, x.rows - problem.ones), trust = cases / (cases + 30);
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

static double deviance(const float *margins, const bool *labels, int64_t first, int64_t end)
{
    double sum = 0;
    for (int64_t i = first; i < end; i++)
        sum += 2 * log1pf(expf(MIN(labels[i] ? -margins[i] : margins[i], 80)));
    return sum;
}

/* The deviance that the margins save against the base rate. */
static double gain_of(const float *margins, const bool *labels, int64_t rows)
{
    double yes = 0, all = (double)rows;
    for (int64_t i = 0; i < rows; i++) yes += labels[i];
    double guessing = -2 * (yes * log(yes / all) + (all - yes) * log(1 - yes / all));
    return fmax(guessing - deviance(margins, labels, 0, rows), 0);
}

static const double RATE = 0.15;

/* Few rows make a noisy tree, so each round averages several. */
static int trees_a_round(const cevo_training *training)
{
    return (int)CLAMP(8000 / training->x.rows, 1, 8);
}

static void *begin(cevo_training *training, const bool *labels, const float *margins, int64_t rows,
                   uint64_t key)
{
    void *model = cevo_trees_begin(training, labels, margins, key, "binary:logistic");
    cevo_trees_use_first(training, rows);
    cevo_trees_set(model, "num_parallel_tree", trees_a_round(training));
    cevo_trees_set(model, "max_depth", 3);
    cevo_trees_set(model, "lambda", 20);
    cevo_trees_set(model, "eta", RATE);
    cevo_trees_set(model, "min_child_weight", 3);
    cevo_trees_set(model, "subsample", 0.7);
    cevo_trees_set(model, "colsample_bynode", 0.3);
    return model;
}

/* As many as help on the latest third of the training rows, when trained on the rest. Where the
 * guess is already all that can be known, that is next to none. */
static int useful_rounds(cevo_training *training, const bool *labels, const float *margins,
                         uint64_t key)
{
    enum { PATIENCE = 8 };
    const double price_of_a_round = 0.2; /* in deviance */
    int64_t rows = training->x.rows, early = rows - rows / 3;
    void *trial = begin(training, labels, margins, early, key);
    double least = deviance(margins, labels, early, rows);
    int best = 0;
    for (int round = 0; round < MIN(best + PATIENCE, training->settings->rounds); round++) {
        cevo_trees_grow(trial, training, round);
        double cost = deviance(cevo_trees_margins(trial, training), labels, early, rows) +
                      price_of_a_round * (round + 1);
        if (cost < least) best = round + 1;
        least = MIN(least, cost);
    }
    cevo_trees_free(trial);
    return best;
}

static void *fit(cevo_training *training, const bool *labels, uint64_t key)
{
    double start[TERMS] = {0};
    calibrate(training, labels, start);
    g_autofree float *margins = margins_of(start, training->x);
    int rounds = useful_rounds(training, labels, margins, key);
    void *model = begin(training, labels, margins, training->x.rows, key);
    /* At least one, which also gives the model its shape. */
    for (int round = 0; round < MAX(rounds, 1); round++) cevo_trees_grow(model, training, round);
    for (int t = 0; t < TERMS; t++) cevo_trees_note(model, term_names[t], start[t]);
    /* XGBoost credits each tree with the deviance that it would save alone and at a rate of 1. */
    double inflation = trees_a_round(training) / (RATE * (2 - RATE));
    cevo_trees_note(model, "start_gain", inflation * gain_of(margins, labels, training->x.rows));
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
