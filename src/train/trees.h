/* What the classifiers on XGBoost share. A model is a BoosterHandle. */
#pragma once

#include "train/classifier.h"

/* A booster with no trees yet, on one thread, for the training rows with these labels. The rows are
 * binned once, for all targets. */
void *cevo_trees_begin(cevo_training *training, const bool *labels, uint64_t key,
                       const char *objective);
void cevo_trees_set(void *model, const char *parameter, double value);
void cevo_trees_grow(void *model, const cevo_training *training, int rounds);

/* A cevo_classifier's functions. Exact SHAP values take time in the square of the depth, so deep
 * trees are explained by each row's path through them (Saabas). */
void cevo_trees_predict(void *model, cevo_matrix x, float *probabilities);
void cevo_trees_explain_exactly(void *model, cevo_matrix x, float *contributions);
void cevo_trees_explain_by_path(void *model, cevo_matrix x, float *contributions);
void cevo_trees_weigh(void *model, int columns, double *importance);
GBytes *cevo_trees_save(void *model);
void *cevo_trees_load(GBytes *saved, int columns);
void cevo_trees_free(void *model);

#define CEVO_TREES_SAVED_AS "An XGBoost model in UBJSON, for Booster(model_file=bytearray(...))."
