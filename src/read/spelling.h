/* What only the whole time column can tell: the order of day and month, and the unit. */
#pragma once

#include "read/file.h"

/* A value of --time-format. */
typedef struct {
    const char *name;
    cevo_time_kind kind;
    int reading;           /* or -1 */
    double ticks_a_second; /* or -1 to leave the unit open */
} cevo_time_format_row;

/* Local. The row for --time-format, which leaves everything open if that was not given. NULL on
 * failure. */
const cevo_time_format_row *cevo_time_format_chosen(const cevo_settings *settings, cevo_error *err);

/* Collective. Gives the parser's contacts their final times, and the stream its unit. */
int cevo_spelling_settle(cevo_team world, const cevo_time_format_row *format,
                         const cevo_findings *findings, cevo_parser *parser, cevo_stream *stream,
                         cevo_error *err);
