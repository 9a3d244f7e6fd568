/* cevo inspect: how a file is read, and which windows would suit it. */
#include "base/log.h"
#include "cli/commands.h"
#include "windows/choice.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_BARS = 32, BAR_WIDTH = 50 };

static bool can_be_read_again(const cevo_settings *settings)
{
    for (const char *const *path = settings->operands; *path; path++)
        if (!g_file_test(*path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)) return false;
    return true;
}

/* Where `run` would ask, goes on with the likeliest answer. */
static int read_or_assume(cevo_team world, cevo_settings *settings, cevo_stream *stream,
                          GString *report, cevo_error *err)
{
    while (cevo_stream_read(world, settings, stream, err)) {
        bool columns = stream->likely_columns;
        const char **setting = columns ? &settings->columns : &settings->time_format;
        const char *likely = columns ? stream->likely_columns : stream->likely_time_format;
        if (cevo_team_sum(world, !can_be_read_again(settings)) || !likely || *setting) break;
        *setting = likely;
        g_string_append_printf(report,
                               "'cevo run' would ask: %s\nWhat follows assumes --%s %s.\n\n",
                               err->text, columns ? "columns" : "time-format", likely);
        *err = (cevo_error){0};
        cevo_stream_clear(stream);
    }
    return err->code;
}

static void report_counts(const cevo_stream *stream, const cevo_coverage *coverage, GString *report)
{
    g_autofree char *start = cevo_time_format(coverage->start, stream->ticks_a_second);
    g_autofree char *end = cevo_time_format(coverage->end, stream->ticks_a_second);
    g_autofree char *tick = cevo_span_format(stream, coverage->tick);
    g_string_append_printf(report, "%s: %s\n\n%s\n", stream->source, stream->layout.summary,
                           stream->layout.table);
    g_string_append_printf(report, "rows        %" PRId64 "\nnodes       %" PRId64 "\n",
                           stream->rows, stream->names.total);
    g_string_append_printf(report,
                           "self-loops  %" PRId64 ", dropped\nstray times %" PRId64 ", dropped\n",
                           stream->self_loops, coverage->strays);
    if (stream->twins)
        g_string_append_printf(report,
                               "twins       %" PRId64
                               ", names that are another but for how an accent is encoded\n",
                               stream->twins);
    if (stream->comments)
        g_string_append_printf(report, "comments    %" PRId64 " among the rows\n",
                               stream->comments);
    g_string_append_printf(report, "times       %s", stream->unit);
    if (stream->spelling) g_string_append_printf(report, ", spelt %s", stream->spelling);
    if (cevo_span_length(stream, coverage->tick))
        g_string_append_printf(report, ", in ticks of %s", tick);
    g_string_append_printf(report, "\nspan        %s to %s\nchecksum    %s\n", start, end,
                           stream->checksum);
}

static void report_activity(cevo_team world, const cevo_stream *stream, cevo_coverage coverage,
                            GString *report)
{
    cevo_span step = cevo_step_choose(stream, &coverage, 0);
    int64_t steps =
        (int64_t)ceil((coverage.end - coverage.start) / cevo_span_length(stream, step) - 0.01);
    cevo_span bar = cevo_span_times(step, (MAX(steps, 1) + MOST_BARS - 1) / MOST_BARS);
    double slack = cevo_rounding_slack(stream, bar), bounds[MOST_BARS + 1] = {coverage.start};
    int64_t rows[MOST_BARS], most = 1;
    int count = 0;
    for (; count < MOST_BARS && bounds[count] < coverage.end - slack; count++) {
        bounds[count + 1] = fmin(
            cevo_span_after(stream, coverage.start, cevo_span_times(bar, count + 1)), coverage.end);
        rows[count] =
            cevo_rows_between(world, stream, bounds[count] - slack, bounds[count + 1] - slack);
        most = MAX(most, rows[count]);
    }
    g_string_append_printf(report, "\n  %-20s %10s\n", "from", "rows");
    for (int i = 0; i < count; i++) {
        g_autofree char *from = stream->ticks_a_second
                                    ? cevo_time_format(bounds[i], stream->ticks_a_second)
                                    : g_strdup_printf("%.12g", bounds[i]);
        g_autofree char *marks = g_strnfill((rows[i] * BAR_WIDTH + most - 1) / most, '#');
        g_string_append_printf(report, "  %-20s %10" PRId64 " %s\n", from, rows[i], marks);
    }
}

static void report_cut(cevo_team world, const cevo_stream *stream, const cevo_coverage *coverage,
                       cevo_cut cut, const char *remark, GString *report)
{
    g_auto(cevo_windows) windows = {0};
    cevo_error unsuitable = {0};
    if (cevo_windows_lay(world, stream, coverage, cut, &windows, &unsuitable)) return;
    int64_t least = INT64_MAX, most = 0, all = 0;
    for (int k = 0; k < windows.count; k++) {
        least = MIN(least, windows.at[k].rows);
        most = MAX(most, windows.at[k].rows);
        all += windows.at[k].rows;
    }
    cevo_turnover turnover = cevo_windows_turnover(world, stream, &windows, cut.step);
    g_autofree char *window = cevo_span_format(stream, cut.window),
                    *step = cevo_span_format(stream, cut.step);
    g_string_append_printf(report,
                           "  %10s %10s %9d %11" PRId64 " %9.0f %9" PRId64 " %9.0f %7.0f%%%s\n",
                           window, step, windows.count, least, (double)all / windows.count, most,
                           turnover.nodes, 100 * turnover.carried, remark);
}

static void report_cuts(cevo_team world, const cevo_stream *stream, const cevo_coverage *coverage,
                        cevo_cut chosen, GString *report)
{
    g_string_append_printf(report, "\n  %10s %10s %9s %11s %9s %9s %9s %8s\n", "--window", "--step",
                           "snapshots", "least rows", "mean", "most", "nodes", "carried");
    report_cut(world, stream, coverage, chosen, "  <- 'cevo run'", report);
    cevo_span previous = {0};
    for (int longer = -1; longer <= 1; longer++) {
        cevo_span step = cevo_step_choose(stream, coverage, longer);
        for (int steps = 1; steps <= 3 && !cevo_span_equal(step, previous); steps += 2) {
            cevo_cut cut = {cevo_span_times(step, steps), step};
            if (!cevo_span_equal(cut.step, chosen.step) ||
                !cevo_span_equal(cut.window, chosen.window))
                report_cut(world, stream, coverage, cut, "", report);
        }
        previous = step;
    }
    g_string_append(report, "\n'nodes' and 'carried', the share that the next snapshot has too, "
                            "are means of a sample.\n");
}

int cevo_inspect(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    g_autoptr(GString) report = g_string_new("");
    g_auto(cevo_stream) stream = {0};
    g_auto(cevo_windows) windows = {0};
    cevo_coverage coverage;
    cevo_cut cut;
    cevo_log_enable(false); /* the report says all that the log would */
    if (read_or_assume(world, settings, &stream, report, err) ||
        cevo_coverage_find(world, &stream, settings, &coverage, err) ||
        cevo_cut_settle(world, &stream, &coverage, settings, &cut, err) ||
        cevo_windows_lay(world, &stream, &coverage, cut, &windows, err))
        return err->code;
    report_counts(&stream, &coverage, report);
    report_activity(world, &stream, coverage, report);
    report_cuts(world, &stream, &coverage, cut, report);
    if (world.rank == 0) fputs(report->str, stdout);
    return CEVO_OK;
}
