/* What a run prints when it ends. */
#pragma once

#include "train/results.h"

/* Local. Events, scores, the forecast for the largest communities, and `times`, which holds
 * cevo_stage_time. The caller frees the text. */
char *cevo_summarise(const cevo_reader *reader, const cevo_history *history,
                     const cevo_results *results, const GArray *times);
