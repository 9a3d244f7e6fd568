/* Where a run's windows lie, so that --resume lays the same ones over a longer input. */
#pragma once

#include "store/output.h"
#include "store/reader.h"
#include "windows/windows.h"

/* Collective. cevo_windows_plan, after --resume has filled the settings that the user left open
 * from the run that it resumes. `origin` gets the text for the next one; the caller frees it. */
int cevo_origin_plan(cevo_team world, cevo_stream *stream, cevo_settings *settings,
                     const cevo_output *output, cevo_windows *windows, char **origin,
                     cevo_error *err);

/* Local. The --start that gives a finished run's windows, or NULL. */
const char *cevo_origin_start(const cevo_reader *run);

/* Local. For an unfinished run; a finished one has the text as its attribute "origin". */
void cevo_origin_save(const cevo_output *output, const char *origin);
