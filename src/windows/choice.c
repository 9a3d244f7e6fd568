#include "windows/choice.h"

#include "base/log.h"
#include "kernels/sort.h"

enum { ENOUGH_STEPS = 16, FEWEST_STEPS = 6, ROWS_A_STEP = 200, MOST_SINGLE_TICKS = 64 };
enum { SAMPLED_PAIRS = 8, SAMPLED_NODES = 1 << 15, MOST_STEPS_A_WINDOW = 3 };
#define ENOUGH_CARRIED 0.5

/* Rising. Each is a whole number of ticks. */
static GArray *round_steps(const cevo_stream *stream, const cevo_coverage *coverage)
{
    static const int seconds[] = {1,   2,    5,    10,   20,   30,    60,    120,  300,
                                  600, 1200, 1800, 3600, 7200, 10800, 21600, 43200};
    static const int days[] = {1, 2, 3, 7, 14, 30, 60, 90, 180, 365, 730, 1825, 3650};
    static const int months[] = {1, 2, 3, 6, 12, 24, 60, 120, 240, 600}, decimal[] = {1, 2, 5};
    GArray *steps = CEVO_LIST(cevo_span);
    cevo_span tick = coverage->tick;
    double second = stream->ticks_a_second, whole = coverage->end - coverage->start;
    if (tick.months || tick.length) g_array_append_val(steps, tick);
    for (size_t i = 0; tick.months && i < G_N_ELEMENTS(months); i++)
        if (months[i] > tick.months && months[i] % tick.months == 0)
            g_array_append_vals(steps, &(cevo_span){months[i]}, 1);
    if (tick.months) return steps;

    guint ticks_only = steps->len;
    size_t clock_steps = G_N_ELEMENTS(seconds), all_steps = clock_steps + G_N_ELEMENTS(days);
    for (size_t i = 0; whole > ENOUGH_STEPS * second && second && i < all_steps; i++) {
        double length = second * (i < clock_steps ? seconds[i] : days[i - clock_steps] * CEVO_DAY);
        if (length > tick.length && (tick.length < second || fmod(length, tick.length) == 0))
            g_array_append_vals(steps, &(cevo_span){0, length}, 1);
    }
    if (steps->len > ticks_only) return steps;

    double base = tick.length ? tick.length : pow(10, floor(log10(whole)) - 3);
    for (int i = (int)ticks_only; i < 100; i++) {
        int decades = i / 3;
        double length = base * (decimal[i % 3] * pow(10, decades));
        g_array_append_vals(steps, &(cevo_span){0, length}, 1);
    }
    return steps;
}

static bool has_few_ticks(const cevo_stream *stream, const cevo_coverage *coverage)
{
    return stream->snapshot_files ||
           coverage->end - coverage->start <=
               MOST_SINGLE_TICKS * cevo_span_length(stream, coverage->tick);
}

cevo_span cevo_step_choose(const cevo_stream *stream, const cevo_coverage *coverage, int longer)
{
    g_autoptr(GArray) list = round_steps(stream, coverage);
    const cevo_span *steps = CEVO_ITEMS(cevo_span, list);
    double whole = coverage->end - coverage->start;
    int64_t wanted = CLAMP(coverage->rows / ROWS_A_STEP, FEWEST_STEPS, ENOUGH_STEPS);
    bool stepped = has_few_ticks(stream, coverage);
    int chosen = 0, last = (int)list->len - 1;
    while (!stepped && chosen < last &&
           cevo_span_length(stream, steps[chosen + 1]) * wanted <= whole)
        chosen++;
    return steps[CLAMP(chosen + longer, 0, last)];
}

static void sort_distinct(GArray *list)
{
    cevo_node *nodes = CEVO_ITEMS(cevo_node, list);
    cevo_sort_by_key(nodes, list->len, sizeof *nodes);
    guint count = 0;
    for (guint i = 0; i < list->len; i++)
        if (!count || nodes[i] != nodes[count - 1]) nodes[count++] = nodes[i];
    g_array_set_size(list, count);
}

