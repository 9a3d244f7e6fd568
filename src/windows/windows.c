#include "windows/windows.h"

#include "base/log.h"
#include "windows/choice.h"

#include <inttypes.h>

#define LEAST_COVERED 0.99

static cevo_window window_at(const cevo_stream *stream, double origin, cevo_cut cut, int64_t k)
{
    cevo_span offset = cevo_span_times(cut.step, k);
    cevo_span reach = {offset.months + cut.window.months, offset.length + cut.window.length};
    /* Rounding must not part the end of one window from the start of a later one. */
    double steps = cut.step.months || cut.window.months ? 0.5 : cut.window.length / cut.step.length;
    if (fabs(steps - round(steps)) < 1e-12 * steps && steps < CEVO_MOST_SNAPSHOTS)
        reach = cevo_span_times(cut.step, k + llround(steps));
    double start = cevo_span_after(stream, origin, offset);
    bool months_after_days = cut.window.months && !cut.step.months;
    return (cevo_window){start, months_after_days ? cevo_span_after(stream, start, cut.window)
                                                  : cevo_span_after(stream, origin, reach)};
}

static bool is_covered(const cevo_coverage *coverage, cevo_window window)
{
    double covered = fmin(window.end, coverage->end) - fmax(window.start, coverage->start);
    return covered > 0 && covered >= LEAST_COVERED * (window.end - window.start);
}

static double find_origin(const cevo_stream *stream, const cevo_coverage *coverage, cevo_cut cut)
{
    if (coverage->start_declared) return coverage->start;
    if (cut.window.months || cut.step.months) {
        /* Quarters begin in January, April, July and October. */
        int unit =
            (int)cevo_common_divisor(12, cevo_common_divisor(cut.window.months, cut.step.months));
        int month = cevo_month_of(stream, coverage->start) / unit * unit;
        double origin = cevo_month_start(stream, month);
        return is_covered(coverage, window_at(stream, origin, cut, 0))
                   ? origin
                   : cevo_month_start(stream, month + unit);
    }
    double spare = coverage->end - coverage->start - LEAST_COVERED * cut.window.length;
    double origin = coverage->end - cut.window.length -
                    cut.step.length * fmax(floor(spare / cut.step.length), 0);
    return fabs(origin - coverage->start) < 1e-9 * cut.step.length ? coverage->start : origin;
}

static int refuse_cut(const cevo_stream *stream, const cevo_coverage *coverage, cevo_cut cut,
                      bool too_many, cevo_error *err)
{
    g_autofree char *start = cevo_time_format(coverage->start, stream->ticks_a_second);
    g_autofree char *end = cevo_time_format(coverage->end, stream->ticks_a_second);
    g_autofree char *span = cevo_span_format(stream, too_many ? cut.step : cut.window);
    g_autofree char *better = cevo_span_format(stream, cevo_step_choose(stream, coverage, 0));
    if (too_many)
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "a step of %s from %s to %s gives more snapshots than the limit of %d; "
                         "try --window %s",
                         span, start, end, CEVO_MOST_SNAPSHOTS, better);
    return cevo_fail(
        err, CEVO_BAD_INPUT,
        "the data run from %s to %s, which does not fill a window of %s; try --window %s", start,
        end, span, better);
}

static void count_rows(cevo_team world, const cevo_stream *stream, double slack,
                       cevo_windows *windows)
{
    g_autofree int64_t *rows = CEVO_NEW(int64_t, windows->count + 1);
    int64_t reached = 0;
    for (int k = 0; k < windows->count; k++) {
        cevo_range range =
            cevo_stream_between(stream, windows->at[k].start - slack, windows->at[k].end - slack);
        rows[k] = range.end - range.first;
        rows[windows->count] += range.end - MAX(range.first, reached);
        reached = range.end;
    }
    cevo_team_reduce(world, rows, windows->count + 1, MPI_INT64_T, MPI_SUM);
    for (int k = 0; k < windows->count; k++) windows->at[k].rows = rows[k];
    windows->rows = rows[windows->count];
}

