#include "read/fields.h"

enum { LONGEST_SHOWN = 100 };

static inline bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static inline bool ends_field(char c, char separator)
{
    return c == separator || ends_line(c) || (c == '\t' && separator == ' ');
}

static inline char *skip_padding(char *at, char separator)
{
    while (is_padding(*at, separator)) at++;
    return at;
}

/* Returns the field's end, or NULL if the quotes do not enclose the whole field. */
static char *take_quoted(char *open, char separator, cevo_field *field, bool *open_quote)
{
    char *close = open + 1;
    while (!ends_line(*close) && (*close != '"' || close[1] == '"')) close += 1 + (*close == '"');
    if (*close != '"') {
        *open_quote = true;
        return NULL;
    }
    char *end = separator == ' ' ? close + 1 : skip_padding(close + 1, separator);
    if (!ends_field(*end, separator)) return NULL;
    char *kept = open;
    for (char *at = open + 1; at < close; at += 1 + (*at == '"')) *kept++ = *at;
    *field = (cevo_field){open, kept - open};
    return end;
}

/* The first separator, space or control character. */
static inline char *find_break(char *at, char separator)
{
    const uint64_t ones = UINT64_MAX / 255;
    for (;; at += sizeof ones) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = GUINT64_FROM_LE(word);
        uint64_t others = word ^ ones * separator;
        uint64_t found = (((word - ones * '!') & ~word) | ((others - ones) & ~others)) & ones << 7;
        if (found) return at + __builtin_ctzll(found) / 8;
    }
}

static inline char *take_plain(char *start, char separator, cevo_field *field)
{
    char *end = find_break(start, separator);
    while (!ends_field(*end, separator)) end = find_break(end + 1, separator);
    size_t length = end - start;
    while (length && is_padding(start[length - 1], separator)) length--;
    *field = (cevo_field){start, length};
    return end;
}

/* Whether `next` is the clock of the date in `field`, or that clock's half of the day or zone. */
static bool continues_date(cevo_field field, cevo_field next)
{
    int marks = 0;
    size_t i = 0;
    for (; i < field.length && field.text[i] != ' '; i++) {
        if (!g_ascii_isdigit(field.text[i]) && !strchr("-/.", field.text[i])) return false;
        marks += !g_ascii_isdigit(field.text[i]);
    }
    if (marks != 2) return false;
    if (i == field.length)
        return g_ascii_isdigit(*next.text) && memchr(next.text, ':', next.length);
    return (strchr("+-", *next.text) && next.length >= 5 && strchr("01", next.text[1])) ||
           cevo_field_is(next, "AM") || cevo_field_is(next, "PM") || cevo_field_is(next, "am") ||
           cevo_field_is(next, "pm") || cevo_field_is(next, "UTC");
}

static inline void add_field(cevo_line *row, cevo_field field, bool may_join)
{
    if (may_join && row->count && row->count <= row->room) {
        cevo_field *last = &row->fields[row->count - 1];
        if ((field.text[1] == ':' || field.text[2] == ':' || (uint8_t)(*field.text - '0') > 9) &&
            last->text + last->length + 1 == field.text && continues_date(*last, field)) {
            last->length += 1 + field.length;
            return;
        }
    }
    if (row->count < row->room) row->fields[row->count] = field;
    row->count++;
    if (field.length) row->filled = row->count;
}

char *cevo_line_split(char *line, char separator, cevo_line *row)
{
    if (line[0] == '\xef' && line[1] == '\xbb' && line[2] == '\xbf') line += 3;
    char *at = skip_padding(line, separator);
    row->count = row->filled = 0;
    row->open_quote = false;
    row->marked = *at == '#' || *at == '%';
    row->comment = row->marked && !g_ascii_isalpha(at[1]) && (uint8_t)at[1] < 0x80;
    while (separator != ' ' || !ends_line(*at)) {
        cevo_field field;
        char *end = *at == '"' ? take_quoted(at, separator, &field, &row->open_quote) : NULL;
        at = end ? end : take_plain(at, separator, &field);
        add_field(row, field, separator == ' ' && !end);
        if (ends_line(*at)) break;
        at = skip_padding(at + 1, separator);
    }
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

char *cevo_field_show(cevo_field field)
{
    g_autofree char *valid = g_utf8_make_valid(field.text, MIN(field.length, LONGEST_SHOWN));
    for (char *at = valid; *at; at++)
        if (g_ascii_iscntrl(*at)) *at = ' ';
    return g_strconcat(valid, field.length > LONGEST_SHOWN ? "..." : "", NULL);
}
