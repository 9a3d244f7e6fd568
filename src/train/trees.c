#include "train/trees.h"

#include "kernels/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <xgboost/c_api.h>

static void check(int status)
{
    const char *message = status ? XGBGetLastError() : NULL;
    if (message) cevo_fatal("XGBoost: %.*s", (int)strcspn(message, "\n"), message);
}

static DMatrixHandle matrix_of(cevo_matrix x)
{
    DMatrixHandle matrix;
    check(XGDMatrixCreateFromMat_omp(x.values, x.rows, x.columns, NAN, &matrix, 1));
    return matrix;
}

static void set_margins(DMatrixHandle matrix, const float *margins, int64_t rows)
{
    if (margins) check(XGDMatrixSetFloatInfo(matrix, "base_margin", margins, rows));
}

static void free_matrix(void *matrix)
{
    check(XGDMatrixFree(matrix));
}

void cevo_trees_set(void *model, const char *parameter, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    check(XGBoosterSetParam(model, parameter, g_ascii_dtostr(text, sizeof text, value)));
}

void cevo_trees_note(void *model, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    check(XGBoosterSetAttr(model, name, g_ascii_dtostr(text, sizeof text, value)));
}

double cevo_trees_recall(void *model, const char *name)
{
    const char *text;
    int found;
    check(XGBoosterGetAttr(model, name, &text, &found));
    return found ? g_ascii_strtod(text, NULL) : 0;
}

static void *booster_on(DMatrixHandle matrix)
{
    BoosterHandle booster;
    check(XGBSetGlobalConfig("{\"verbosity\": 0}"));
    check(XGBoosterCreate(&matrix, matrix != NULL, &booster));
    cevo_trees_set(booster, "nthread", 1);
    return booster;
}

void *cevo_trees_begin(cevo_training *training, const bool *labels, const float *margins,
                       uint64_t key, const char *objective)
{
    if (!training->shared) {
        training->shared = matrix_of(training->x);
        training->free_shared = free_matrix;
    }
    g_autofree float *targets = CEVO_NEW(float, training->x.rows);
    double cases = 0;
    for (int64_t i = 0; i < training->x.rows; i++) cases += targets[i] = labels[i];
    check(XGDMatrixSetFloatInfo(training->shared, "label", targets, training->x.rows));
    set_margins(training->shared, margins, training->x.rows);

    void *booster = booster_on(training->shared);
    check(XGBoosterSetParam(booster, "tree_method", "hist"));
    check(XGBoosterSetParam(booster, "objective", objective));
    cevo_trees_set(booster, "max_bin", training->settings->bins);
    double rate = cases / (double)training->x.rows;
    cevo_trees_set(booster, "base_score", rate);
    cevo_trees_note(booster, "base_score", rate);
    cevo_trees_set(booster, "seed", (double)(key >> 44));
    /* Otherwise draws would depend on the fits that this rank made before. */
    cevo_trees_set(booster, "seed_per_iteration", 1);
    return booster;
}

void cevo_trees_use_first(const cevo_training *training, int64_t rows)
{
    g_autofree float *weights = CEVO_NEW(float, training->x.rows);
    for (int64_t i = 0; i < rows; i++) weights[i] = 1;
    check(XGDMatrixSetFloatInfo(training->shared, "weight", weights, training->x.rows));
}

void cevo_trees_grow(void *model, const cevo_training *training, int round)
{
    check(XGBoosterUpdateOneIter(model, round, training->shared));
}

/* XGBoost's codes, beside those of cevo_attribution. */
enum { VALUES = 0, MARGINS = 1 };

/* The result belongs to the model. */
static const float *predict_on(void *model, DMatrixHandle matrix, int type)
{
    g_autofree char *request = g_strdup_printf(
        "{\"type\": %d, \"training\": false, \"iteration_begin\": 0, \"iteration_end\": 0, "
        "\"strict_shape\": false}",
        type);
    const bst_ulong *shape;
    bst_ulong dimensions;
    const float *result;
    check(XGBoosterPredictFromDMatrix(model, matrix, request, &shape, &dimensions, &result));
    return result;
}

static const float *apply(void *model, cevo_matrix x, const float *margins, int type)
{
    DMatrixHandle matrix = matrix_of(x);
    set_margins(matrix, margins, x.rows);
    const float *result = predict_on(model, matrix, type);
    free_matrix(matrix);
    return result;
}

const float *cevo_trees_margins(void *model, const cevo_training *training)
{
    return predict_on(model, training->shared, MARGINS);
}

void cevo_trees_predict(void *model, cevo_matrix x, const float *margins, float *probabilities)
{
    const float *result = apply(model, x, margins, VALUES);
    for (int64_t i = 0; i < x.rows; i++) probabilities[i] = CLAMP(result[i], 0, 1);
}

void cevo_trees_explain(void *model, cevo_matrix x, cevo_attribution how, float *contributions)
{
    const float *result = apply(model, x, NULL, (int)how); /* with a last column for the bias */
    for (int64_t i = 0; i < x.rows; i++)
        memcpy(contributions + i * x.columns, result + i * (x.columns + 1),
               x.columns * sizeof(float));
}

void cevo_trees_weigh(void *model, int columns, double *importance)
{
    bst_ulong count, dimensions;
    const char **names;
    const bst_ulong *shape;
    const float *gains;
    check(XGBoosterFeatureScore(model,
                                "{\"importance_type\": \"total_gain\", \"feature_map\": \"\"}",
                                &count, &names, &dimensions, &shape, &gains));
    for (bst_ulong i = 0; i < count; i++) {
        long column = strtol(names[i] + 1, NULL, 10); /* "f12" */
        if (column < columns) importance[column] = gains[i];
    }
}

GBytes *cevo_trees_save(void *model)
{
    bst_ulong size;
    const char *bytes;
    check(XGBoosterSaveModelToBuffer(model, "{\"format\": \"ubj\"}", &size, &bytes));
    return g_bytes_new(bytes, size);
}

void *cevo_trees_load(GBytes *saved, int columns)
{
    void *booster = booster_on(NULL);
    bst_ulong features;
    if (!XGBoosterLoadModelFromBuffer(booster, g_bytes_get_data(saved, NULL),
                                      g_bytes_get_size(saved)) &&
        !XGBoosterGetNumFeature(booster, &features) && features == (bst_ulong)columns) {
        /* XGBoost 3 saves this as a list, which XGBoost 1 silently reads as one half. */
        cevo_trees_set(booster, "base_score", cevo_trees_recall(booster, "base_score"));
        return booster;
    }
    cevo_trees_free(booster);
    return NULL;
}

void cevo_trees_free(void *model)
{
    check(XGBoosterFree(model));
}
