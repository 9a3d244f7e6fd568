/* MCEP's classifier: standardise, balance with SMOTE, and fit a logistic regression. */
#include "features/logistic_solver.h"
#include "train/classifier.h"

#include <math.h>

/* A model is GBytes of doubles: one term a column, and then the intercept as a last weight. */
typedef struct {
    double mean, scale, weight;
} term;

static const term *terms_of(void *model)
{
    return g_bytes_get_data(model, NULL);
}

static term *standardisation(cevo_matrix x)
{
    term *terms = CEVO_NEW(term, x.columns + 1);
    g_autofree double *sums = CEVO_NEW(double, x.columns), *squares = CEVO_NEW(double, x.columns);
    for (int64_t i = 0; i < x.rows; i++) {
        for (int j = 0; j < x.columns; j++) {
            double offset = cevo_matrix_row(x, i)[j] - x.values[j];
            sums[j] += offset;
            squares[j] += offset * offset;
        }
    }
    for (int j = 0; j < x.columns; j++) {
        double offset = sums[j] / (double)x.rows;
        double variance = squares[j] / (double)x.rows - offset * offset;
        /* A column that varies only by rounding is left out. */
        terms[j] = (term){x.values[j] + offset, variance > 1e-12 ? 1 / sqrt(variance) : 0};
    }
    return terms;
}

/* Standardised, with the rare class first, and a last column of ones. */
static cevo_matrix arrange(cevo_matrix x, const term *terms, const bool *labels, bool rare,
                           int64_t rare_count)
{
    cevo_matrix arranged = {x.rows, x.columns + 1, g_new(float, x.rows *(x.columns + 1))};
    int64_t next[2] = {rare_count, 0};
    for (int64_t i = 0; i < x.rows; i++) {
        const float *from = cevo_matrix_row(x, i);
        float *to = cevo_matrix_row(arranged, next[labels[i] == rare]++);
        for (int j = 0; j < x.columns; j++)
            to[j] = (float)((from[j] - terms[j].mean) * terms[j].scale);
        to[x.columns] = 1;
    }
    return arranged;
}

static void *fit(cevo_training *training, const bool *labels, uint64_t key)
{
    cevo_matrix x = training->x;
    int64_t cases = 0;
    for (int64_t i = 0; i < x.rows; i++) cases += labels[i];
    bool rare = 2 * cases <= x.rows;
    int64_t ones = rare ? cases : x.rows - cases;
    term *terms = standardisation(x);

    int k = training->settings->smote_neighbours;
    int64_t blend_count = k ? x.rows - 2 * ones : 0;
    g_autofree cevo_blend *blends = CEVO_NEW(cevo_blend, blend_count);
    cevo_logistic_problem problem = {arrange(x, terms, labels, rare, ones), ones, blends,
                                     blend_count, training->settings->l2};
    cevo_smote(problem.x.values, (int32_t)ones, problem.x.columns, k, key, blends, blend_count);
    g_autofree double *weights = CEVO_NEW(double, x.columns + 1);
    cevo_logistic_solve(&problem, weights);
    g_free(problem.x.values);

    /* SMOTE multiplied the rare class's odds. Undoing that gives probabilities for real data. */
    weights[x.columns] -= log((double)(ones + blend_count) / (double)ones);
    for (int j = 0; j <= x.columns; j++) terms[j].weight = rare ? weights[j] : -weights[j];
    return g_bytes_new_take(terms, (x.columns + 1) * sizeof *terms);
}

static double contribution(const term *of, float value)
{
    return (value - of->mean) * of->scale * of->weight;
}

static void predict(void *model, cevo_matrix x, float *probabilities)
{
    const term *terms = terms_of(model);
    for (int64_t i = 0; i < x.rows; i++) {
        double margin = terms[x.columns].weight;
        for (int j = 0; j < x.columns; j++)
            margin += contribution(&terms[j], cevo_matrix_row(x, i)[j]);
        probabilities[i] = (float)(1 / (1 + exp(-margin)));
    }
}

static void explain(void *model, cevo_matrix x, float *contributions)
{
    const term *terms = terms_of(model);
    for (int64_t i = 0; i < x.rows; i++)
        for (int j = 0; j < x.columns; j++)
            *contributions++ = (float)contribution(&terms[j], cevo_matrix_row(x, i)[j]);
}

static void weigh(void *model, int columns, double *importance)
{
    for (int j = 0; j < columns; j++) importance[j] = fabs(terms_of(model)[j].weight);
}

static GBytes *save(void *model)
{
    return g_bytes_ref(model);
}

static void *load(GBytes *saved, int columns)
{
    return g_bytes_get_size(saved) == (columns + 1) * sizeof(term) ? g_bytes_ref(saved) : NULL;
}

const cevo_classifier cevo_logistic = {
    .name = "logistic",
    .cost = 1,
    .compresses = true,
    .saved_type = CEVO_FLOAT64,
    .saved_as =
        "Mean, scale and weight for each feature, then 0, 0 and the intercept. The log odds "
        "are the intercept plus the sum of (sign(x) log1p|x| - mean) * scale * weight.",
    fit,
    predict,
    explain,
    weigh,
    save,
    load,
    (GDestroyNotify)g_bytes_unref,
};
