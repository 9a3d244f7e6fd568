/* Who the last snapshot's communities are. */
#pragma once

#include "train/results.h"

/* Local. A cevo_forecast_row for each of them, with its leaders and partner but as yet no method
 * or probabilities. The strings belong to `results`. */
GArray *cevo_portray_latest(const cevo_reader *reader, const cevo_history *history,
                            cevo_results *results);