int cevo_windows_lay(cevo_team world, const cevo_stream *stream, const cevo_coverage *coverage,
                     cevo_cut cut, cevo_windows *windows, cevo_error *err)
{
    *windows = (cevo_windows){.ticks_a_second = stream->ticks_a_second};
    double origin = find_origin(stream, coverage, cut);
    double spare = coverage->end - coverage->start - cevo_span_length(stream, cut.window);
    int count = spare / cevo_span_length(stream, cut.step) > CEVO_MOST_SNAPSHOTS ? INT_MAX : 0;
    while (count <= CEVO_MOST_SNAPSHOTS &&
           is_covered(coverage, window_at(stream, origin, cut, count)))
        count++;
    if (!count || count > CEVO_MOST_SNAPSHOTS) return refuse_cut(stream, coverage, cut, count, err);

    windows->count = count;
    windows->at = CEVO_NEW(cevo_window, count);
    for (int k = 0; k < count; k++) windows->at[k] = window_at(stream, origin, cut, k);
    count_rows(world, stream, cevo_rounding_slack(stream, cut.step), windows);
    cevo_window next = window_at(stream, origin, cut, count);
    windows->next_start = next.start;
    windows->next_end = next.end;
    return CEVO_OK;
}

static void snap_to(cevo_stream *stream, double bound, double slack)
{
    cevo_range short_of = cevo_stream_between(stream, bound - slack, bound);
    for (int64_t i = short_of.first; i < short_of.end; i++) stream->contacts[i].time = bound;
}

static void log_windows(const cevo_stream *stream, const cevo_settings *settings,
                        const cevo_coverage *coverage, const cevo_windows *windows)
{
    g_autofree char *start = cevo_time_format(windows->at[0].start, stream->ticks_a_second);
    g_autofree char *end =
        cevo_time_format(windows->at[windows->count - 1].end, stream->ticks_a_second);
    int empty = 0;
    for (int k = 0; k < windows->count; k++) empty += !windows->at[k].rows;
    if (!stream->ticks_a_second && !stream->in_years &&
        g_ascii_isalpha(settings->window[strlen(settings->window) - 1]))
        cevo_log("taking the times for seconds, since the window has a unit");
    cevo_log("%d snapshot%s of %s, one every %s, from %s to %s", windows->count,
             windows->count > 1 ? "s" : "", settings->window, settings->step, start, end);
    if (empty) cevo_log("%d of the snapshots %s empty", empty, empty > 1 ? "are" : "is");
    if (windows->rows < stream->rows)
        cevo_log("rows outside the windows: %" PRId64, stream->rows - windows->rows);
    if (coverage->strays)
        cevo_log("rows at stray times: %" PRId64 "; --start and --end would take them in",
                 coverage->strays);
}

int cevo_windows_plan(cevo_team world, cevo_stream *stream, cevo_settings *settings,
                      cevo_windows *windows, cevo_error *err)
{
    *windows = (cevo_windows){0};
    cevo_coverage coverage;
    cevo_cut cut;
    if (cevo_coverage_find(world, stream, settings, &coverage, err) ||
        cevo_cut_settle(world, stream, &coverage, settings, &cut, err) ||
        cevo_windows_lay(world, stream, &coverage, cut, windows, err))
        return err->code;
    double slack = cevo_rounding_slack(stream, cut.step);
    for (int k = 0; k < windows->count && slack; k++) {
        snap_to(stream, windows->at[k].start, slack);
        snap_to(stream, windows->at[k].end, slack);
    }
    if (slack) count_rows(world, stream, 0, windows);
    log_windows(stream, settings, &coverage, windows);
    return CEVO_OK;
}

void cevo_windows_clear(cevo_windows *windows)
{
    g_free(windows->at);
    *windows = (cevo_windows){0};
}
