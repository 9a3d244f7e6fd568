/* Laying windows of a given size, and judging which size suits the data. */
#pragma once

#include "windows/coverage.h"
#include "windows/windows.h"

enum { CEVO_MOST_SNAPSHOTS = 100000 };

typedef struct {
    cevo_span window, step;
} cevo_cut;

/* Collective. The windows that are at least 99% covered, with their rows. Fails if there is none,
 * or too many. Clear the windows whether or not it fails. */
int cevo_windows_lay(cevo_team world, const cevo_stream *stream, const cevo_coverage *coverage,
                     cevo_cut cut, cevo_windows *windows, cevo_error *err);

/* Means over a few pairs of successive windows, and over a sample of the nodes if they are many. */
typedef struct {
    double nodes;
    double carried; /* the share of a window's nodes that the next one has too */
} cevo_turnover;

/* Collective. */
cevo_turnover cevo_windows_turnover(cevo_team world, const cevo_stream *stream,
                                    const cevo_windows *windows, cevo_span step);

/* Local. The round step that gives enough snapshots to train on, or the one `longer` places above
 * it among round steps; below it if that is negative. */
cevo_span cevo_step_choose(const cevo_stream *stream, const cevo_coverage *coverage, int longer);

/* Collective. The settings' window and step. What they leave open is chosen, and stored in them. */
int cevo_cut_settle(cevo_team world, const cevo_stream *stream, const cevo_coverage *coverage,
                    cevo_settings *settings, cevo_cut *cut, cevo_error *err);
