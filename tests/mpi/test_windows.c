#include "support/test.h"

#include "support/input.h"
#include "windows/windows.h"

#define DAY 86400.0
#define JAN_1 1577836800.0 /* 2020 */

typedef struct {
    cevo_settings settings;
    cevo_stream stream;
    cevo_windows windows;
    cevo_error err;
} plan;

static void plan_clear(plan *made)
{
    cevo_stream_clear(&made->stream);
    cevo_windows_clear(&made->windows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plan, plan_clear)

/* `count` rows a `gap` apart, with times rounded to six places, and then the rows in `more`. */
static plan plan_for(double first, double gap, int count, const char *more, const char *deck)
{
    g_autoptr(GString) text = g_string_new("from to time\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "a%d b%d %.6f\n", i % 7, i % 5, first + i * gap);
    plan made = {settings_from(deck)};
    read_text(g_string_append(text, more)->str, &made.settings, &made.stream, &made.err);
    assert_string_equal(made.err.text, "");
    cevo_windows_plan(world, &made.stream, &made.settings, &made.windows, &made.err);
    for (int k = 0; k < made.windows.count; k++) {
        cevo_window window = made.windows.at[k];
        cevo_range rows = cevo_stream_between(&made.stream, window.start, window.end);
        assert_int_equal(cevo_team_sum(world, rows.end - rows.first), window.rows);
    }
    return made;
}

static void assert_windows(const plan *made, int count, double start, double end)
{
    assert_string_equal(made->err.text, "");
    assert_int_equal(made->windows.count, count);
    assert_near(made->windows.at[0].start, start, 0);
    assert_near(made->windows.at[count - 1].end, end, 0);
}

TEST(the_last_window_ends_a_tick_after_the_last_row)
{
    g_auto(plan) made = plan_for(JAN_1, DAY, 100, "", "window=30d;step=2w");
    assert_windows(&made, 6, JAN_1, JAN_1 + 100 * DAY);
    assert_near(made.windows.next_start, JAN_1 + 84 * DAY, 0);
    g_auto(plan) milliseconds = plan_for(JAN_1 * 1e3, DAY * 1e3, 100, "", "window=30d");
    assert_windows(&milliseconds, 3, (JAN_1 + 10 * DAY) * 1e3, (JAN_1 + 100 * DAY) * 1e3);
}

TEST(a_window_must_be_99_percent_covered)
{
    g_auto(plan) enough = plan_for(0, 1, 299, "", "window=100;start=0");
    assert_windows(&enough, 3, 0, 300);
    g_auto(plan) short_of = plan_for(0, 1, 298, "", "window=100;start=0");
    assert_windows(&short_of, 2, 0, 200);
    g_auto(plan) declared = plan_for(0, 1, 250, "", "window=100;start=0;end=400");
    assert_windows(&declared, 4, 0, 400);
}

TEST(calendar_units_begin_on_calendar_boundaries)
{
    g_auto(plan) quarters = plan_for(JAN_1 + 20 * DAY, DAY, 400, "", "window=3mo");
    assert_windows(&quarters, 3, JAN_1 + 91 * DAY, JAN_1 + 366 * DAY);
    g_auto(plan) months =
        plan_for(0, 0, 0, "a b 2020-01-31\na b 2020-02-29\na b 2020-03-31\n", NULL);
    assert_windows(&months, 3, JAN_1, JAN_1 + 91 * DAY);
    assert_string_equal(months.settings.window, "1mo");
    g_auto(plan) years = plan_for(1990, 1, 20, "", "window=5y");
    assert_windows(&years, 4, 1990, 2010);
}

TEST(rounded_steps_land_one_to_a_window)
{
    static const char *const decks[] = {NULL, "window=0.038462", "window=0.038462;start=0"};
    for (size_t i = 0; i < G_N_ELEMENTS(decks); i++) {
        g_auto(plan) made = plan_for(0, 1.0 / 26, 25, "", decks[i]);
        assert_int_equal(made.windows.count, 25);
        for (int k = 0; k < 25; k++) assert_int_equal(made.windows.at[k].rows, 1);
    }
    g_auto(plan) tenths = plan_for(0, 0.1, 30, "", "window=0.3;step=0.1;start=0");
    assert_int_equal(tenths.windows.count, 28);
    for (int k = 0; k < 28; k++) assert_int_equal(tenths.windows.at[k].rows, 3);
}

TEST(local_midnights_land_one_to_a_day)
{
    g_auto(plan) made =
        plan_for(0, 0, 0,
                 "a b 2020-03-27T00:00+01\na b 2020-03-28T00:00+01\na b 2020-03-29T00:00+01\n"
                 "a b 2020-03-30T00:00+02\na b 2020-03-31T00:00+02\na b 2020-04-01T00:00+02\n",
                 "window=1d");
    assert_int_equal(made.windows.count, 6);
    for (int k = 0; k < 6; k++) assert_int_equal(made.windows.at[k].rows, 1);
}

TEST(stray_times_are_left_out_unless_declared)
{
    const char *strays = "a b 0\na b 2000000000\n";
    g_auto(plan) made = plan_for(JAN_1, DAY, 400, strays, "window=100d");
    assert_windows(&made, 4, JAN_1, JAN_1 + 400 * DAY);
    g_auto(plan) near = plan_for(0, 1, 400, "a b 489\n", "window=10");
    assert_windows(&near, 49, 0, 490);
    g_auto(plan) declared = plan_for(JAN_1, DAY, 400, strays, "window=1y;end=2034");
    assert_int_equal(declared.windows.rows, 401);
}

TEST(later_rows_do_not_change_fixed_windows)
{
    const char *deck = "window=0.076923;step=0.038462;start=0";
    g_auto(plan) early = plan_for(0, 1.0 / 26, 10, "", deck);
    g_auto(plan) all = plan_for(0, 1.0 / 26, 10, "a b 0.4\na b 0.4123\na b 0.77\n", deck);
    assert_true(all.windows.count > early.windows.count);
    assert_memory_equal(all.windows.at, early.windows.at,
                        early.windows.count * sizeof(cevo_window));
}

TEST(a_chosen_window_is_useful_and_can_be_repeated)
{
    uint64_t key = 3;
    for (int i = 0; i < 24; i++) {
        double first = i % 2 ? JAN_1 : 0, gap = pow(10, 7 * cevo_uniform(&key) - 2);
        g_auto(plan) chosen = plan_for(first, gap, 3300, "", NULL);
        assert_in_range(chosen.windows.count, 14, 48);
        g_autofree char *deck =
            g_strdup_printf("window=%s;step=%s", chosen.settings.window, chosen.settings.step);
        g_auto(plan) again = plan_for(first, gap, 3300, "", deck);
        assert_int_equal(again.windows.count, chosen.windows.count);
        assert_memory_equal(again.windows.at, chosen.windows.at,
                            again.windows.count * sizeof(cevo_window));
    }
}

TEST(unsuitable_windows_are_refused)
{
    static const char *const refusals[][2] = {{"window=1s", "more snapshots than the limit"},
                                              {"window=20y", "does not fill a window of 20y"},
                                              {"window=3m", "use a span such as"},
                                              {"window=0", "use a span such as"},
                                              {"window=1.5mo", "whole months"},
                                              {"start=2040-01-01", "no row from --start"},
                                              {"start=01/02/2020", "use a date such as"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_auto(plan) made = plan_for(JAN_1, 10 * DAY, 366, "", refusals[i][0]);
        assert_contains(made.err.text, refusals[i][1], refusals[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_window_ends_a_tick_after_the_last_row),
        cmocka_unit_test(a_window_must_be_99_percent_covered),
        cmocka_unit_test(calendar_units_begin_on_calendar_boundaries),
        cmocka_unit_test(rounded_steps_land_one_to_a_window),
        cmocka_unit_test(local_midnights_land_one_to_a_day),
        cmocka_unit_test(stray_times_are_left_out_unless_declared),
        cmocka_unit_test(later_rows_do_not_change_fixed_windows),
        cmocka_unit_test(a_chosen_window_is_useful_and_can_be_repeated),
        cmocka_unit_test(unsuitable_windows_are_refused),
    };
    return run_on_all_ranks(tests);
}
