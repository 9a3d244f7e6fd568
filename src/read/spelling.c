#include "read/spelling.h"

/* The first rows are in the order of the readings. */
static const cevo_time_format_row formats[] = {
    {"dmy", CEVO_DATE, CEVO_DMY, -1},
    {"mdy", CEVO_DATE, CEVO_MDY, -1},
    {"ymd", CEVO_DATE, CEVO_YMD, -1},
    {"decimal-point", CEVO_NUMBER, CEVO_DECIMAL_POINT, -1},
    {"decimal-comma", CEVO_NUMBER, CEVO_DECIMAL_COMMA, -1},
    {"s", CEVO_NUMBER, -1, 1},
    {"ms", CEVO_NUMBER, -1, 1e3},
    {"us", CEVO_NUMBER, -1, 1e6},
    {"ns", CEVO_NUMBER, -1, 1e9},
    {"steps", CEVO_NUMBER, -1, 0},
};

const cevo_time_format_row *cevo_time_format_chosen(const cevo_settings *settings, cevo_error *err)
{
    static const cevo_time_format_row open = {"", CEVO_NO_TIME, -1, -1};
    static const cevo_catalogue catalogue = CEVO_CATALOGUE("time format", formats);
    return settings->time_format ? cevo_lookup(&catalogue, settings->time_format, err) : &open;
}

static int refuse_mixture(const cevo_findings *findings, cevo_error *err)
{
    const cevo_finding *a = &findings->against[0], *b = &findings->against[1];
    const cevo_finding *earlier = a->order < b->order ? a : b, *later = earlier == a ? b : a;
    return cevo_fail(err, CEVO_BAD_INPUT,
                     "%s: the time '%s' is spelt in another way than '%s' at %s; use one way",
                     later->place, later->text, earlier->text, earlier->place);
}

static int choose_reading(cevo_team world, const cevo_findings *findings, cevo_parser *parser,
                          cevo_stream *stream, cevo_error *err)
{
    const cevo_time_format_row *names =
        stream->layout.time_kind == CEVO_DATE ? formats : formats + 3;
    const cevo_doubt *doubts = CEVO_ITEMS(cevo_doubt, parser->doubts);
    g_autoptr(GString) choices = g_string_new("");
    int chosen = -1, left = 0;
    int64_t differences = 0;
    for (int reading = 0; reading < CEVO_READINGS; reading++) {
        if (findings->against[reading].order) continue;
        g_string_append_printf(choices, "%s%s", left++ ? " or " : "", names[reading].name);
        if (chosen < 0) chosen = reading;
        for (guint i = 0; i < parser->doubts->len; i++)
            differences += doubts[i].value[reading] != doubts[i].value[chosen];
    }
    if (chosen < 0) return refuse_mixture(findings, err);
    for (guint i = 0; i < parser->doubts->len; i++)
        parser->contacts[doubts[i].contact].time = doubts[i].value[chosen];
    if (left == 1) stream->spelling = names[chosen].name;
    if (!cevo_team_sum(world, differences)) return CEVO_OK;
    stream->likely_time_format = names[chosen].name;
    return cevo_fail(err, CEVO_BAD_INPUT,
                     "%s: the time '%s' can be read in more than one way, and no other row settles "
                     "it; give --time-format %s",
                     findings->doubt.place, findings->doubt.text, choices->str);
}

/* How many of the numbers are of each sort. */
typedef struct {
    int64_t unix_times[4], compact, sheet_days, years, negative;
} census;

static census take_census(cevo_team world, const cevo_parser *parser)
{
    census found = {0};
    for (int64_t i = 0; i < parser->count; i++) {
        double time = parser->contacts[i].time, ticks = cevo_unix_ticks(time);
        if (ticks)
            found.unix_times[(ticks > 1) + (ticks > 1e3) + (ticks > 1e6)]++;
        else
            found.compact += !isnan(cevo_compact_date(time));
        found.sheet_days += time >= 20000 && time < 80000;
        found.years += time >= 1000 && time < 2200;
        found.negative += time < 0;
    }
    cevo_team_reduce(world, &found, sizeof found / sizeof(int64_t), MPI_INT64_T, MPI_SUM);
    return found;
}

