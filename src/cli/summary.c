#include "cli/summary.h"

#include "mpi/stages.h"
#include "train/protocols.h"
#include "windows/windows.h"

#include <math.h>

enum { COMMUNITIES_SHOWN = 10, LEADERS_SHOWN = 60 };

#define SAY(...) g_string_append_printf(text, __VA_ARGS__)

static void say_events(GString *text, const cevo_history *history)
{
    int64_t counts[CEVO_EVENTS + 1] = {0};
    for (int64_t row = 0; row < history->count; row++)
        for (int event = 0; event <= CEVO_FORM; event++)
            counts[event] += history->rows[row].happened[event] > 0;
    SAY("\nEvents: %ld communities in %d snapshots\n", (long)history->count, history->snapshots);
    for (int event = 0; event <= CEVO_FORM; event++) SAY("%10s", cevo_event_name(event));
    SAY("\n");
    for (int event = 0; event <= CEVO_FORM; event++) SAY("%10ld", (long)counts[event]);
    SAY("\n");
}

/* One method under one protocol. */
static void say_scores(GString *text, const cevo_score_row *rows, int count)
{
    double skill = 0, size_skill = 0, scored = 0;
    SAY("\nScores: %s, %s\n", rows->method, rows->protocol);
    SAY("  %-9s %9s %8s %6s %6s %6s %6s %10s %6s  %s\n", "event", "base rate", "accuracy", "F1",
        "AUC", "AP", "Brier", "size alone", "skill", "95% interval");
    for (const cevo_score_row *row = rows; row < rows + count; row++) {
        const double *s = row->scores;
        if (*row->note) {
            SAY("  %-9s %s\n", row->event, row->note);
            continue;
        }
        SAY("  %-9s %9.3f %8.3f %6.3f %6.3f %6.3f %6.3f %10.3f %6.3f", row->event, s[CEVO_RATE],
            s[CEVO_ACCURACY], s[CEVO_F1], s[CEVO_AUC], s[CEVO_AP], s[CEVO_BRIER],
            row->size_scores[CEVO_SKILL], s[CEVO_SKILL]);
        if (!isnan(row->low[CEVO_SKILL]))
            SAY("  %.2f to %.2f", row->low[CEVO_SKILL], row->high[CEVO_SKILL]);
        SAY("\n");
        skill += s[CEVO_SKILL];
        size_skill += row->size_scores[CEVO_SKILL];
        scored++;
    }
    if (scored > 0)
        SAY("  mean skill %.3f; size alone gives %.3f, guessing 0 and perfection 1\n",
            skill / scored, size_skill / scored);
}

static void say_pairs(GString *text, const char *event, const double sums[4], double count)
{
    SAY("  %-9s %9.3f %8.3f %6.3f %8.3f\n", event, sums[0] / count, sums[1] / count,
        sums[2] / count, sums[3] / count);
}

/* One method under the paper protocol, whose control's rows follow its own. */
static void say_beside_control(GString *text, const cevo_score_row *rows, int count)
{
    SAY("\nNot a forecast's scores: %s, %s, beside a control with the labels shuffled\n",
        rows->method, rows->protocol);
    SAY("  %-9s %9s %8s %6s %8s\n", "event", "accuracy", "control", "F1", "control");
    double sums[4] = {0}, scored = 0;
    for (const cevo_score_row *row = rows; row < rows + count; row++) {
        if (*row->note) {
            SAY("  %-9s %s\n", row->event, row->note);
            continue;
        }
        const double *s = row->scores, *control = row[count].scores;
        double values[] = {s[CEVO_ACCURACY], control[CEVO_ACCURACY], s[CEVO_F1], control[CEVO_F1]};
        say_pairs(text, row->event, values, 1);
        for (int i = 0; i < 4; i++) sums[i] += values[i];
        scored++;
    }
    if (scored > 0) say_pairs(text, "mean", sums, scored);
}

