#include "windows/coverage.h"

#include "windows/windows.h"

enum { MOST_GRID_POINTS = 1 << 13, LEAST_GRID_POINTS = 4 };
#define GRID_TOLERANCE 0.05 /* of a tick; summer time moves midnight by 0.042 */

/* The first and last of some times. The first is the greater if there are none. */
typedef struct {
    double first, last;
} extent;

static double just_after(double time)
{
    return nextafter(time, INFINITY);
}

int64_t cevo_rows_between(cevo_team world, const cevo_stream *stream, double start, double end)
{
    cevo_range range = cevo_stream_between(stream, start, end);
    return cevo_team_sum(world, range.end - range.first);
}

static extent extent_between(cevo_team world, const cevo_stream *stream, double start, double end)
{
    cevo_range range = cevo_stream_between(stream, start, end);
    double least[2] = {INFINITY, INFINITY};
    if (range.first < range.end) {
        least[0] = stream->contacts[range.first].time;
        least[1] = -stream->contacts[range.end - 1].time;
    }
    cevo_team_reduce(world, least, 2, MPI_DOUBLE, MPI_MIN);
    return (extent){least[0], -least[1]};
}

/* The time with `earlier` rows before it in `all`, by bisection. */
static double quantile(cevo_team world, const cevo_stream *stream, extent all, int64_t earlier)
{
    extent left = all;
    while (left.first < left.last) {
        double middle = fmax(left.first / 2 + left.last / 2, just_after(left.first));
        if (cevo_rows_between(world, stream, all.first, middle) > earlier)
            left = extent_between(world, stream, left.first, middle);
        else
            left = extent_between(world, stream, middle, just_after(left.last));
    }
    return left.first;
}

uint64_t cevo_common_divisor(uint64_t a, uint64_t b)
{
    return b ? cevo_common_divisor(b, a % b) : a;
}

/* The longest whole step on which all times lie, or 0 if some are fractions. */
static double whole_tick(cevo_team world, const cevo_stream *stream, extent times)
{
    cevo_range range = cevo_stream_between(stream, times.first, just_after(times.last));
    g_autofree uint64_t *divisors = CEVO_NEW(uint64_t, world.size + 1);
    uint64_t *mine = &divisors[world.rank], *fractions = &divisors[world.size];
    for (int64_t i = range.first; i < range.end && !*fractions; i++) {
        double offset = stream->contacts[i].time - times.first;
        *fractions = offset > 1e18 || offset != (double)(int64_t)offset;
        if (!*fractions && *mine != 1) *mine = cevo_common_divisor((uint64_t)offset, *mine);
    }
    cevo_team_merge(world, divisors, (world.size + 1) * sizeof *divisors);
    for (int rank = 0; rank < world.size; rank++)
        *mine = cevo_common_divisor(divisors[rank], *mine);
    return *fractions ? 0 : (double)*mine;
}

static int compare_times(const void *a, const void *b)
{
    return CEVO_ORDER(*(const double *)a, *(const double *)b);
}

/* Ascending; none if there are too many to be steps. */
static GArray *distinct_times(cevo_team world, const cevo_stream *stream, extent times)
{
    g_autoptr(GArray) mine = CEVO_LIST(double);
    for (double from = times.first; mine->len <= MOST_GRID_POINTS;) {
        cevo_range left = cevo_stream_between(stream, from, just_after(times.last));
        if (left.first == left.end) break;
        g_array_append_val(mine, stream->contacts[left.first].time);
        from = just_after(stream->contacts[left.first].time);
    }
    if (cevo_team_sum(world, mine->len > MOST_GRID_POINTS)) return CEVO_LIST(double);
    GArray *all = cevo_team_gather(world, mine);
    g_array_sort(all, compare_times);
    double *at = CEVO_ITEMS(double, all);
    guint count = 0;
    for (guint i = 0; i < all->len; i++)
        if (!count || at[i] != at[count - 1]) at[count++] = at[i];
    return g_array_set_size(all, count > MOST_GRID_POINTS ? 0 : count);
}

/* Monthly and yearly data: a month has one time, on the same day as the others or on its last. */
static bool fit_months(const cevo_stream *stream, const double *at, guint count,
                       cevo_coverage *coverage)
{
    if (!stream->ticks_a_second || count < 2) return false;
    double day = CEVO_DAY * stream->ticks_a_second;
    int first = cevo_month_of(stream, at[0]), last = first - 1, months = 0;
    bool same_day = true, last_day = true;
    for (guint i = 0; i < count; i++) {
        int month = cevo_month_of(stream, at[i]);
        same_day &=
            at[i] - cevo_month_start(stream, month) == at[0] - cevo_month_start(stream, first);
        last_day &= cevo_month_start(stream, month + 1) - at[i] <= day;
        if (month == last || !(same_day || last_day)) return false;
        months = (int)cevo_common_divisor(months, (last = month) - first);
    }
    int early = first % (int)cevo_common_divisor(months, 12); /* into its quarter or year */
    coverage->tick = (cevo_span){.months = months};
    coverage->start = cevo_month_start(stream, first - early);
    coverage->end = cevo_month_start(stream, last - early + months);
    return true;
}

