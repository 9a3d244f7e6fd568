#include "store/origin.h"

#include "base/log.h"
#include "base/number.h"
#include "windows/coverage.h"

#include <math.h>

#define NAME "origin"

static double number(GKeyFile *origin, const char *key)
{
    return g_key_file_get_double(origin, NAME, key, NULL);
}

static const char *text(GKeyFile *origin, const char *key)
{
    g_autofree char *value = g_key_file_get_string(origin, NAME, key, NULL);
    return g_intern_string(value);
}

void cevo_origin_save(const cevo_output *output, const char *origin)
{
    g_autofree char *path = cevo_output_aside(output, NAME);
    g_file_set_contents(path, origin, -1, NULL);
}

const char *cevo_origin_start(const cevo_reader *run)
{
    g_auto(GStrv) stored = cevo_read_texts(run, "/", NAME);
    g_autoptr(GKeyFile) origin = g_key_file_new();
    if (stored) g_key_file_load_from_data(origin, stored[0], -1, G_KEY_FILE_NONE, NULL);
    return text(origin, "start");
}

/* An unfinished run is later than the output that it was to replace. */
static char *read_origin(const cevo_output *output)
{
    g_autofree char *path = cevo_output_aside(output, NAME);
    char *origin;
    if (g_file_get_contents(path, &origin, NULL, NULL)) return origin;
    cevo_error ignored = {0};
    g_auto(cevo_reader) run = cevo_reader_open(output->path, output->path, &ignored);
    g_auto(GStrv) stored = cevo_read_texts(&run, "/", NAME);
    return g_strdup(stored ? stored[0] : "");
}

/* Collective. Empty if there is none. */
static GKeyFile *load(cevo_team world, const cevo_output *output)
{
    g_autofree char *mine = world.rank == 0 ? read_origin(output) : g_strdup("");
    g_autoptr(GArray) letters = g_array_append_vals(CEVO_LIST(char), mine, strlen(mine));
    g_autoptr(GArray) all = cevo_team_gather(world, letters);
    GKeyFile *origin = g_key_file_new();
    g_key_file_load_from_data(origin, all->data, all->len, G_KEY_FILE_NONE, NULL);
    return origin;
}

/* As a date, unless that would round it. */
static const char *as_setting(const cevo_stream *stream, double time)
{
    g_autofree char *date = cevo_time_format(time, stream->ticks_a_second);
    double parsed = NAN;
    cevo_moment_parse(stream, NAME, date, &parsed, &(cevo_error){0});
    g_autoptr(GString) digits = g_string_new("");
    cevo_append_double(digits, time);
    return g_intern_string(parsed == time ? date : digits->str);
}

/* Collective. Infinite if there is no such row. */
static double first_from(cevo_team world, const cevo_stream *stream, double start)
{
    cevo_range rows = cevo_stream_between(stream, start, INFINITY);
    double first = rows.first < rows.end ? stream->contacts[rows.first].time : INFINITY;
    cevo_team_reduce(world, &first, 1, MPI_DOUBLE, MPI_MIN);
    return first;
}

static double last_before(cevo_team world, const cevo_stream *stream, double end)
{
    cevo_range rows = cevo_stream_between(stream, -INFINITY, end);
    double last = rows.first < rows.end ? stream->contacts[rows.end - 1].time : -INFINITY;
    cevo_team_reduce(world, &last, 1, MPI_DOUBLE, MPI_MAX);
    return last;
}

/* Collective. Whether the input is the stored one, perhaps with more rows. */
static bool continues(cevo_team world, const cevo_stream *stream, GKeyFile *stored)
{
    double first = number(stored, "first_row");
    return text(stored, "start") && first_from(world, stream, first) == first;
}

static void inherit(const cevo_stream *stream, GKeyFile *stored, cevo_settings *settings)
{
    /* The same rows get the same windows unaided. */
    if (text(stored, "unbounded_input") == g_intern_string(stream->checksum) && !settings->end)
        return;
    if (!settings->window && (!settings->step || settings->step == text(stored, "step"))) {
        settings->window = text(stored, "window");
        settings->step = text(stored, "step");
    }
    if (settings->start) return;
    settings->start = text(stored, "start");
    cevo_log("keeping the origin, as with --start %s", settings->start);
}

/* Collective. Where the data end, whatever --end says. Rows that were stray in the `stored` run
 * stay so, and any others are taken in. */
static double find_reach(cevo_team world, const cevo_stream *stream, GKeyFile *stored,
                         cevo_settings *settings, cevo_error *err)
{
    cevo_settings open = *settings;
    open.end = NULL;
    cevo_coverage coverage;
    if (cevo_coverage_find(world, stream, &open, &coverage, err)) return NAN;
    if (!stored) return coverage.end;

    double stray = number(stored, "first_stray");
    if (cevo_rows_between(world, stream, stray, INFINITY) != (int64_t)number(stored, "strays"))
        stray = INFINITY;
    double last = last_before(world, stream, stray);
    if (last < coverage.end) return coverage.end;
    double reach = fmax(cevo_span_after(stream, last, coverage.tick), nextafter(last, INFINITY));
    if (!settings->end) {
        settings->end = as_setting(stream, reach);
        cevo_log("taking in the appended rows, as with --end %s", settings->end);
    }
    return reach;
}

static char *describe(cevo_team world, const cevo_stream *stream, const cevo_settings *settings,
                      double start, double reach)
{
    g_autoptr(GKeyFile) origin = g_key_file_new();
    g_key_file_set_string(origin, NAME, "start", as_setting(stream, start));
    g_key_file_set_string(origin, NAME, "window", settings->window);
    g_key_file_set_string(origin, NAME, "step", settings->step);
    g_key_file_set_double(origin, NAME, "first_row", first_from(world, stream, start));
    g_key_file_set_double(origin, NAME, "first_stray", first_from(world, stream, reach));
    g_key_file_set_int64(origin, NAME, "strays", cevo_rows_between(world, stream, reach, INFINITY));
    if (!settings->start && !settings->end)
        g_key_file_set_string(origin, NAME, "unbounded_input", stream->checksum);
    return g_key_file_to_data(origin, NULL, NULL);
}

int cevo_origin_plan(cevo_team world, cevo_stream *stream, cevo_settings *settings,
                     const cevo_output *output, cevo_windows *windows, char **origin,
                     cevo_error *err)
{
    g_autoptr(GKeyFile) stored = settings->resume ? load(world, output) : NULL;
    if (stored && !continues(world, stream, stored)) g_clear_pointer(&stored, g_key_file_unref);
    if (stored) inherit(stream, stored, settings);
    double reach = find_reach(world, stream, stored, settings, err);
    if (err->code || cevo_windows_plan(world, stream, settings, windows, err)) return err->code;
    *origin = describe(world, stream, settings, windows->at[0].start, reach);
    return CEVO_OK;
}
