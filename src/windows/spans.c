#include "windows/spans.h"

#include "base/number.h"
#include "windows/windows.h"

enum { MOST_MONTHS = 12 * 9999 };
#define MEAN_MONTH (365.2425 / 12 * CEVO_DAY)

typedef struct {
    const char *name, *word;
    int months;
    double seconds;
} unit;

/* Falling. */
static const unit units[] = {
    {"y", "year", 12},
    {"mo", "month", 1},
    {"w", "week", 0, 7 * CEVO_DAY},
    {"d", "day", 0, CEVO_DAY},
    {"h", "hour", 0, 3600},
    {"min", "minute", 0, 60},
    {"s", "second", 0, 1},
    {"ms", "millisecond", 0, 1e-3},
};

static const unit *find_unit(const char *text)
{
    g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
    if (strlen(word) > 3 && g_str_has_suffix(word, "s")) word[strlen(word) - 1] = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(word, units[i].name) || g_str_equal(word, units[i].word)) return &units[i];
    return NULL;
}

int cevo_span_parse(const cevo_stream *stream, const char *setting, const char *text,
                    cevo_span *span, cevo_error *err)
{
    char *end;
    double count = g_ascii_strtod(text, &end);
    const unit *in = find_unit(end);
    if (!(count > 0 && count < 1e30) || (*end && !in))
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "%s is '%s'; use a span such as 20s, 15min, 6h, 90d, 2w, 3mo or 1y, or a "
                         "positive number in the file's own unit",
                         setting, text);
    *span = (cevo_span){.length = count};
    if (!in) return CEVO_OK;
    double months = count * in->months;
    if (stream->snapshot_files || (stream->in_years ? !months : months && !stream->ticks_a_second))
        return cevo_fail(err, CEVO_BAD_INPUT, "%s is '%s', but the times are %s; use a bare number",
                         setting, text, stream->unit);
    if (stream->in_years)
        span->length = months / 12;
    else if (!months)
        span->length = count * (in->seconds * fmax(stream->ticks_a_second, 1));
    else if (months == floor(months) && months <= MOST_MONTHS)
        *span = (cevo_span){.months = (int)months};
    else
        return cevo_fail(err, CEVO_BAD_INPUT, "%s is '%s'; use whole months, up to 9999 years",
                         setting, text);
    return CEVO_OK;
}

char *cevo_span_format(const cevo_stream *stream, cevo_span span)
{
    for (size_t i = 0; i < G_N_ELEMENTS(units) && stream->ticks_a_second; i++) {
        double size = span.months ? units[i].months : units[i].seconds * stream->ticks_a_second;
        double whole = span.months ? span.months : span.length;
        if (size >= 1 && fmod(whole, size) == 0)
            return g_strdup_printf("%.0f%s", whole / size, units[i].name);
    }
    return g_strdup_printf("%.15g", span.length);
}

double cevo_span_length(const cevo_stream *stream, cevo_span span)
{
    return span.length + span.months * MEAN_MONTH * stream->ticks_a_second;
}

cevo_span cevo_span_times(cevo_span span, int64_t factor)
{
    return (cevo_span){(int)MIN(span.months * factor, MOST_MONTHS), span.length * factor};
}

GDateTime *cevo_moment_date(double time, double ticks_a_second)
{
    double seconds = floor(time / ticks_a_second);
    return fabs(seconds) < 1e12 ? g_date_time_new_from_unix_utc((int64_t)seconds) : NULL;
}

double cevo_span_after(const cevo_stream *stream, double time, cevo_span span)
{
    if (!span.months) return time + span.length;
    g_autoptr(GDateTime) from = cevo_moment_date(time, stream->ticks_a_second);
    g_autoptr(GDateTime) to =
        from && span.months <= MOST_MONTHS ? g_date_time_add_months(from, span.months) : NULL;
    if (!to) return INFINITY;
    int64_t seconds = g_date_time_to_unix(to) - g_date_time_to_unix(from);
    return time + (double)seconds * stream->ticks_a_second + span.length;
}

int cevo_month_of(const cevo_stream *stream, double time)
{
    g_autoptr(GDateTime) date = cevo_moment_date(time, stream->ticks_a_second);
    if (!date) return time < 0 ? 12 : MOST_MONTHS;
    return 12 * g_date_time_get_year(date) + g_date_time_get_month(date) - 1;
}

double cevo_month_start(const cevo_stream *stream, int month)
{
    return fmin(cevo_day_start(month / 12, month % 12 + 1, 1), INFINITY) * stream->ticks_a_second;
}

int cevo_moment_parse(const cevo_stream *stream, const char *setting, const char *text,
                      double *time, cevo_error *err)
{
    cevo_time parsed;
    cevo_time_kind kind = cevo_time_parse(cevo_field_of(text), &parsed);
    if (!kind || parsed.disputed)
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "%s is '%s'; use a date such as 2024-01-31 or 2024-01-31T14:30Z, or a "
                         "number in the file's own unit",
                         setting, text);
    *time = parsed.value[0];
    double date = kind == CEVO_DATE ? *time : NAN;
    if (kind == CEVO_NUMBER && stream->ticks_a_second && *time == floor(*time)) {
        /* Nobody means 2019 or 20190131 seconds after 1970 began. */
        date = *time >= 1000 && *time < 2200 ? cevo_day_start((int)*time, 1, 1)
                                             : cevo_compact_date(*time);
    }
    if (isnan(date)) return CEVO_OK;
    *time = date * stream->ticks_a_second;
    if (stream->ticks_a_second) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT, "%s is the date '%s', but the times are %s; use a number",
                     setting, text, stream->unit);
}

char *cevo_time_format(double time, double ticks_a_second)
{
    g_autoptr(GDateTime) date = ticks_a_second ? cevo_moment_date(time, ticks_a_second) : NULL;
    GString *text = g_string_new("");
    if (!date) {
        cevo_append_double(text, time);
        return g_string_free(text, FALSE);
    }
    double seconds = time / ticks_a_second;
    int microseconds = (int)fmin(round((seconds - floor(seconds)) * 1e6), 999999);
    g_autofree char *whole =
        g_date_time_format(date, fmod(seconds, CEVO_DAY) ? "%m-%dT%T" : "%m-%d");
    g_string_printf(text, "%04d-%s", g_date_time_get_year(date), whole);
    if (microseconds) {
        g_string_append_printf(text, ".%06d", microseconds);
        while (text->str[text->len - 1] == '0') g_string_truncate(text, text->len - 1);
    }
    if (fmod(seconds, CEVO_DAY)) g_string_append_c(text, 'Z');
    return g_string_free(text, FALSE);
}

double cevo_rounding_slack(const cevo_stream *stream, cevo_span step)
{
    if (stream->ticks_a_second || step.length == floor(step.length)) return 0;
    /* 0.1 and 365.25 are exact but for binary; 0.038462 stands for a fraction, as its times do. */
    double places = fmax(4, 2 - floor(log10(step.length))), digits = step.length * pow(10, places);
    bool exact = fabs(digits - round(digits)) < 1e-13 * digits;
    return exact ? 1e-9 * step.length : fmin(2e-3 * step.length, 1e-4);
}