/* The nodes up to `highest` that have an edge in the window, ascending. */
static GArray *nodes_in(cevo_team world, const cevo_stream *stream, cevo_window window,
                        double slack, cevo_node highest)
{
    g_autoptr(GArray) mine = CEVO_LIST(cevo_node);
    g_autofree cevo_node *recent = CEVO_NEW(cevo_node, SAMPLED_NODES); /* spares most repeats */
    cevo_range range = cevo_stream_between(stream, window.start - slack, window.end - slack);
    for (int64_t i = range.first; i < range.end; i++) {
        cevo_node ends[] = {stream->contacts[i].source, stream->contacts[i].target};
        for (int end = 0; end < 2 && ends[0] != ends[1]; end++) {
            if (ends[end] > highest || recent[ends[end] % SAMPLED_NODES] == ends[end]) continue;
            recent[ends[end] % SAMPLED_NODES] = ends[end];
            g_array_append_val(mine, ends[end]);
        }
    }
    sort_distinct(mine);
    GArray *all = cevo_team_gather(world, mine);
    sort_distinct(all);
    return all;
}

cevo_turnover cevo_windows_turnover(cevo_team world, const cevo_stream *stream,
                                    const cevo_windows *windows, cevo_span step)
{
    uint64_t thinning = stream->names.total / SAMPLED_NODES + 1;
    double slack = cevo_rounding_slack(stream, step), nodes = 0, carried = 0;
    int pairs = MAX(windows->count - 1, 1), sampled = MIN(pairs, SAMPLED_PAIRS);
    for (int i = 0; i < sampled; i++) {
        int k = (2 * i + 1) * pairs / (2 * sampled);
        g_autoptr(GArray) now =
            nodes_in(world, stream, windows->at[k], slack, UINT64_MAX / thinning);
        nodes += now->len;
        if (windows->count == 1) break;
        g_autoptr(GArray) next =
            nodes_in(world, stream, windows->at[k + 1], slack, UINT64_MAX / thinning);
        carried += now->len + next->len;
        sort_distinct(g_array_append_vals(now, next->data, next->len));
        carried -= now->len;
    }
    return (cevo_turnover){nodes * thinning / sampled, nodes ? carried / nodes : 0};
}

/* The fewest steps to a window that carry enough of the nodes over. */
static cevo_cut choose_cut(cevo_team world, const cevo_stream *stream,
                           const cevo_coverage *coverage, cevo_span step)
{
    cevo_cut chosen = {step, step};
    /* Data that come in a few steps, months or years are already snapshots. */
    if (has_few_ticks(stream, coverage) && (!stream->ticks_a_second || coverage->tick.months))
        return chosen;
    for (int steps = 1; steps <= MOST_STEPS_A_WINDOW; steps++) {
        cevo_cut cut = {cevo_span_times(step, steps), step};
        g_auto(cevo_windows) windows = {0};
        cevo_error unsuitable = {0};
        if (cevo_windows_lay(world, stream, coverage, cut, &windows, &unsuitable) ||
            windows.count < FEWEST_STEPS)
            break;
        chosen = cut;
        if (cevo_windows_turnover(world, stream, &windows, step).carried >= ENOUGH_CARRIED) break;
    }
    return chosen;
}

static const char *span_setting(const cevo_stream *stream, cevo_span span)
{
    g_autofree char *text = cevo_span_format(stream, span);
    return g_intern_string(text);
}

int cevo_cut_settle(cevo_team world, const cevo_stream *stream, const cevo_coverage *coverage,
                    cevo_settings *settings, cevo_cut *cut, cevo_error *err)
{
    if (settings->window && cevo_span_parse(stream, "window", settings->window, &cut->window, err))
        return err->code;
    if (!settings->step) settings->step = settings->window;
    if (!settings->step)
        settings->step = span_setting(stream, cevo_step_choose(stream, coverage, 0));
    if (cevo_span_parse(stream, "step", settings->step, &cut->step, err) || settings->window)
        return err->code;
    settings->window = span_setting(stream, choose_cut(world, stream, coverage, cut->step).window);
    cevo_log("chose --window %s --step %s; 'cevo inspect' compares others", settings->window,
             settings->step);
    return cevo_span_parse(stream, "window", settings->window, &cut->window, err);
}
