#include "support/test.h"

#include "store/reader.h"
#include "store/tables.h"
#include "store/writer.h"

static cevo_output scratch_output(cevo_error *err)
{
    static char path[256];
    cevo_settings settings = cevo_settings_default();
    g_snprintf(path, sizeof path, "%s/cevo-never-published.h5", g_get_tmp_dir());
    cevo_output output = {0};
    assert_int_equal(cevo_output_reserve(world, path, &settings, &output, err), CEVO_OK);
    return output;
}

TEST(rows_are_stored_by_segment_and_then_by_rank)
{
    cevo_error err = {0};
    g_auto(cevo_output) output = scratch_output(&err);
    cevo_writer writer = cevo_writer_create(world, &output, &err);
    /* Rank r has r rows in segment 0, and one in segment 1. */
    cevo_feature_row rows[4] = {{0}};
    for (int i = 0; i <= world.rank; i++) rows[i] = (cevo_feature_row){i == world.rank, world.rank};
    cevo_write(&writer, &cevo_feature_schema, rows, 0);
    cevo_write_segments(&writer, &cevo_feature_schema, rows, (int64_t[]){world.rank, 1}, 2);
    assert_int_equal(cevo_writer_close(&writer), CEVO_OK);

    g_auto(cevo_reader) reader = cevo_reader_open(output.partial, "scratch", &err);
    cevo_range all = cevo_all_rows(&reader, "features");
    g_autofree cevo_feature_row *stored = cevo_read_table(&reader, &cevo_feature_schema, all);
    const cevo_feature_row *row = stored;
    for (int segment = 0; segment < 2; segment++)
        for (int rank = 0; rank < world.size; rank++)
            for (int i = 0; i < (segment ? 1 : rank); i++, row++)
                assert_true(row->snapshot == segment && row->community == rank);
    assert_int_equal(row - stored, all.end);
    assert_int_equal(cevo_snapshot_rows(&reader, "features", 1).first, all.end - world.size);
    assert_int_equal(cevo_agree(world, &err), CEVO_OK);
}

TEST(a_value_that_did_not_reach_the_disk_is_noticed)
{
    cevo_error err = {0};
    g_auto(cevo_output) output = scratch_output(&err);
    cevo_writer writer = cevo_writer_create(world, &output, &err);
    cevo_write(&writer, &cevo_feature_schema, &(cevo_feature_row){5, 6}, 1);
    hid_t dataset = H5Dopen2(writer.file, "features/community", H5P_DEFAULT);
    cevo_team_wait(world);
    if (world.rank == world.size - 1) /* loses rank 0's value, behind the writer's back */
        H5Dwrite(dataset, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int32_t[]){0, 6, 6, 6});
    H5Dclose(dataset);
    assert_int_equal(cevo_writer_close(&writer), CEVO_FAILED);
    assert_non_null(strstr(err.text, "did not read back"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_stored_by_segment_and_then_by_rank),
        cmocka_unit_test(a_value_that_did_not_reach_the_disk_is_noticed),
    };
    return run_on_all_ranks(tests);
}
