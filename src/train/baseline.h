/* The plain forecast that a method has to beat. */
#pragma once

#include "train/history.h"

/* Local. For each `test` row, the target's rate among `train` rows of about its size. Both are
 * arrays of int64_t. */
void cevo_predict_from_size(const cevo_history *history, int target, const GArray *train,
                            const GArray *test, float *probabilities);
