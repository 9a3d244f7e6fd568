#include "train/pca.h"

#include "kernels/principal_axes.h"
#include "train/lesson.h"

#include <math.h>

typedef struct {
    const cevo_classifier *inner;
    void *fitted;
    GBytes *axes;
    int count;
} reduced_model;

/* What the fits on the same rows share. */
typedef struct {
    GBytes *axes;
    cevo_training components;
} reduced_training;

/* The caller frees the values. */
static cevo_matrix project(GBytes *axes, int count, cevo_matrix x)
{
    cevo_matrix components = {x.rows, count, CEVO_NEW(float, x.rows *count)};
    cevo_project(g_bytes_get_data(axes, NULL), x.values, x.rows, x.columns, count,
                 components.values);
    return components;
}

static const double *axis_of(const reduced_model *model, int column)
{
    return (const double *)g_bytes_get_data(model->axes, NULL) +
           (size_t)column * (CEVO_AXIS_LOADINGS + model->count);
}

static void free_training(void *pointer)
{
    reduced_training *training = pointer;
    cevo_training_forget(&training->components);
    g_free(training->components.x.values);
    g_bytes_unref(training->axes);
    g_free(training);
}

static void *model_of(const cevo_classifier *inner, void *fitted, GBytes *axes, int count)
{
    reduced_model model = {inner, fitted, g_bytes_ref(axes), count};
    return g_memdup2(&model, sizeof model);
}

void *cevo_pca_fit(const cevo_classifier *inner, cevo_training *training, const bool *labels,
                   uint64_t key)
{
    cevo_matrix x = training->x;
    int count = MIN(training->settings->pca, x.columns);
    if (!training->shared) {
        GBytes *axes = g_bytes_new_take(cevo_principal_axes(x.values, x.rows, x.columns, count),
                                        sizeof(double) * x.columns * (CEVO_AXIS_LOADINGS + count));
        reduced_training fresh = {axes, {training->settings, project(axes, count, x)}};
        training->shared = g_memdup2(&fresh, sizeof fresh);
        training->free_shared = free_training;
    }
    reduced_training *reduced = training->shared;
    return model_of(inner, inner->fit(&reduced->components, labels, key), reduced->axes, count);
}

static void predict(void *pointer, cevo_matrix x, float *probabilities)
{
    const reduced_model *model = pointer;
    cevo_matrix components = project(model->axes, model->count, x);
    model->inner->predict(model->fitted, components, probabilities);
    g_free(components.values);
}

static double part_in(const reduced_model *model, int component, const float *row, int column)
{
    const double *axis = axis_of(model, column);
    return fabs((row[column] - axis[CEVO_AXIS_MEAN]) * axis[CEVO_AXIS_SCALE] *
                axis[CEVO_AXIS_LOADINGS + component]);
}

/* A component's contribution goes to the columns, by the size of their parts in it. */
static void explain(void *pointer, cevo_matrix x, float *contributions)
{
    const reduced_model *model = pointer;
    cevo_matrix components = project(model->axes, model->count, x);
    g_autofree float *moves = CEVO_NEW(float, x.rows * model->count);
    model->inner->explain(model->fitted, components, moves);
    g_free(components.values);
    memset(contributions, 0, x.rows * x.columns * sizeof *contributions);
    for (int64_t i = 0; i < x.rows; i++, contributions += x.columns) {
        const float *row = cevo_matrix_row(x, i);
        for (int k = 0; k < model->count; k++) {
            double total = DBL_MIN, move = moves[i * model->count + k];
            for (int j = 0; j < x.columns; j++) total += part_in(model, k, row, j);
            for (int j = 0; j < x.columns; j++)
                contributions[j] += (float)(part_in(model, k, row, j) / total * move);
        }
    }
}

/* A component's importance goes to the columns, by their squared loadings. */
static void weigh(void *pointer, int columns, double *importance)
{
    const reduced_model *model = pointer;
    g_autofree double *weights = CEVO_NEW(double, model->count);
    model->inner->weigh(model->fitted, model->count, weights);
    for (int j = 0; j < columns; j++)
        for (int k = 0; k < model->count; k++)
            importance[j] += weights[k] * pow(axis_of(model, j)[CEVO_AXIS_LOADINGS + k], 2);
}

static GBytes *save(void *pointer)
{
    const reduced_model *model = pointer;
    return model->inner->save(model->fitted);
}

static void free_model(void *pointer)
{
    reduced_model *model = pointer;
    model->inner->free(model->fitted);
    g_bytes_unref(model->axes);
    g_free(model);
}

const cevo_classifier *cevo_pca_around(const cevo_classifier *inner)
{
    static GHashTable *made;
    if (!made) made = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(made, inner)) {
        cevo_classifier outer = {
            .name = inner->name,
            .cost = inner->cost,
            .compresses = true,
            .saved_type = inner->saved_type,
            .saved_as =
                "As without --pca, but of the components that EVENT_pca gives, as they are.",
            .predict = predict,
            .explain = explain,
            .weigh = weigh,
            .save = save,
            .free = free_model,
        };
        g_hash_table_insert(made, (void *)inner, g_memdup2(&outer, sizeof outer));
    }
    return g_hash_table_lookup(made, inner);
}

GBytes *cevo_pca_save_axes(void *model)
{
    return g_bytes_ref(((reduced_model *)model)->axes);
}

const cevo_classifier cevo_pca_axes = {
    .saved_type = CEVO_FLOAT64,
    .saved_as = "Mean, scale and a loading on each component, for each feature. A component is the "
                "sum of (sign(x) log1p|x| - mean) * scale * loading.",
};

void *cevo_pca_load(const cevo_classifier *inner, GBytes *axes, GBytes *saved, int columns)
{
    size_t values = g_bytes_get_size(axes) / sizeof(double);
    int64_t count = (int64_t)(values / columns) - CEVO_AXIS_LOADINGS;
    if (values % columns || count < 1 || count > columns) return NULL;
    void *fitted = inner->load(saved, (int)count);
    return fitted ? model_of(inner, fitted, axes, (int)count) : NULL;
}
