/* Stratified cross-validation, which ignores time: the shuffled and paper protocols. Local. */
#pragma once

#include "kernels/scores.h"
#include "train/lesson.h"
#include "train/protocols.h"

/* One repeat, pooled over its folds. Scores that could not be made are NaN. */
typedef struct {
    int64_t rows, cases; /* tested, with any that SMOTE made */
    double scores[CEVO_FORECASTERS][CEVO_SCORES];
} cevo_trial;

/* On all of the lesson's rows. The folds depend on the labels, the seed and the repeat, and so are
 * the same for all methods. */
cevo_trial cevo_shuffled_trial(cevo_lesson *lesson, const cevo_protocol *protocol, int target,
                               int repeat);
