/* GED on hand-worked cases. A snapshot is written as "abc cde": two communities, a letter a member,
 * with uniform importance, so that an inclusion is the square of the shared part. */
#include "support/test.h"

#include "track/tracker.h"

enum { MOST = 8 };

/* What the tracker settled, by snapshot and community. */
typedef struct {
    cevo_lineage of[MOST][MOST];
    cevo_link first_link;
    int links;
} story;

static void read_snapshot(const char *text, cevo_snapshot *snapshot)
{
    size_t length = strlen(text);
    cevo_groups *groups = &snapshot->communities;
    *groups = (cevo_groups){0, CEVO_NEW(int64_t, length + 1), CEVO_NEW(cevo_slot, length)};
    snapshot->importance = CEVO_NEW(double, length);
    snapshot->nodes = some_nodes(snapshot->graph.n = 128, 1);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int64_t m = 0;
    for (char **word = words; *word; word++) {
        for (const char *letter = *word; *letter; letter++, m++) {
            groups->members[m] = (unsigned char)*letter;
            snapshot->importance[m] = 1.0 / (double)strlen(*word);
        }
        groups->offsets[++groups->count] = m;
    }
}

/* One snapshot a batch, on the whole team, so that every link crosses a batch's edge. */
static story tell(const cevo_settings *settings, const char *const *snapshots)
{
    story told = {0};
    cevo_windows windows = {.count = (int32_t)g_strv_length((char **)snapshots)};
    cevo_crew crews[MOST];
    g_auto(cevo_tracker) tracker = {settings};
    for (int32_t t = 0; t < windows.count; t++) {
        g_auto(cevo_snapshot) snapshot = {.index = t, .team = world};
        read_snapshot(snapshots[t], &snapshot);
        crews[t] = (cevo_crew){0, world.size};
        cevo_batch batch = {world,          .windows = &windows, .first = t,       .end = t + 1,
                            .crews = crews, .count = 1,          .mine = &snapshot};
        cevo_track(&tracker, &batch);
        for (guint i = 0; i < tracker.settled; i++) {
            cevo_lineage settled = CEVO_ITEMS(cevo_lineage, tracker.lineages)[i];
            told.of[settled.snapshot][settled.community] = settled;
        }
        if (!told.links && tracker.links->len)
            told.first_link = *CEVO_ITEMS(cevo_link, tracker.links);
        told.links += (int)tracker.links->len;
    }
    return told;
}

#define TELL(...) tell(&settings, (const char *const[]){__VA_ARGS__, NULL})
#define IS(event) (1 << CEVO_##event)

TEST(each_event_has_its_case)
{
    cevo_settings settings = cevo_settings_default();
    assert_int_equal(TELL("abcd", "abcd").of[0][0].events, IS(CONTINUE));
    assert_int_equal(TELL("abcd", "abcx").of[0][0].events, IS(CONTINUE)); /* 9/16 both ways */
    assert_int_equal(TELL("abcd", "abcde").of[0][0].events, IS(GROW));
    assert_int_equal(TELL("abcde", "abcd").of[0][0].events, IS(SHRINK));
    assert_int_equal(TELL("abc", "abcdefgh").of[0][0].events, IS(GROW)); /* one-sided, alone */
    assert_int_equal(TELL("abcdefgh", "abc").of[0][0].events, IS(SHRINK));
    assert_int_equal(TELL("abcdef", "abc def").of[0][0].events, IS(SPLIT));

    story merged = TELL("abc defg", "abcdefg");
    assert_int_equal(merged.of[0][0].events, IS(MERGE));
    assert_int_equal(merged.of[0][1].events, IS(MERGE));
    assert_int_equal(merged.of[1][0].parent, 1);
    assert_int_equal(merged.of[1][0].track, merged.of[0][1].track);
    assert_near(merged.first_link.forward, 1, 0);
    assert_near(merged.first_link.backward, 9.0 / 49, 1e-15);

    story replaced = TELL("abcd", "abxy"); /* 1/4 both ways */
    assert_int_equal(replaced.of[0][0].events, IS(DISSOLVE));
    assert_int_equal(replaced.of[1][0].arrival, IS(FORM));
    assert_int_equal(replaced.of[1][0].parent, -1);
    assert_int_equal(replaced.of[1][0].events, 0);
}

