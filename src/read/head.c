#include "read/head.h"

enum { SAMPLED_ROWS = 500, SHOWN_LINES = 4 };

typedef struct {
    int number; /* from 0 */
    cevo_field text;
    cevo_line row;
} line;

/* The first lines that are not blank, split in one way. */
typedef struct {
    GString *copy;
    GArray *lines;
    char separator;
    int width, rows, rows_of_width;
} table;

static void table_clear(table *split)
{
    for (guint i = 0; i < split->lines->len; i++)
        g_free(CEVO_ITEMS(line, split->lines)[i].row.fields);
    g_array_unref(split->lines);
    g_string_free(split->copy, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table, table_clear)

static void find_width(table *split)
{
    g_autoptr(GHashTable) tally = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < split->lines->len; i++) {
        const cevo_line *row = &CEVO_ITEMS(line, split->lines)[i].row;
        if (row->comment) continue;
        int rows = GPOINTER_TO_INT(g_hash_table_lookup(tally, GINT_TO_POINTER(row->count))) + 1;
        g_hash_table_insert(tally, GINT_TO_POINTER(row->count), GINT_TO_POINTER(rows));
        if (rows > split->rows_of_width ||
            (rows == split->rows_of_width && row->count > split->width)) {
            split->rows_of_width = rows;
            split->width = row->count;
        }
    }
}

static table split_by(const GString *text, char separator)
{
    table split = {g_string_new_len(text->str, text->len), CEVO_LIST(line), separator};
    cevo_text_pad(split.copy);
    cevo_field fields[CEVO_MOST_COLUMNS];
    char *at = split.copy->str, *end = at + text->len;
    for (int number = 0; at < end && split.rows < SAMPLED_ROWS; number++) {
        const char *original = text->str + (at - split.copy->str);
        line next = {number, {original, strcspn(original, "\r\n")}, {fields, CEVO_MOST_COLUMNS}};
        at = cevo_line_split(at, separator, &next.row);
        if (!next.row.filled) continue;
        next.row.room = MIN(next.row.count, CEVO_MOST_COLUMNS);
        next.row.fields = g_memdup2(fields, next.row.room * sizeof *fields);
        g_array_append_val(split.lines, next);
        split.rows += !next.row.comment;
    }
    find_width(&split);
    return split;
}

static cevo_time_kind kind_of(cevo_field field)
{
    cevo_time time;
    return cevo_time_parse(field, &time);
}

static bool all_numbers(const cevo_line *row)
{
    for (int i = 0; i < MIN(row->filled, row->room); i++)
        if (kind_of(row->fields[i]) != CEVO_NUMBER) return false;
    return true;
}

/* KONECT mixes tabs and spaces between its numbers. */
static bool numbers_between_blanks(const GString *text, int width_by_tabs)
{
    g_auto(table) split = split_by(text, ' ');
    int numeric = 0;
    for (guint i = 0; i < split.lines->len; i++)
        numeric += all_numbers(&CEVO_ITEMS(line, split.lines)[i].row);
    return split.width > width_by_tabs && 2 * numeric > split.rows;
}

/* A comma or a space may be part of a number, a date or a name, so those come last. */
static char find_separator(const GString *text, int least_width)
{
    char best = ' ';
    int best_width = 1;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        if (!memchr(text->str, *separator, text->len)) continue;
        g_auto(table) split = split_by(text, *separator);
        if (split.width <= best_width) continue;
        if (*separator == '\t' && numbers_between_blanks(text, split.width)) return ' ';
        if (split.width >= least_width) return *separator;
        best = *separator;
        best_width = split.width;
    }
    return best;
}

static int occurrences(const cevo_head_column *column, const char *value)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(column->values, value));
}

static void describe_column(const table *split, int index, cevo_head_column *column)
{
    int kinds[3] = {0}, only_times = 0, values = 0;
    column->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < split->lines->len; i++) {
        const cevo_line *row = &CEVO_ITEMS(line, split->lines)[i].row;
        if (row->comment || row->count != split->width || !row->fields[index].length) continue;
        cevo_time time;
        cevo_time_kind kind = cevo_time_parse(row->fields[index], &time);
        kinds[kind]++;
        values++;
        double number = kind != CEVO_NUMBER ? 0
                        : time.disputed     ? fmax(time.value[0], time.value[1])
                                            : time.value[0];
        only_times += kind == CEVO_DATE || cevo_unix_ticks(number) ||
                      (number > 1e6 && !isnan(cevo_compact_date(number)));
        char *value = g_strndup(row->fields[index].text, row->fields[index].length);
        g_hash_table_insert(column->values, value, GINT_TO_POINTER(occurrences(column, value) + 1));
    }
    cevo_time_kind commoner = kinds[CEVO_DATE] >= kinds[CEVO_NUMBER] ? CEVO_DATE : CEVO_NUMBER;
    if (values && 2 * kinds[commoner] >= values) column->kind = commoner;
    column->only_time = column->kind && 2 * only_times >= values;
}

/* Errs towards yes, so that a faulty first row is refused and not taken for a title. */
static bool is_row(const cevo_head *head, const cevo_line *row)
{
    if (row->comment || (row->marked && head->columns[0].kind) || row->filled < 2)
        return row->open_quote && !row->marked;
    bool full = row->count == head->width, recurs = false;
    int typed = 0, agreeing = 0;
    for (int i = 0; i < MIN(head->width, CEVO_MOST_COLUMNS); i++) {
        const cevo_head_column *column = &head->columns[i];
        typed += column->kind != CEVO_NO_TIME;
        if (i >= row->room) continue;
        g_autofree char *value = g_strndup(row->fields[i].text, row->fields[i].length);
        recurs |= occurrences(column, value) > full;
        agreeing += column->kind && kind_of(row->fields[i]) == column->kind;
    }
    return recurs || all_numbers(row) || (full && 2 * agreeing >= typed && (typed || !row->marked));
}

