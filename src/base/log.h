/* What a run says about itself, on standard error. Local; silent unless enabled, which main does
 * on the root rank. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void cevo_log_enable(bool enabled);

/* One line. */
void cevo_log(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A bar with the time left on a terminal, and an occasional plain line in a batch log. `done` runs
 * from 0, which starts the task's clock, to 1, which ends the task. */
void cevo_progress(const char *task, double done);
