/* Lengths of time and moments, as users type them. Everything here is local. */
#pragma once

#include "read/stream.h"

/* Calendar months, or else a length in the unit of cevo_contact.time. */
typedef struct {
    int months;
    double length;
} cevo_span;

static inline bool cevo_span_equal(cevo_span a, cevo_span b)
{
    return a.months == b.months && a.length == b.length;
}

/* `setting` is for messages. Where the times are plain numbers, 90d takes them for seconds. */
int cevo_span_parse(const cevo_stream *stream, const char *setting, const char *text,
                    cevo_span *span, cevo_error *err);

/* As a user would type it. The caller frees it. */
char *cevo_span_format(const cevo_stream *stream, cevo_span span);

/* With months at their mean length. */
double cevo_span_length(const cevo_stream *stream, cevo_span span);

cevo_span cevo_span_times(cevo_span span, int64_t factor);

/* `time` plus the span. Infinite past the calendar's end. */
double cevo_span_after(const cevo_stream *stream, double time, cevo_span span);

int cevo_moment_parse(const cevo_stream *stream, const char *setting, const char *text,
                      double *time, cevo_error *err);

/* In UTC; NULL outside the years 1 to 9999. The caller unrefs it. */
GDateTime *cevo_moment_date(double time, double ticks_a_second);

/* Months counted from January of the year 0, to and from times. */
int cevo_month_of(const cevo_stream *stream, double time);
double cevo_month_start(const cevo_stream *stream, int month);

/* How far short of a window's bound a time may fall through rounding alone, and still count as on
 * it. It depends on the step and not on the rows, so later rows never move an earlier one. */
double cevo_rounding_slack(const cevo_stream *stream, cevo_span step);