/* Protocol by protocol, so that what holds forward in time comes first. */
static void say_all_scores(GString *text, const GArray *scores, int targets)
{
    const cevo_score_row *all = CEVO_ITEMS(cevo_score_row, scores);
    for (size_t p = 0; p < cevo_protocol_table.count; p++) {
        const cevo_protocol *protocol = cevo_catalogue_row(&cevo_protocol_table, p);
        for (const cevo_score_row *rows = all; rows < all + scores->len; rows += targets)
            if (g_str_equal(rows->protocol, protocol->name) && !protocol->scrambles_labels)
                (protocol->balances_first ? say_beside_control : say_scores)(text, rows, targets);
    }
}

/* A name must not move the cursor or recolour a terminal. */
static void say_name(GString *text, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    const char *at = valid;
    for (int shown = 0; *at && shown < LEADERS_SHOWN; shown++, at = g_utf8_next_char(at))
        g_string_append_unichar(text,
                                g_unichar_iscntrl(g_utf8_get_char(at)) ? '?' : g_utf8_get_char(at));
    SAY("%s\n", *at ? "..." : "");
}

static void say_community(GString *text, const cevo_forecast_row *row)
{
    const float *p = row->probability;
    int first = 0, second = 1;
    for (int event = 1; event < CEVO_EVENTS; event++) {
        if (p[event] > p[first]) {
            second = first;
            first = event;
        } else if (p[event] > p[second]) {
            second = event;
        }
    }
    SAY("  %9d %7d", row->community, row->size);
    for (int i = 0; i < 2; i++) {
        const char *event = cevo_event_name(i ? second : first);
        SAY("  %-8s %3.0f%%%c", event, 100 * p[i ? second : first],
            strstr(row->base_rate_only, event) ? '*' : ' ');
    }
    SAY("  ");
    say_name(text, row->leaders);
}

/* One method's. */
static void say_forecast(GString *text, const cevo_reader *reader, const cevo_forecast_row *rows,
                         int count)
{
    g_autofree cevo_snapshot_row *last = cevo_read_table(
        reader, &cevo_snapshot_schema, (cevo_range){rows->snapshot, rows->snapshot + 1});
    g_autofree char *end = cevo_time_format(last->end, cevo_read_number(reader, "ticks_a_second"));
    int shown = MIN(count, COMMUNITIES_SHOWN);
    SAY("\nForecast: %s, after %s; the largest %d of %d communities\n", rows->method, end, shown,
        count);
    SAY("  %9s %7s  %-14s  %-14s  %s\n", "community", "members", "likeliest", "next",
        "leading members");
    for (int c = 0; c < shown; c++) say_community(text, &rows[c]);
    if (*rows->base_rate_only)
        SAY("  * only the base rate, for want of cases: %s\n", rows->base_rate_only);
}

static void say_times(GString *text, const GArray *times)
{
    SAY("\nSeconds over ranks\n  %-18s %9s %9s %9s\n", "stage", "min", "mean", "max");
    for (guint i = 0; i < times->len; i++) {
        const cevo_stage_time *time = CEVO_ITEMS(cevo_stage_time, times) + i;
        SAY("  %-18s %9.2f %9.2f %9.2f\n", time->stage, time->least, time->mean, time->most);
    }
}

char *cevo_summarise(const cevo_reader *reader, const cevo_history *history,
                     const cevo_results *results, const GArray *times)
{
    GString *text = g_string_new("");
    say_events(text, history);
    if (results->fits->len && !results->models->len)
        SAY("\nNo model: it takes %d communities with an event and %d without, and %d of each in "
            "the\n"
            "latest snapshots. A shorter --step or --window gives more snapshots to learn from.\n",
            CEVO_LEAST_CASES, CEVO_LEAST_CASES, CEVO_LEAST_TEST_CASES);
    say_all_scores(text, results->scores, history->targets);

    int latest = (int)(history->count - history->starts[history->snapshots - 1]);
    if (latest == 0) SAY("\nNo forecast: the last snapshot has no communities.\n");
    for (guint i = 0; i < results->forecast->len; i += latest) {
        const cevo_forecast_row *rows = CEVO_ITEMS(cevo_forecast_row, results->forecast) + i;
        if (!isnan(rows->probability[0])) say_forecast(text, reader, rows, latest);
    }
    say_times(text, times);
    return g_string_free(text, FALSE);
}
