/* Cutting time into windows. */
#pragma once

#include "read/stream.h"

/* [start, end), in the unit of cevo_contact.time. */
typedef struct {
    double start, end;
    int64_t rows; /* on all ranks together, self-loops included */
} cevo_window;

/* Equal on all ranks. */
typedef struct {
    int32_t count; /* at least 1 */
    cevo_window *at;
    int64_t rows;                /* in any window */
    double next_start, next_end; /* the window after the last, which the forecast is about */
    double ticks_a_second;       /* 0 unless the times count from the Unix epoch */
} cevo_windows;

/* Collective. Lays the windows over the stream and logs them. Where it had to choose the window or
 * the step, it stores its choice in `settings`. Clear the windows whether or not it fails. */
int cevo_windows_plan(cevo_team world, cevo_stream *stream, cevo_settings *settings,
                      cevo_windows *windows, cevo_error *err);

/* Local. A date where the times are dates, and otherwise the number. The caller frees it. */
char *cevo_time_format(double time, double ticks_a_second);

void cevo_windows_clear(cevo_windows *windows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_windows, cevo_windows_clear)