static int expand_compact_dates(cevo_team world, cevo_parser *parser, cevo_stream *stream,
                                cevo_error *err)
{
    double invalid = INFINITY;
    for (int64_t i = 0; i < parser->count; i++) {
        double date = cevo_compact_date(parser->contacts[i].time);
        if (isnan(date)) invalid = fmin(invalid, parser->contacts[i].time);
        parser->contacts[i].time = date;
    }
    cevo_team_reduce(world, &invalid, 1, MPI_DOUBLE, MPI_MIN);
    stream->unit = "dates";
    stream->spelling = "in digits alone";
    stream->ticks_a_second = 1;
    if (isinf(invalid)) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT,
                     "%s: the times are dates such as 20240131, but %.15g is none; correct it, or "
                     "give --time-format steps",
                     stream->source, invalid);
}

/* A spreadsheet that loses a date's format shows the days since 30 December 1899. */
static int expand_sheet_days(cevo_parser *parser, cevo_stream *stream)
{
    double origin = cevo_day_start(1899, 12, 30);
    for (int64_t i = 0; i < parser->count; i++)
        parser->contacts[i].time = origin + round(parser->contacts[i].time * CEVO_DAY);
    stream->unit = "dates";
    stream->spelling = "as a spreadsheet's day numbers";
    stream->ticks_a_second = 1;
    return CEVO_OK;
}

static int find_unit(cevo_team world, double ticks_a_second, cevo_parser *parser,
                     cevo_stream *stream, cevo_error *err)
{
    static const char *const units[] = {"Unix seconds", "Unix milliseconds", "Unix microseconds",
                                        "Unix nanoseconds"};
    stream->unit = "plain numbers";
    if (ticks_a_second >= 0) {
        stream->ticks_a_second = ticks_a_second;
        if (ticks_a_second) stream->unit = units[lround(log10(ticks_a_second) / 3)];
        return CEVO_OK;
    }
    census found = take_census(world, parser);
    int64_t rows = stream->rows, unix_times = 0;
    int commonest = 0;
    for (int i = 0; i < 4; i++) {
        unix_times += found.unix_times[i];
        if (found.unix_times[i] > found.unix_times[commonest]) commonest = i;
    }
    if (found.compact > 0.95 * rows) return expand_compact_dates(world, parser, stream, err);
    if (found.sheet_days > 0.99 * rows && strcasestr(stream->layout.titles[CEVO_TIME], "date"))
        return expand_sheet_days(parser, stream);
    if (unix_times > 0.9 * rows) {
        stream->unit = units[commonest];
        stream->ticks_a_second = pow(1000, commonest);
        if (unix_times - found.unix_times[commonest] <= rows / 100) return CEVO_OK;
        return cevo_fail(err, CEVO_BAD_INPUT, "%s: the times mix %s with another unit; use one",
                         stream->source, stream->unit);
    }
    stream->in_years = found.years > 0.99 * rows;
    if (stream->in_years) stream->unit = "years";
    if (!found.negative || !stream->layout.by_position) return CEVO_OK;
    stream->likely_time_format = "steps";
    return cevo_fail(err, CEVO_BAD_INPUT,
                     "%s: column %d has negative values, as a rating has; if it is the time, give "
                     "--time-format steps, and otherwise --columns. It begins:%s",
                     stream->source, stream->layout.column[CEVO_TIME] + 1, stream->layout.excerpt);
}

int cevo_spelling_settle(cevo_team world, const cevo_time_format_row *format,
                         const cevo_findings *findings, cevo_parser *parser, cevo_stream *stream,
                         cevo_error *err)
{
    cevo_time_kind kind = stream->layout.time_kind;
    stream->unit = "the files' places, from 0";
    if (!kind) return CEVO_OK;
    if (format->kind && format->kind != kind)
        return cevo_fail(err, CEVO_BAD_INPUT, "time-format is '%s', but the times in %s are %s",
                         format->name, stream->source, kind == CEVO_DATE ? "dates" : "numbers");
    if (choose_reading(world, findings, parser, stream, err)) return err->code;
    if (format->reading >= 0) stream->spelling = format->name;
    if (kind == CEVO_NUMBER) return find_unit(world, format->ticks_a_second, parser, stream, err);
    stream->unit = "dates";
    stream->ticks_a_second = 1;
    return CEVO_OK;
}
