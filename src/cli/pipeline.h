/* From the input to a file of communities, events and features. */
#pragma once

#include "read/stream.h"
#include "store/output.h"

/* Local. Checks every setting that names a row of some table. With --communities the detector
 * becomes "imported", so that the stored settings never name one that did not run. */
int cevo_pipeline_check(cevo_settings *settings, cevo_error *err);

/* Collective. Writes the features that the methods need, and stores in `settings` whatever it had
 * to choose. */
int cevo_pipeline_run(cevo_team world, cevo_stream *stream, cevo_settings *settings,
                      const cevo_output *output, cevo_error *err);
