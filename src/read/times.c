#include "read/times.h"

enum { LONGEST_TIME = 63, EXACT_DIGITS = 15, EPOCH_JULIAN_DAY = 719163, CENTURY_PIVOT = 69 };

double cevo_day_start(int year, int month, int day)
{
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 ||
        day > g_date_get_days_in_month(month, year))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, day, month, year);
    return ((double)g_date_get_julian(&date) - EPOCH_JULIAN_DAY) * CEVO_DAY;
}

static double clock_seconds(int hour, int minute, double second)
{
    bool valid = (hour < 24 && minute < 60 && second < 61) || (hour == 24 && minute + second == 0);
    return valid ? hour * 3600 + minute * 60 + second : NAN;
}

double cevo_compact_date(double number)
{
    if (!(number >= 19e4 && number < 21e12) || number != floor(number)) return NAN;
    int64_t digits = (int64_t)number;
    if (number < 21e4) digits = digits * 100 + 1;
    if (number < 21e6) digits *= 1000000;
    int date = (int)(digits / 1000000), clock = (int)(digits % 1000000);
    if (date < 19000000) return NAN;
    return cevo_day_start(date / 10000, date / 100 % 100, date % 100) +
           clock_seconds(clock / 10000, clock / 100 % 100, clock % 100);
}

double cevo_unix_ticks(double number)
{
    for (int64_t ticks = 1; ticks <= 1000000000; ticks *= 1000)
        if (number >= 3e8 * ticks && number < 4.3e9 * ticks) return ticks;
    return 0;
}

/* Digits with at most one point, few enough that one division rounds them correctly. */
static inline bool parse_short_decimal(cevo_field field, double *value)
{
    if (field.length > EXACT_DIGITS + 1) return false;
    int64_t digits = 0, scale = 0;
    for (size_t i = 0; i < field.length; i++) {
        unsigned digit = (uint8_t)field.text[i] - '0';
        if (digit <= 9) {
            digits = digits * 10 + digit;
            scale *= 10;
        } else if (field.text[i] == '.' && !scale && field.length > 1) {
            scale = 1;
        } else {
            return false;
        }
    }
    *value = scale ? (double)digits / (double)scale : (double)digits;
    return true;
}

/* The value with `mark` before the fraction, and `group` or a space between thousands; or NaN. */
static double parse_number(const char *text, char mark, char group)
{
    char plain[LONGEST_TIME + 1], *kept = plain, *end;
    bool grouped = false, fraction = false;
    for (const char *at = text; *at; at++) {
        if (*at == group || *at == ' ') {
            size_t before = strspn(text + (*text == '-'), "0123456789");
            if (fraction || before < 1 || before > 3 || *text == '0' ||
                strspn(at + 1, "0123456789") != 3)
                return NAN;
            grouped = true;
        } else if (*at == mark || g_ascii_isdigit(*at) || at == text || !grouped) {
            fraction |= *at == mark;
            *kept++ = *at == mark ? '.' : *at;
        } else {
            return NAN;
        }
    }
    *kept = 0;
    double value = g_ascii_strtod(plain, &end);
    return end > plain && !*end && fabs(value) < 1e30 ? value + 0.0 : NAN;
}

static bool parse_any_number(const char *text, cevo_time *time)
{
    if (text[strspn(text, "0123456789+-.,eE ")]) return false;
    time->disputed = strchr(text, ',');
    time->value[CEVO_DECIMAL_POINT] = parse_number(text, '.', ',');
    time->value[CEVO_DECIMAL_COMMA] = time->disputed ? parse_number(text, ',', '.') : NAN;
    time->value[2] = NAN;
    return !isnan(time->value[CEVO_DECIMAL_POINT]) || !isnan(time->value[CEVO_DECIMAL_COMMA]);
}

/* What a date's text holds, before any order is assumed. */
typedef struct {
    int numbers[3], digits[3], count;
    int named_month;
    bool has_clock, has_zone, has_idle_word;
    int hour, minute, zone;
    double second;
} date_parts;

static int take_digits(const char **at, int most, int *value)
{
    int count = 0;
    for (*value = 0; count < most && g_ascii_isdigit(**at); count++)
        *value = *value * 10 + *(*at)++ - '0';
    return count;
}

static bool take_clock(const char **at, date_parts *date)
{
    int second = 0;
    date->has_clock = true;
    take_digits(at, 2, &date->hour);
    *at += **at == ':';
    if (take_digits(at, 2, &date->minute) == 1) return false;
    *at += **at == ':';
    int second_digits = take_digits(at, 2, &second);
    date->second = second;
    if (second_digits == 2 && (**at == '.' || **at == ',') && g_ascii_isdigit((*at)[1])) {
        int fraction, places = (++*at, take_digits(at, 9, &fraction));
        date->second += fraction / pow(10, places);
        *at += strspn(*at, "0123456789");
    }
    return second_digits != 1 && !g_ascii_isdigit(**at);
}

static bool take_zone(const char **at, date_parts *date)
{
    int sign = *(*at)++ == '-' ? -1 : 1, hours, minutes;
    if (date->has_zone || !take_digits(at, 2, &hours)) return false;
    *at += **at == ':';
    date->has_zone = true;
    bool whole = take_digits(at, 2, &minutes) != 1;
    date->zone = sign * (hours * 3600 + minutes * 60);
    return whole && hours <= 14 && minutes < 60;
}

