#include "support/test.h"

#include "windows/windows.h"

static double value_of(const char *text, cevo_time_kind kind)
{
    cevo_time time;
    if (cevo_time_parse(cevo_field_of(text), &time) != kind || time.disputed) fail_msg("%s", text);
    return time.value[0];
}

TEST(spellings_of_one_moment_agree)
{
    static const char *const spellings[] = {"2006-05-09 16:10:57",
                                            "2006-05-09T16:10:57Z",
                                            "2006-05-09T18:10:57+02:00",
                                            "2006-05-09T10:40:57-0530",
                                            "2006/5/9 4:10:57 PM",
                                            "20060509T161057Z",
                                            "9 May 2006 16:10:57 UTC",
                                            "May 9th, 2006 at 4:10:57pm",
                                            "09-MAY-2006 16:10:57",
                                            "Tue May  9 16:10:57 2006",
                                            "Tue, 09 May 2006 17:10:57 +0100",
                                            "2006-05-09 16:10:57.000",
                                            "Tue May 09 16:10:57 +0000 2006",
                                            "<[2006-05-09T16:10:57Z]>"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_near(value_of(spellings[i], CEVO_DATE), 1147191057, 0);
    assert_near(value_of("1970-01-01 12:00:00.25 AM", CEVO_DATE), 0.25, 0);
    assert_near(value_of("1969-12", CEVO_DATE), -31 * CEVO_DAY, 0);
    assert_near(value_of("Feb 1970", CEVO_DATE), 31 * CEVO_DAY, 0);
    assert_near(cevo_compact_date(20060509161057), 1147191057, 0);
}

TEST(dates_agree_with_glib)
{
    uint64_t key = 1;
    for (int i = 0; i < 2000; i++) {
        int64_t seconds = (int64_t)cevo_below(&key, 8000000000) - 3000000000;
        g_autoptr(GTimeZone) zone = g_time_zone_new_offset(900 * ((int)cevo_below(&key, 96) - 48));
        g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
        g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
        g_autofree char *text = g_date_time_format(local, i % 2 ? "%FT%T%:z" : "%d %b %Y %T %z");
        assert_near(value_of(text, CEVO_DATE), seconds, 0);
    }
}

TEST(dates_are_printed_as_they_are_read)
{
    static const char *const texts[] = {"0607-02-01", "1969-12-31T23:59:59.5Z",
                                        "2024-02-29T00:00:01Z"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *printed = cevo_time_format(1000 * value_of(texts[i], CEVO_DATE), 1000);
        assert_string_equal(printed, texts[i]);
    }
}

TEST(numbers_agree_with_strtod)
{
    uint64_t key = 2;
    for (int i = 0; i < 5000; i++) {
        double number = (cevo_uniform(&key) - 0.1) * pow(10, (double)cevo_below(&key, 19));
        g_autofree char *text = g_strdup_printf(i % 8 ? "%.*f" : "%.*e", i % 9, number);
        assert_near(value_of(text, CEVO_NUMBER), g_ascii_strtod(text, NULL), 0);
    }
}

TEST(a_doubtful_spelling_gives_every_reading)
{
    cevo_time time;
    assert_int_equal(cevo_time_parse(cevo_field_of("01/02/1970"), &time), CEVO_DATE);
    assert_true(time.disputed && isnan(time.value[CEVO_YMD]));
    assert_near(time.value[CEVO_DMY], 31 * CEVO_DAY, 0);
    assert_near(time.value[CEVO_MDY], CEVO_DAY, 0);
    assert_int_equal(cevo_time_parse(cevo_field_of("1,250"), &time), CEVO_NUMBER);
    assert_near(time.value[CEVO_DECIMAL_POINT], 1250, 0);
    assert_near(time.value[CEVO_DECIMAL_COMMA], 1.25, 0);
}

TEST(other_text_is_no_time)
{
    static const char *const texts[] = {"",
                                        ".",
                                        "-",
                                        "nan",
                                        "inf",
                                        "0x10",
                                        "1e999",
                                        "12:30",
                                        "May",
                                        "2023-02-29",
                                        "2023-13-01",
                                        "13/13/2020",
                                        "2020-01-01 25:00",
                                        "2020-01-01 10:00 EST",
                                        "2020-01-01 13:00 pm",
                                        "2020-01-01T",
                                        "1.2.3",
                                        "10.0.0.1",
                                        "3B",
                                        "2020T2",
                                        "5 6",
                                        "<[1, 2]>"};
    cevo_time time;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (cevo_time_parse(cevo_field_of(texts[i]), &time)) fail_msg("%s", texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_moment_agree),
        cmocka_unit_test(dates_agree_with_glib),
        cmocka_unit_test(dates_are_printed_as_they_are_read),
        cmocka_unit_test(numbers_agree_with_strtod),
        cmocka_unit_test(a_doubtful_spelling_gives_every_reading),
        cmocka_unit_test(other_text_is_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
