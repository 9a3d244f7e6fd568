/* --pca: a classifier on the leading principal components of the standardised training rows. The
 * model still takes, explains and weighs the original columns. Local. */
#pragma once

#include "train/classifier.h"

/* The classifier that applies such models. It saves only the inner one, and has no `fit` or `load`,
 * for which the functions below stand. It lives as long as the process. */
const cevo_classifier *cevo_pca_around(const cevo_classifier *inner);

/* As inner->fit, on as many components as the settings ask for and the columns allow. */
void *cevo_pca_fit(const cevo_classifier *inner, cevo_training *training, const bool *labels,
                   uint64_t key);

/* A model's axes, and how they are stored. */
GBytes *cevo_pca_save_axes(void *model);
extern const cevo_classifier cevo_pca_axes;

/* NULL unless the axes are for that many columns, and `saved` is a model of their components. */
void *cevo_pca_load(const cevo_classifier *inner, GBytes *axes, GBytes *saved, int columns);