/* The position from 1 of the name that `word` spells or abbreviates, or 0. */
static int find_word(cevo_field word, const char *const *names, size_t shortest)
{
    for (int i = 0; names[i]; i++)
        if (word.length >= MIN(shortest, strlen(names[i])) &&
            g_ascii_strncasecmp(word.text, names[i], word.length) == 0)
            return i + 1;
    return 0;
}

static bool take_word(const char **at, date_parts *date)
{
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    static const char *const idle[] = {
        "z",      "utc",     "gmt",       "t",        "at",     "st",       "nd",     "rd", "th",
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", NULL};
    static const char *const halves[] = {"am", "pm", NULL};
    cevo_field word = {*at, 0};
    for (; g_ascii_isalpha(**at); ++*at) word.length++;
    if (date->count == 3 && !date->has_clock && cevo_field_is(word, "T"))
        return g_ascii_isdigit(**at) && take_clock(at, date);
    int half = find_word(word, halves, 2);
    if (half) {
        if (!date->has_clock || date->hour > 12) return false;
        date->hour = date->hour % 12 + 12 * (half - 1);
        return true;
    }
    if (find_word(word, idle, 3)) return date->has_idle_word = true;
    return !date->named_month && (date->named_month = find_word(word, months, 3));
}

static bool take_number(const char **at, date_parts *date)
{
    size_t digits = strspn(*at, "0123456789");
    if (digits <= 2 && (*at)[digits] == ':') return !date->has_clock && take_clock(at, date);
    if (digits == 8 && !date->count) { /* 20060509T041057 */
        for (; date->count < 3; date->count++)
            date->digits[date->count] =
                take_digits(at, date->count ? 2 : 4, &date->numbers[date->count]);
        return **at == 'T';
    }
    if (date->count == 3 || digits == 3 || digits > 4) return false;
    date->digits[date->count] = take_digits(at, 4, &date->numbers[date->count]);
    date->count++;
    return true;
}

static bool take_parts(const char *at, date_parts *date)
{
    for (bool valid = true; valid;) {
        if (!*at) return true;
        if (g_ascii_isdigit(*at))
            valid = take_number(&at, date);
        else if (g_ascii_isalpha(*at))
            valid = take_word(&at, date);
        else if (date->has_clock && date->count && (*at == '+' || *at == '-'))
            valid = take_zone(&at, date);
        else
            valid = (date->count || date->named_month || *at != '-') && strchr(" -/.,", *at++);
    }
    return false;
}

/* The day when the year, month and day are these of the numbers. -1 stands for the named month, or
 * the month's first day. */
static double day_from(const date_parts *date, int y, int m, int d)
{
    if (date->digits[y] == 1 || (m >= 0 && date->digits[m] > 2) || (d >= 0 && date->digits[d] > 2))
        return NAN;
    int year = date->numbers[y];
    if (date->digits[y] == 2) year += year < CENTURY_PIVOT ? 2000 : 1900;
    return cevo_day_start(year, m < 0 ? date->named_month : date->numbers[m],
                          d < 0 ? 1 : date->numbers[d]);
}

static bool parse_date(const char *text, cevo_time *time)
{
    date_parts date = {0};
    if (!take_parts(text, &date)) return false;
    int parts = date.count + (date.named_month > 0), last = date.count - 1;
    bool year_first = date.digits[0] == 4, named = date.named_month;
    double *value = time->value;
    value[0] = value[1] = value[2] = NAN;
    time->disputed = parts == 3 && !named && !year_first;
    if (time->disputed) {
        value[CEVO_DMY] = day_from(&date, 2, 1, 0);
        value[CEVO_MDY] = day_from(&date, 2, 0, 1);
        value[CEVO_YMD] = day_from(&date, 0, 1, 2);
    } else if (parts == 3) {
        value[0] =
            year_first ? day_from(&date, 0, named ? -1 : 1, last) : day_from(&date, 1, -1, 0);
    } else if (parts == 2 && !date.has_clock && !date.has_idle_word &&
               (year_first || date.digits[last] == 4)) {
        value[0] = day_from(&date, year_first ? 0 : last, named ? -1 : year_first, -1);
    }
    double clock = clock_seconds(date.hour, date.minute, date.second) - date.zone;
    for (int i = 0; i < CEVO_READINGS; i++) value[i] += clock;
    return !isnan(value[0]) || !isnan(value[1]) || !isnan(value[2]);
}

cevo_time_kind cevo_time_parse(cevo_field field, cevo_time *time)
{
    time->disputed = false;
    if (field.length > 4 && memcmp(field.text, "<[", 2) == 0 &&
        memcmp(field.text + field.length - 2, "]>", 2) == 0) { /* Gephi's set of times */
        field = (cevo_field){field.text + 2, field.length - 4};
        if (memchr(field.text, ',', field.length)) return CEVO_NO_TIME;
    }
    if (!field.length || field.length > LONGEST_TIME) return CEVO_NO_TIME;
    if (parse_short_decimal(field, time->value)) return CEVO_NUMBER;
    char text[LONGEST_TIME + 1] = {0};
    memcpy(text, field.text, field.length);
    if (strlen(text) != field.length) return CEVO_NO_TIME;
    bool iso = text[4] == '-' && text[7] == '-';
    if (!iso && parse_any_number(text, time)) return CEVO_NUMBER;
    return parse_date(text, time) ? CEVO_DATE : CEVO_NO_TIME;
}
