#include "support/test.h"

#include "mpi/mail.h"
#include "mpi/stages.h"

TEST(mail_arrives_by_sender_and_in_order)
{
    /* Rank r sends r items to everyone, so rank 0 sends nothing. */
    cevo_mail mail = cevo_mail_open(world, sizeof(int));
    for (int to = 0; to < world.size; to++)
        for (int i = 0; i < world.rank; i++)
            cevo_mail_add(&mail, to, &(int){100 * world.rank + 10 * to + i}, 1);
    g_autofree int64_t *counts = CEVO_NEW(int64_t, world.size);
    g_autoptr(GArray) received = cevo_mail_deliver(&mail, counts);
    const int *item = CEVO_ITEMS(int, received);
    for (int from = 0; from < world.size; from++) {
        assert_int_equal(counts[from], from);
        for (int i = 0; i < from; i++) assert_int_equal(*item++, 100 * from + 10 * world.rank + i);
    }
    assert_int_equal(received->len, world.size * (world.size - 1) / 2);
}

TEST(everyone_gets_the_lowest_failing_ranks_error)
{
    for (int first = 0; first < world.size; first++) {
        cevo_error err = {0};
        if (world.rank >= first) cevo_fail(&err, CEVO_BAD_INPUT, "%d", world.rank);
        assert_int_equal(cevo_agree(world, &err), CEVO_BAD_INPUT);
        assert_int_equal(err.text[0], '0' + first);
    }
    assert_int_equal(cevo_agree(world, &(cevo_error){0}), CEVO_OK);
}

TEST(gathered_slices_make_the_whole)
{
    g_autoptr(GArray) mine = CEVO_LIST(int64_t);
    cevo_range slice = cevo_team_slice(world, 3);
    for (int64_t i = slice.first; i < slice.end; i++) g_array_append_val(mine, i);
    g_autoptr(GArray) all = cevo_team_gather(world, mine);
    const int64_t expected[] = {0, 1, 2};
    assert_int_equal(all->len, 3);
    assert_memory_equal(all->data, expected, sizeof expected);
}

TEST(a_scan_adds_the_earlier_ranks)
{
    int64_t values[] = {world.rank, INT64_C(1) << 32};
    cevo_team_scan(world, values, 2);
    assert_int_equal(values[0], world.rank * (world.rank + 1) / 2);
    assert_int_equal(values[1], (int64_t)(world.rank + 1) << 32);
}

TEST(the_critical_path_goes_through_each_rounds_slowest_rank)
{
    for (int slowest = 0; slowest < world.size; slowest++) {
        *cevo_stage_path() += world.rank == slowest ? 1000 : 0;
        cevo_team_wait(world);
    }
    assert_int_equal((int)(*cevo_stage_path() / 1000), world.size);
}

TEST(a_stage_counts_the_bytes_that_leave_the_rank)
{
    cevo_stage("posting");
    cevo_mail mail = cevo_mail_open(world, 5);
    for (int to = 0; to < world.size; to++) cevo_mail_add(&mail, to, "fifteen letters", 3);
    g_array_unref(cevo_mail_deliver(&mail, NULL));
    g_autoptr(GArray) uses = cevo_stage_uses(world);
    int64_t sent = 0;
    for (guint i = 0; i < uses->len; i++) {
        const cevo_stage_use *use = &CEVO_ITEMS(cevo_stage_use, uses)[i];
        if (g_str_equal(use->stage, "posting")) sent += use->sent;
    }
    assert_int_equal(sent, 15 * world.size * (world.size - 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mail_arrives_by_sender_and_in_order),
        cmocka_unit_test(everyone_gets_the_lowest_failing_ranks_error),
        cmocka_unit_test(gathered_slices_make_the_whole),
        cmocka_unit_test(a_scan_adds_the_earlier_ranks),
        cmocka_unit_test(the_critical_path_goes_through_each_rounds_slowest_rank),
        cmocka_unit_test(a_stage_counts_the_bytes_that_leave_the_rank),
    };
    return run_on_all_ranks(tests);
}