/* Nearly regular times. The grid is laid so that no time comes before its own point by more than
 * rounding, which snaps each time into the right window without changing it. */
static bool fit_grid(const cevo_stream *stream, const double *at, guint count, double whole,
                     cevo_coverage *coverage)
{
    if (count < 2 || (whole && count < LEAST_GRID_POINTS)) return false;
    double gap = INFINITY, steps = 0, hour = 3600 * stream->ticks_a_second;
    for (guint i = 1; i < count; i++) gap = fmin(gap, at[i] - at[i - 1]);
    if (gap < 20 * whole) return false;
    for (guint i = 1; i < count; i++) steps += round((at[i] - at[i - 1]) / gap);
    double tick = (at[count - 1] - at[0]) / steps, early = 0;
    if (hour && tick > hour / 2 && fabs(remainder(tick, hour)) < tick / 100)
        tick = hour * round(tick / hour);
    char digits[G_ASCII_DTOSTR_BUF_SIZE]; /* so that a user can type it */
    tick = whole ? round(tick)
                 : g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.7g", tick), NULL);
    for (guint i = 0; i < count; i++) {
        double off = remainder(at[i] - at[0], tick);
        if (fabs(off) > GRID_TOLERANCE * tick) return false;
        early = fmin(early, off);
    }
    coverage->tick = (cevo_span){.length = tick};
    coverage->start = at[0] + (-early > cevo_rounding_slack(stream, coverage->tick) ? early : 0);
    coverage->end = coverage->start + (steps + 1) * tick;
    return true;
}

static cevo_coverage cover(cevo_team world, const cevo_stream *stream, extent times)
{
    cevo_coverage coverage = {0};
    g_autoptr(GArray) distinct = distinct_times(world, stream, times);
    const double *at = CEVO_ITEMS(double, distinct);
    double whole = times.first == times.last ? 1 : whole_tick(world, stream, times);
    if (fit_months(stream, at, distinct->len, &coverage) ||
        fit_grid(stream, at, distinct->len, whole, &coverage))
        return coverage;
    /* Without a tick, a whole second keeps the windows' bounds readable. */
    double second = stream->ticks_a_second, end = times.last + whole;
    if (!whole && second && times.last - times.first > 1000 * second)
        end = (floor(times.last / second) + 1) * second;
    return (cevo_coverage){times.first, fmax(end, just_after(times.last)), .tick = {0, whole}};
}

static extent without_strays(cevo_team world, const cevo_stream *stream, extent all)
{
    int64_t rows = cevo_rows_between(world, stream, all.first, just_after(all.last));
    extent kept = {quantile(world, stream, all, rows / 100),
                   quantile(world, stream, all, rows - 1 - rows / 100)};
    if (kept.first == kept.last) return all;
    double tick = cevo_span_length(stream, cover(world, stream, kept).tick);
    double reach = fmax((kept.last - kept.first) / 4, 1.5 * tick);
    for (;;) {
        extent wider = extent_between(world, stream, fmax(kept.first - reach, all.first),
                                      just_after(fmin(kept.last + reach, all.last)));
        if (wider.first == kept.first && wider.last == kept.last) return kept;
        kept = wider;
    }
}

static int refuse_bounds(cevo_team world, const cevo_stream *stream, cevo_error *err)
{
    extent all = extent_between(world, stream, -INFINITY, INFINITY);
    g_autofree char *first = cevo_time_format(all.first, stream->ticks_a_second);
    g_autofree char *last = cevo_time_format(all.last, stream->ticks_a_second);
    return cevo_fail(err, CEVO_BAD_INPUT,
                     "%s has no row from --start to --end; it runs from %s to %s", stream->source,
                     first, last);
}

int cevo_coverage_find(cevo_team world, const cevo_stream *stream, const cevo_settings *settings,
                       cevo_coverage *coverage, cevo_error *err)
{
    double start = -INFINITY, end = INFINITY;
    if (settings->start) cevo_moment_parse(stream, "start", settings->start, &start, err);
    if (settings->end) cevo_moment_parse(stream, "end", settings->end, &end, err);
    if (err->code) return err->code;
    extent all = extent_between(world, stream, start, end);
    if (all.first > all.last) return refuse_bounds(world, stream, err);
    if (stream->snapshot_files) {
        *coverage = (cevo_coverage){0, stream->snapshot_files, .tick = {0, 1}};
    } else {
        extent kept = without_strays(world, stream, all);
        *coverage = cover(world, stream, kept);
    }
    coverage->start_declared = settings->start;
    if (settings->start) coverage->start = start;
    if (settings->end) coverage->end = end;
    coverage->rows = cevo_rows_between(world, stream, coverage->start, coverage->end);
    coverage->strays = cevo_rows_between(world, stream, start, end) - coverage->rows;
    return CEVO_OK;
}
