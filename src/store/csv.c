#include "store/csv.h"

#include "base/number.h"

#include <math.h>

enum { SLAB_ROWS = 4096 };

typedef struct {
    char *path;
    cevo_shape shape;
    bool is_node;
    char *values; /* the current slab */
} source;

typedef struct {
    const cevo_reader *reader;
    bool raw;
    GPtrArray *names; /* read on first use */
    GString *text;
} printer;

static void append_text(printer *to, const char *text)
{
    /* Looking past apostrophes makes the rule reversible. */
    char lead = text[strspn(text, "' ")];
    bool formula = !to->raw && lead && strchr("=+-@\t\r", lead);
    /* Some spreadsheets also split at semicolons and tabs. */
    bool quoted = text[strcspn(text, ",;\t\"\r\n")] || text[0] == ' ';
    if (quoted) g_string_append_c(to->text, '"');
    if (formula) g_string_append_c(to->text, '\'');
    for (; *text; text++) {
        if (*text == '"') g_string_append_c(to->text, '"');
        g_string_append_c(to->text, *text);
    }
    if (quoted) g_string_append_c(to->text, '"');
}

static void append_node(printer *to, int64_t number)
{
    if (!to->names)
        to->names = cevo_read_names(to->reader, NULL, cevo_all_rows(to->reader, "nodes").end);
    if (number >= 0 && number < to->names->len)
        append_text(to, to->names->pdata[number]);
    else
        cevo_reader_damaged(to->reader, "nodes");
}

static void append_value(printer *to, const source *from, int64_t index)
{
    void *value = from->values + index * from->shape.size;
    if (from->shape.type == CEVO_FLOAT32) {
        if (!isnan(*(float *)value)) cevo_append_float(to->text, *(float *)value);
    } else if (from->shape.type == CEVO_FLOAT64) {
        if (!isnan(*(double *)value)) cevo_append_double(to->text, *(double *)value);
    } else if (from->shape.type == CEVO_LABEL) {
        g_autofree char *label = g_strndup(value, from->shape.size);
        append_text(to, label);
    } else if (from->shape.type == CEVO_STRING) {
        if (*(char **)value) append_text(to, *(char **)value);
        H5free_memory(*(char **)value);
    } else if (from->is_node) {
        append_node(to, *(int64_t *)value);
    } else if (*(int64_t *)value >= 0) {
        cevo_append_integer(to->text, *(int64_t *)value);
    }
    g_string_append_c(to->text, ',');
}

/* Also adds its names to the header. */
static source open_source(printer *to, const char *table, const char *column)
{
    source from = {g_strconcat(table, "/", column, NULL)};
    from.shape = cevo_read_shape(to->reader, from.path);
    from.values = cevo_allocate(SLAB_ROWS, from.shape.width * from.shape.size);
    g_auto(GStrv) rows_of = cevo_read_texts(to->reader, from.path, "rows_of");
    from.is_node = rows_of != NULL;
    g_auto(GStrv) parts = cevo_read_texts(to->reader, from.path, "columns");
    if (!parts) g_string_append_printf(to->text, "%s,", column);
    for (char **part = parts; part && *part; part++)
        g_string_append_printf(to->text, "%s.%s,", column, *part);
    return from;
}

static void end_line(printer *to)
{
    if (to->text->len) to->text->str[to->text->len - 1] = '\n';
}

static void append_rows(printer *to, const source *sources, size_t count, cevo_range rows)
{
    for (const source *from = sources; from < sources + count; from++)
        cevo_read_column(to->reader, from->path, from->shape, rows, from->values);
    for (int64_t row = 0; row < rows.end - rows.first; row++) {
        for (const source *from = sources; from < sources + count; from++)
            for (int part = 0; part < from->shape.width; part++)
                append_value(to, from, row * from->shape.width + part);
        end_line(to);
    }
}

int cevo_csv_write(const cevo_reader *reader, const char *table, bool raw, FILE *out)
{
    g_autoptr(GString) text = g_string_new("");
    printer to = {reader, raw, NULL, text};
    g_auto(GStrv) columns = cevo_read_children(reader, table);
    size_t count = g_strv_length(columns);
    g_autofree source *sources = CEVO_NEW(source, count);
    for (size_t c = 0; c < count; c++) sources[c] = open_source(&to, table, columns[c]);
    end_line(&to);

    int64_t rows = sources[0].shape.rows, at = 0;
    do {
        append_rows(&to, sources, count, (cevo_range){at, MIN(at + SLAB_ROWS, rows)});
        if (reader->err->code || fwrite(text->str, 1, text->len, out) < text->len) break;
        g_string_truncate(text, 0);
    } while ((at += SLAB_ROWS) < rows);

    for (size_t c = 0; c < count; c++) {
        g_free(sources[c].path);
        g_free(sources[c].values);
    }
    if (to.names) g_ptr_array_unref(to.names);
    return reader->err->code;
}
