/* From a file's bytes to windows. The last byte picks the settings. */
#include "fuzz.h"
#include "windows/windows.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const spans[] = {NULL, "1mo", "0.038462", "2d"};
    int started;
    MPI_Initialized(&started);
    if (!started) MPI_Init(NULL, NULL);
    if (!size) return 0;
    uint8_t choice = data[--size];
    cevo_settings settings = cevo_settings_default();
    settings.input = file_with(data, size);
    settings.window = spans[choice & 3];
    settings.columns = choice & 4 ? "1,2,3" : NULL;
    settings.weight = choice & 8 ? "4" : NULL;
    settings.start = choice & 16 ? "2000" : NULL;
    settings.time_format = choice >> 5 == 7 ? "ms" : choice >> 5 == 6 ? "dmy" : NULL;

    cevo_team world = cevo_team_of(MPI_COMM_WORLD);
    cevo_error err = {0};
    g_auto(cevo_stream) stream = {0};
    g_auto(cevo_windows) windows = {0};
    if (cevo_stream_read(world, &settings, &stream, &err) ||
        cevo_windows_plan(world, &stream, &settings, &windows, &err)) {
        g_assert_cmpint(err.code, ==, CEVO_BAD_INPUT);
        return 0;
    }
    g_assert_true(g_utf8_validate(stream.names.text, -1, NULL));
    for (int64_t i = 0; i < stream.count; i++)
        g_assert_cmpfloat(stream.contacts[MAX(i - 1, 0)].time, <=, stream.contacts[i].time);
    for (int k = 0; k < windows.count; k++) {
        cevo_range rows = cevo_stream_between(&stream, windows.at[k].start, windows.at[k].end);
        g_assert_cmpint(rows.end - rows.first, ==, windows.at[k].rows);
    }
    return 0;
}
