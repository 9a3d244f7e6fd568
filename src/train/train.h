/* From a file of features to scores, models and the forecast. */
#pragma once

#include "train/results.h"

/* Collective; every rank has the file open. The root fits the stored models and gets the results.
 * Failures go to the reader. */
int cevo_train(cevo_team world, const cevo_reader *reader, const cevo_settings *settings,
               const cevo_history *history, cevo_results *results);

/* Local. The forecast alone, from the models stored in `source`. */
int cevo_apply_models(const cevo_reader *source, const cevo_reader *reader,
                      const cevo_settings *settings, const cevo_history *history,
                      cevo_results *results);
