/* Cutting a line into fields. Everything here is local. */
#pragma once

#include "kernels/arrays.h"

typedef struct {
    const char *text; /* in the line, so without a NUL */
    size_t length;
} cevo_field;

typedef struct {
    cevo_field *fields; /* the caller's; fields past `room` are counted but not kept */
    int room;
    int count, filled; /* all fields, and those up to the last that is not empty */
    bool open_quote;
    bool marked;  /* begins with # or %, as a comment or a hashtag does */
    bool comment; /* marked, and with no letter straight after the mark */
} cevo_line;

/* Lines are scanned a word at a time, so their text needs room for one more. */
static inline void cevo_text_pad(GString *text)
{
    size_t length = text->len;
    g_string_truncate(g_string_append(text, "        "), length);
}

/* Splits the line at `line`, in padded text, which ends in LF, CRLF or CR, and returns the start of
 * the next. A space as the separator stands for any run of spaces and tabs, but for that between a
 * date and its clock. Removes a byte-order mark, padding and quotes, for which it may overwrite the
 * line. */
char *cevo_line_split(char *line, char separator, cevo_line *row);

static inline cevo_field cevo_field_of(const char *text)
{
    return (cevo_field){text, strlen(text)};
}

static inline bool cevo_field_is(cevo_field field, const char *text)
{
    return strlen(text) == field.length && memcmp(field.text, text, field.length) == 0;
}

/* Short and printable, for a message. The caller frees it. */
char *cevo_field_show(cevo_field field);
