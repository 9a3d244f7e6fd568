/* Refusing a job that cannot fit, before it computes anything. */
#pragma once

#include "windows/batch.h"

/* Collective. Estimates the memory that a rank needs for the batches to come, and fails if it
 * may not use so much. The estimate errs low, so that no job that would fit is refused. */
int cevo_footprint_check(const cevo_batch *batch, const cevo_settings *settings, cevo_error *err);
