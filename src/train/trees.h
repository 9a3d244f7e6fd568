/* What the classifiers on XGBoost share. A model is a BoosterHandle. */
#pragma once

#include "train/classifier.h"

/* A booster with no trees yet, on one thread, for the training rows with these labels. The rows are
 * binned once, for all targets. Here and below, `margins` are what the trees add to, or NULL for
 * the base rate. */
void *cevo_trees_begin(cevo_training *training, const bool *labels, const float *margins,
                       uint64_t key, const char *objective);
void cevo_trees_set(void *model, const char *parameter, double value);

/* Only the first `rows` rows count in the rounds that follow. */
void cevo_trees_use_first(const cevo_training *training, int64_t rows);
/* One round, numbered from 0. */
void cevo_trees_grow(void *model, const cevo_training *training, int round);
/* The model's margins for all the training rows, which XGBoost has at hand. They belong to it. */
const float *cevo_trees_margins(void *model, const cevo_training *training);

/* A number that is saved with the model; 0 if there is none. */
void cevo_trees_note(void *model, const char *name, double value);
double cevo_trees_recall(void *model, const char *name);

void cevo_trees_predict(void *model, cevo_matrix x, const float *margins, float *probabilities);

/* XGBoost's codes. Exact SHAP values take time in the square of the depth; Saabas's follow only the
 * row's own path. */
typedef enum { CEVO_SHAP = 2, CEVO_SAABAS = 3 } cevo_attribution;
void cevo_trees_explain(void *model, cevo_matrix x, cevo_attribution how, float *contributions);

/* A cevo_classifier's functions. */
void cevo_trees_weigh(void *model, int columns, double *importance);
GBytes *cevo_trees_save(void *model);
void *cevo_trees_load(GBytes *saved, int columns);
void cevo_trees_free(void *model);

#define CEVO_TREES_SAVED_AS "An XGBoost model in UBJSON, for Booster(model_file=bytearray(...))."