/* Below a header, only a row of units is not data. */
static bool is_units(const cevo_line *row)
{
    for (int i = 0; i < row->room; i++)
        for (size_t at = 0; at < row->fields[i].length; at++)
            if (g_ascii_isdigit(row->fields[i].text[at])) return false;
    return !row->fields[0].length || strchr("([-", *row->fields[0].text);
}

/* A header may be written as a comment. */
static cevo_line without_mark(cevo_line row)
{
    if (!row.marked) return row;
    cevo_field *first = row.fields;
    while (first->length && strchr("#% \t", *first->text)) first->text++, first->length--;
    if (!first->length) row.fields++, row.count--, row.filled--, row.room--;
    return row;
}

static int count_titles(const cevo_line *row, bool is_title(const char *name))
{
    int titles = 0;
    for (int i = 0; i < row->room; i++) {
        g_autofree char *name = g_strndup(row->fields[i].text, row->fields[i].length);
        titles += is_title(name);
    }
    return titles;
}

static void note_comment(cevo_field comment, cevo_head *head)
{
    g_autofree char *text = g_strndup(comment.text, comment.length);
    head->bipartite |= g_str_has_prefix(text, "% bip ");
    head->konect |= g_regex_match_simple("^% *(a?sym|bip) |^%%Matrix", text, G_REGEX_RAW, 0);
}

static void take_header(const cevo_line *names, cevo_head *head)
{
    head->header_width = names->count;
    for (int i = 0; i < CEVO_MOST_COLUMNS; i++) {
        g_free(head->columns[i].name);
        head->columns[i].name = i < names->room ? cevo_field_show(names->fields[i]) : NULL;
    }
}

/* The header is the line with the most names that we know, or the last of those that tie. Returns
 * the index of the first row among the lines. */
static guint read_preamble(table *split, bool is_title(const char *name), cevo_head *head,
                           const line **header)
{
    int best = 0;
    guint i = 0;
    for (; i < split->lines->len; i++) {
        const line *next = &CEVO_ITEMS(line, split->lines)[i];
        const cevo_line *row = &next->row;
        bool headed = *header && best >= 2 && !(*header)->row.marked;
        bool named = count_titles(row, is_title) >= 2 && !kind_of(row->fields[row->room - 1]);
        if (headed && !row->marked && !is_units(row) && head->header_width == head->width) break;
        if ((!named || headed) && is_row(head, row)) break;
        if (row->comment) note_comment(next->text, head);
        head->titles += !row->marked;

        cevo_line names = without_mark(*row);
        int titles = count_titles(&names, is_title);
        bool fits = names.count == head->width;
        int needed = row->marked ? (fits ? 2 : INT_MAX) : fits ? 0 : 2 + (split->separator == ' ');
        if (names.filled < 2 || titles < MAX(needed, best)) continue;
        best = titles;
        *header = next;
        take_header(&names, head);
    }
    head->titles -= *header && !(*header)->row.marked;
    return i;
}

static void show_line(GString *excerpt, const line *shown)
{
    g_autofree char *text = cevo_field_show(shown->text);
    g_string_append_printf(excerpt, "\n  %s", text);
}

void cevo_head_take(const GString *text, int least_width, bool is_title(const char *name),
                    cevo_head *head)
{
    g_auto(table) split = split_by(text, find_separator(text, least_width));
    *head = (cevo_head){split.separator, split.width, .excerpt = g_string_new("")};
    for (int i = 0; i < MIN(split.width, CEVO_MOST_COLUMNS); i++)
        describe_column(&split, i, &head->columns[i]);
    const line *lines = CEVO_ITEMS(line, split.lines), *header = NULL;
    guint first = read_preamble(&split, is_title, head, &header);
    if (first < split.lines->len) {
        head->first_line = lines[first].number;
        for (int i = 0; i < lines[first].row.room; i++)
            head->columns[i].example = cevo_field_show(lines[first].row.fields[i]);
    } else {
        head->width = first = 0;
    }
    if (header && head->width) show_line(head->excerpt, header);
    for (guint i = first; i < MIN(first + SHOWN_LINES, split.lines->len); i++)
        show_line(head->excerpt, &lines[i]);
}

double cevo_head_overlap(const cevo_head *head, int a, int b)
{
    GHashTable *left = head->columns[a].values, *right = head->columns[b].values;
    GHashTableIter values;
    g_hash_table_iter_init(&values, left);
    double shared = 0;
    for (void *value; g_hash_table_iter_next(&values, &value, NULL);)
        shared += g_hash_table_contains(right, value);
    return shared ? shared / (g_hash_table_size(left) + g_hash_table_size(right) - shared) : 0;
}

void cevo_head_clear(cevo_head *head)
{
    for (int i = 0; i < CEVO_MOST_COLUMNS; i++) {
        g_free(head->columns[i].name);
        g_free(head->columns[i].example);
        g_clear_pointer(&head->columns[i].values, g_hash_table_unref);
    }
    if (head->excerpt) g_string_free(head->excerpt, TRUE);
    *head = (cevo_head){0};
}