TEST(a_lopsided_split_also_shrinks_and_the_larger_part_keeps_the_track)
{
    cevo_settings settings = cevo_settings_default();
    story told = TELL("abcdefghijkl", "jkl abcdefghi");
    assert_int_equal(told.of[0][0].events, IS(SHRINK) | IS(SPLIT));
    assert_int_equal(told.of[1][0].arrival, IS(SPLIT));
    assert_int_equal(told.of[1][1].arrival, IS(SHRINK));
    assert_int_equal(told.of[1][0].parent, 0);
    assert_int_equal(told.of[1][0].track, 1);
    assert_int_equal(told.of[1][1].track, 0);
}

TEST(overlapping_communities_link_separately)
{
    cevo_settings settings = cevo_settings_default();
    story told = TELL("abcde defgh", "abcdex defg");
    assert_int_equal(told.of[0][0].events, IS(GROW));
    assert_int_equal(told.of[0][1].events, IS(SHRINK));
    assert_int_equal(told.links, 2);

    story nested = TELL("abcdefgh abc abcd", "abcdefgh abc abcd");
    for (int c = 0; c < 3; c++) assert_int_equal(nested.of[0][c].events, IS(CONTINUE));
    assert_int_equal(nested.links, 3);
}

TEST(an_empty_snapshot_dissolves_everything_unless_a_gap_is_allowed)
{
    cevo_settings settings = cevo_settings_default();
    story plain = TELL("abcd", "", "abcde");
    assert_int_equal(plain.of[0][0].events, IS(DISSOLVE));
    assert_int_equal(plain.of[2][0].arrival, IS(FORM));

    settings.gap = 1;
    story slept = TELL("abcd wxyz", "pqr", "abcde", "wxyz");
    assert_int_equal(slept.of[0][0].events, IS(GROW));
    assert_int_equal(slept.of[2][0].parent_snapshot, 0);
    assert_int_equal(slept.of[2][0].track, slept.of[0][0].track);
    assert_int_equal(slept.of[0][1].events, IS(DISSOLVE)); /* slept too long */
    assert_int_equal(slept.of[1][0].events, IS(DISSOLVE));
    assert_int_equal(slept.of[2][0].events, 0); /* may yet wake */
}

TEST(tolerance_and_the_original_rule_for_dissolving)
{
    cevo_settings settings = cevo_settings_default();
    settings.continue_tolerance = 0.2;
    settings.dissolve_below = 0.1;
    assert_int_equal(TELL("abcde", "abcdef").of[0][0].events, IS(CONTINUE));
    assert_int_equal(TELL("abcde", "abcdefg").of[0][0].events, IS(GROW));
    assert_int_equal(TELL("abcd", "abxy").of[0][0].events, 0);
    assert_int_equal(TELL("abcd", "axyz").of[0][0].events, IS(DISSOLVE)); /* 1/16 */
}

TEST(the_jaccard_tracker_has_its_own_links_events_and_parents)
{
    cevo_settings settings = cevo_settings_default();
    settings.tracker = "jaccard";
    assert_int_equal(TELL("abcd", "abxy").of[0][0].events, IS(CONTINUE));       /* 2/6 */
    assert_int_equal(TELL("abc", "abcdefghij").of[0][0].events, IS(GROW));      /* 3/10 */
    assert_int_equal(TELL("abc", "abcdefghijk").of[0][0].events, IS(DISSOLVE)); /* 3/11 */
    assert_int_equal(TELL("abcdefgh", "abc").of[0][0].events, IS(SHRINK));
    assert_int_equal(TELL("abcdefghijkl", "abcdefgh ijkl").of[0][0].events, IS(SPLIT));
    assert_int_equal(TELL("abcdefghi hijk", "abcdefghijk").of[0][0].events, IS(MERGE));
    /* 4/10 against 6/12, where GED's sums are 1.16 and 0.92. */
    assert_int_equal(TELL("abcd efghijxy", "abcdefghij").of[1][0].parent, 1);
    settings.jaccard = 0.5;
    assert_int_equal(TELL("abcd", "abxy").of[0][0].events, IS(DISSOLVE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_event_has_its_case),
        cmocka_unit_test(a_lopsided_split_also_shrinks_and_the_larger_part_keeps_the_track),
        cmocka_unit_test(overlapping_communities_link_separately),
        cmocka_unit_test(an_empty_snapshot_dissolves_everything_unless_a_gap_is_allowed),
        cmocka_unit_test(tolerance_and_the_original_rule_for_dissolving),
        cmocka_unit_test(the_jaccard_tracker_has_its_own_links_events_and_parents),
    };
    return run_on_all_ranks(tests);
}
