#include "read/communities.h"

#include "kernels/random.h"
#include "read/rows.h"
#include "read/source.h"

#include <inttypes.h>

enum { SNAPSHOT, COMMUNITY, NODE, COLUMNS };
static const char *const titles[COLUMNS] = {"snapshot", "community", "node"};

typedef struct {
    uint64_t seed;
    int32_t snapshots;
    GArray *members;

    /* Of the current file. */
    int32_t snapshot; /* -1 in a CSV */
    char separator;
    int width, first_line, column[COLUMNS];
    bool exported; /* it has the header of the members table, so its names may be escaped */
} reader;

static bool is_title(const char *name)
{
    for (int i = 0; i < COLUMNS; i++)
        if (g_ascii_strcasecmp(name, titles[i]) == 0) return true;
    return false;
}

static void study_csv(reader *from, const GString *text, cevo_error *cause)
{
    g_auto(cevo_head) head;
    cevo_head_take(text, COLUMNS, is_title, &head);
    from->separator = head.separator;
    from->width = head.width;
    from->first_line = head.first_line;
    int named = 0;
    for (int role = 0; role < COLUMNS; role++) {
        from->column[role] = -1;
        for (int i = 0; i < MIN(head.width, CEVO_MOST_COLUMNS) && head.columns[i].name; i++)
            if (g_ascii_strcasecmp(head.columns[i].name, titles[role]) == 0) from->column[role] = i;
        named += from->column[role] >= 0;
    }
    from->exported = named == COLUMNS && head.width > COLUMNS &&
                     g_strcmp0(head.columns[COLUMNS].name, "importance") == 0;
    bool in_order = head.width == COLUMNS;
    for (int role = 0; role < COLUMNS && named < COLUMNS; role++) {
        in_order &= from->column[role] < 0 || from->column[role] == role;
        from->column[role] = role;
    }
    if (named < COLUMNS && !in_order)
        cevo_fail(cause, CEVO_BAD_INPUT,
                  "expected the columns snapshot,community,node. It begins:%s", head.excerpt->str);
}

/* Lines differ in length, so the separator is the least likely to be in a name of those present. */
static char separator_in_lists(const GString *text)
{
    for (const char *separator = "\t;,"; *separator; separator++)
        for (const char *at = text->str; *at; at += strspn(at, "\r\n")) {
            size_t length = strcspn(at, "\r\n");
            if (!strchr("#%", *at) && length && memchr(at, *separator, length - 1))
                return *separator;
            at += length;
        }
    return ' ';
}

static void add_member(reader *from, uint64_t snapshot, uint64_t community, cevo_field name,
                       cevo_error *cause)
{
    const char *fault = cevo_name_fault(name);
    if (fault) cevo_fail(cause, CEVO_BAD_INPUT, "a node's name %s", fault);
    size_t lead = 0;
    while (from->exported && lead < name.length && strchr("' ", name.text[lead])) lead++;
    if (lead && lead < name.length && *name.text == '\'' && strchr("=+-@\t\r", name.text[lead]))
        name = (cevo_field){name.text + 1, name.length - 1};
    cevo_listed_member member = {snapshot, community,
                                 cevo_key_of_text(from->seed, name.text, name.length)};
    g_array_append_val(from->members, member);
}

static void take_csv_row(reader *from, const cevo_line *line, cevo_error *cause)
{
    if (line->count < from->width || line->filled > from->width) {
        cevo_fail(cause, CEVO_BAD_INPUT, "the row has %d fields, where the others have %d",
                  line->count, from->width);
        return;
    }
    cevo_field snapshot = line->fields[from->column[SNAPSHOT]];
    cevo_field community = line->fields[from->column[COMMUNITY]];
    cevo_time index;
    if (cevo_time_parse(snapshot, &index) != CEVO_NUMBER || index.disputed || index.value[0] < 0 ||
        index.value[0] >= from->snapshots || index.value[0] != floor(index.value[0])) {
        g_autofree char *shown = cevo_field_show(snapshot);
        cevo_fail(cause, CEVO_BAD_INPUT, "the snapshot is '%s', but the windows count from 0 to %d",
                  shown, from->snapshots - 1);
    } else if (!community.length) {
        cevo_fail(cause, CEVO_BAD_INPUT, "the community is empty");
    } else {
        add_member(from, (uint64_t)index.value[0],
                   cevo_key_of_text(0, community.text, community.length),
                   line->fields[from->column[NODE]], cause);
    }
}

/* Returns the number of the last line that it looked at. */
static int64_t take_block(reader *from, GString *block, int64_t number, cevo_error *cause)
{
    g_autofree cevo_field *fields = g_new(cevo_field, block->len + 1);
    cevo_line line = {fields, (int)block->len + 1};
    cevo_text_pad(block);
    for (char *at = block->str, *next; at < block->str + block->len && !cause->code; at = next) {
        next = cevo_line_split(at, from->separator, &line);
        number++;
        if (next - at > CEVO_LONGEST_LINE)
            cevo_fail(cause, CEVO_BAD_INPUT, "the line is longer than the limit of 4 MiB");
        else if (number <= from->first_line || line.comment || !line.filled)
            continue;
        else if (line.open_quote)
            cevo_fail(cause, CEVO_BAD_INPUT, "a quote is not closed");
        else if (from->snapshot < 0)
            take_csv_row(from, &line, cause);
        else
            for (int i = 0; i < line.filled; i++)
                if (line.fields[i].length)
                    add_member(from, from->snapshot, number, line.fields[i], cause);
    }
    return number;
}

static int read_file(reader *from, const char *path, cevo_error *err)
{
    g_auto(cevo_source) source = {0};
    cevo_error cause = {0};
    if (cevo_source_open(&source, path, err)) return err->code;
    if (from->snapshot < 0)
        study_csv(from, source.block, &cause);
    else
        from->separator = separator_in_lists(source.block);
    if (cause.code) return cevo_fail(err, cause.code, "%s: %s", source.name, cause.text);
    int64_t number = 0;
    do number = take_block(from, source.block, number, &cause);
    while (!cause.code && !source.ended && !cevo_source_next(&source, err));
    if (cause.code)
        cevo_fail(err, cause.code, "%s:%" PRId64 ": %s", source.name, number, cause.text);
    return err->code;
}

int cevo_communities_read(const char *path, uint64_t seed, int32_t snapshots, GArray *members,
                          cevo_error *err)
{
    reader from = {seed, snapshots, members, .snapshot = -1};
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) return read_file(&from, path, err);

    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (cevo_folder_list(path, paths, err)) return err->code;
    if (paths->len != (guint)snapshots)
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "%s has %u files, but there are %d snapshots; set --window, --step and "
                         "--start to those of the communities",
                         path, paths->len, snapshots);
    for (from.snapshot = 0; from.snapshot < snapshots && !err->code; from.snapshot++)
        read_file(&from, paths->pdata[from.snapshot], err);
    return err->code;
}
