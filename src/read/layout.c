#include "read/layout.h"

#include <stdlib.h>

/* Headers are compared in lower case, by their letters and digits alone. */
#define END(names) "^(node|vertex|user)?(" names ")(node|vertex|user)?(id|name)?$"
static const char *const end_titles[][2] = {
    {END("source|src|from|origin|sender|caller"),
     END("target|tgt|trg|dst|dest|destination|to|receiver|recipient|callee")},
    {END("head"), END("tail")},
    {END("u"), END("v")},
    {END("i"), END("j")},
    {END("u|user"), END("i|item")},
    {"^(node|vertex|id|user)(1|a)$", "^(node|vertex|id|user)(2|b)$"},
};
static const char time_title[] =
    "^(t|ts|(unix|epoch)?time(s|stamps?|set|step)?|unixts|epoch|date|datetime|when|step|snapshot)$";
static const char period_title[] = "^(year|month|week|day|hour|period|round|wave|frame)$";
static const char timely_title[] = "^$|^[a-vx-z]$|^(v|x|c|col|column|field)[0-9]$|^time|date";
#define AMOUNTS "^(w|sign)$|weight|rating|duration|score|amount|value|^count$|bytes"
static const char other_title[] = "^(|id|idx|index|row|unnamed0|type|label)$|" AMOUNTS;

static bool matches(const char *name, const char *pattern)
{
    static GHashTable *compiled; /* a folder may hold thousands of files */
    if (!name) return false;
    if (!compiled) compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (void *)pattern, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
    g_autoptr(GString) plain = g_string_new("");
    for (; *name; name++)
        if (g_ascii_isalnum(*name) || (uint8_t)*name >= 0x80)
            g_string_append_c(plain, g_ascii_tolower(*name));
    return g_regex_match(g_hash_table_lookup(compiled, pattern), plain->str, 0, NULL);
}

static bool is_title(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(end_titles); i++)
        if (matches(name, end_titles[i][0]) || matches(name, end_titles[i][1])) return true;
    return matches(name, time_title) || matches(name, period_title) || matches(name, "^weight$");
}

/* A set of columns has a bit for each. */
typedef uint64_t column_set;
#define COLUMN(index) ((index) < 0 ? 0 : (column_set)1 << (index))

static int first_of(column_set set)
{
    return set ? __builtin_ctzll(set) : -1;
}

static int only_one(column_set set)
{
    return set & (set - 1) ? -1 : first_of(set);
}

static int usable_width(const cevo_head *head)
{
    return MIN(head->width, CEVO_MOST_COLUMNS);
}

static column_set titled(const cevo_head *head, const char *pattern)
{
    column_set set = 0;
    for (int i = 0; i < usable_width(head); i++)
        if (matches(head->columns[i].name, pattern)) set |= COLUMN(i);
    return set;
}

static column_set filled(const cevo_head *head)
{
    column_set set = 0;
    for (int i = 0; i < usable_width(head); i++)
        if (g_hash_table_size(head->columns[i].values) > (head->columns[i].name ? 1U : 0U) ||
            head->columns[i].kind)
            set |= COLUMN(i);
    return set;
}

static void find_titled_ends(const cevo_head *head, int *column)
{
    for (size_t i = 0; i < G_N_ELEMENTS(end_titles) && column[CEVO_SOURCE] < 0; i++) {
        int source = only_one(titled(head, end_titles[i][0]));
        int target = only_one(titled(head, end_titles[i][1]));
        if (source < 0 || target < 0) continue;
        column[CEVO_SOURCE] = source;
        column[CEVO_TARGET] = target;
    }
}

/* The last of three columns, unless something says that it is a weight or a node. */
static int time_by_position(const cevo_head *head, column_set possible)
{
    if (filled(head) != 7 || head->konect) return -1;
    int time = possible & COLUMN(2) ? 2 : only_one(possible);
    if (time < 0) return -1;
    const char *name = head->columns[time].name;
    if (name && head->separator != ' ' && !matches(name, timely_title)) return -1;
    if (name && *name && matches(name, other_title)) return -1;
    double overlap = cevo_head_overlap(head, 1, 2);
    bool third_is_node = overlap > 0.25 && overlap > 3 * cevo_head_overlap(head, 0, 1);
    return time == 2 && possible & COLUMN(0) && third_is_node ? -1 : time;
}

static int find_time(const cevo_head *head, cevo_layout *layout)
{
    column_set possible = 0, certain = 0, dates = 0;
    for (int i = 0; i < usable_width(head); i++) {
        if (i == layout->column[CEVO_SOURCE] || i == layout->column[CEVO_TARGET]) continue;
        if (head->columns[i].kind) possible |= COLUMN(i);
        if (head->columns[i].kind == CEVO_DATE) dates |= COLUMN(i);
        if (head->columns[i].only_time) certain |= COLUMN(i);
    }
    certain &= ~titled(head, other_title);
    column_set named = possible & titled(head, time_title);
    if (named) return named & certain || !certain ? only_one(named) : -1;
    if (dates) return only_one(dates);
    if (only_one(certain) >= 0) return first_of(certain);
    column_set periods = possible & titled(head, period_title);
    if (periods) return only_one(periods);
    layout->by_position = true;
    return !certain || certain & COLUMN(2) ? time_by_position(head, possible) : -1;
}

/* The first two columns left, if nothing else could be meant or they hold the same names. */
static void find_other_ends(const cevo_head *head, int *column)
{
    column_set left = filled(head) & ~COLUMN(column[CEVO_TIME]) & ~COLUMN(column[CEVO_WEIGHT]);
    left &= ~titled(head, AMOUNTS);
    if (__builtin_popcountll(left) > 2) left &= ~titled(head, other_title);
    int source = first_of(left), target = first_of(left & ~COLUMN(source));
    if (target < 0) return;
    int third = first_of(left & ~COLUMN(source) & ~COLUMN(target));
    if (third >= 0) {
        double overlap = cevo_head_overlap(head, source, target);
        double later = cevo_head_overlap(head, target, third);
        if (head->header_width ? overlap <= later : later > 0.25 && later > 2 * overlap) return;
    }
    column[CEVO_SOURCE] = source;
    column[CEVO_TARGET] = target;
}

static int find_named(const cevo_head *head, const char *wanted, const char *file, cevo_error *err)
{
    char *end;
    long number = strtol(wanted, &end, 10);
    if (!*end && number >= 1 && number <= usable_width(head)) return (int)number - 1;
    g_autofree char *folded = g_utf8_casefold(wanted, g_utf8_validate(wanted, -1, NULL) ? -1 : 0);
    column_set found = 0;
    for (int i = 0; i < usable_width(head) && head->columns[i].name; i++) {
        g_autofree char *name = g_utf8_casefold(head->columns[i].name, -1);
        if (*name && g_str_equal(name, folded)) found |= COLUMN(i);
    }
    if (only_one(found) < 0)
        cevo_fail(err, CEVO_BAD_INPUT, "%s has %s column '%s' among its %d. It begins:%s", file,
                  found ? "more than one" : "no", wanted, head->width, head->excerpt->str);
    return only_one(found);
}

static int take_named(const cevo_head *head, const char *list, bool is_snapshot, const char *file,
                      int *column, cevo_error *err)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    int count = (int)g_strv_length(names);
    if (count != 3 && !(count == 2 && is_snapshot))
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "columns is '%s'; give the source, target and time, as in 1,2,4", list);
    column_set used = 0;
    for (int role = 0; role < count; role++) {
        column[role] = find_named(head, g_strstrip(names[role]), file, err);
        if (used & COLUMN(column[role]))
            cevo_fail(err, CEVO_BAD_INPUT, "columns is '%s', which names one column twice", list);
        used |= COLUMN(column[role]);
    }
    return err->code;
}

/* The likeliest answer to a question about the columns. */
static void suggest(const cevo_head *head, bool is_snapshot, cevo_layout *layout)
{
    int source = layout->column[CEVO_SOURCE], target = layout->column[CEVO_TARGET];
    int time = layout->column[CEVO_TIME], best = 0;
    for (int i = 0; i < usable_width(head) && !is_snapshot && layout->column[CEVO_TIME] < 0; i++) {
        const cevo_head_column *column = &head->columns[i];
        int merit = column->kind ? (int)column->kind + column->only_time : 0;
        if (i == source || i == target || merit < MAX(best, 1) || (merit == best && best > 1))
            continue;
        best = merit;
        time = i;
    }
    column_set left = filled(head) & ~COLUMN(time) & ~titled(head, other_title);
    if (source < 0) {
        source = first_of(left);
        target = first_of(left & ~COLUMN(source));
    }
    if (target < 0 || (time < 0 && !is_snapshot)) return;
    g_snprintf(layout->suggestion, sizeof layout->suggestion, is_snapshot ? "%d,%d" : "%d,%d,%d",
               source + 1, target + 1, time + 1);
}

static int guess(const cevo_head *head, bool is_snapshot, const char *file, cevo_layout *layout,
                 cevo_error *err)
{
    int *column = layout->column;
    const char *doubt = NULL;
    find_titled_ends(head, column);
    if (!is_snapshot) column[CEVO_TIME] = find_time(head, layout);
    if (column[CEVO_SOURCE] < 0 && (is_snapshot || column[CEVO_TIME] >= 0))
        find_other_ends(head, column);
    if (column[CEVO_SOURCE] < 0) doubt = "cannot tell which columns hold the nodes";
    if (!is_snapshot && column[CEVO_TIME] < 0) doubt = "cannot tell which column holds the time";
    if (head->header_width && head->header_width == head->width - 1 &&
        filled(head) & COLUMN(usable_width(head) - 1))
        doubt = "the rows have one field more than the header";
    if (!doubt) return CEVO_OK;
    suggest(head, is_snapshot, layout);
    return cevo_fail(err, CEVO_BAD_INPUT,
                     "%s: %s; give --columns SOURCE,TARGET%s, by name or by number from 1. "
                     "It begins:%s",
                     file, doubt, is_snapshot ? "" : ",TIME", head->excerpt->str);
}

static const char *separator_name(char separator)
{
    static const char *const names[] = {"tabs", "semicolons", "bars", "commas", "spaces"};
    static const char separators[] = "\t;|, ";
    return names[strchr(separators, separator) - separators];
}

static const char *const role_names[CEVO_ROLES] = {"source", "target", "time", "weight"};

static void summarise(const cevo_head *head, cevo_layout *layout)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%d columns between %s", head->width, separator_name(head->separator));
    if (head->titles)
        g_string_append_printf(text, ", below %d skipped title line%s", head->titles,
                               head->titles > 1 ? "s" : "");
    for (int role = 0; role < CEVO_ROLES; role++) {
        int index = layout->column[role];
        if (index < 0) continue;
        const char *name = head->columns[index].name;
        g_string_append_printf(text, "%s %s is %d", role ? "," : ":", role_names[role], index + 1);
        if (name) g_string_append_printf(text, " '%s'", name);
        if (name) g_strlcpy(layout->titles[role], name, sizeof *layout->titles);
    }
    if (head->bipartite)
        g_string_append(text, "; the network is bipartite, but a name in both columns is one node");
    g_strlcpy(layout->summary, text->str, sizeof layout->summary);
    g_strlcpy(layout->excerpt, head->excerpt->str, sizeof layout->excerpt);
}

static void tabulate(const cevo_head *head, cevo_layout *layout)
{
    g_autoptr(GString) text = g_string_new("  column  read as  header and first value\n");
    for (int i = 0; i < usable_width(head); i++) {
        const cevo_head_column *column = &head->columns[i];
        const char *use = "unused";
        for (int role = 0; role < CEVO_ROLES; role++)
            if (layout->column[role] == i) use = role_names[role];
        bool named = column->name && *column->name;
        g_string_append_printf(text, "  %6d  %-7s  %s%s%s\n", i + 1, use, named ? column->name : "",
                               named ? ": " : "", column->example ? column->example : "");
        if (text->len < sizeof layout->table)
            g_strlcpy(layout->table, text->str, sizeof layout->table);
    }
}

int cevo_layout_find(const GString *text, const char *name, bool is_snapshot,
                     const cevo_settings *settings, cevo_layout *layout, cevo_error *err)
{
    g_auto(cevo_head) head;
    int least_width = is_snapshot ? 2 : 3;
    cevo_head_take(text, least_width, is_title, &head);
    *layout = (cevo_layout){head.separator, head.width, head.first_line, {-1, -1, -1, -1}};
    if (!head.width && (!head.titles || head.header_width)) return CEVO_OK;
    if (head.width < least_width)
        return cevo_fail(err, CEVO_BAD_INPUT, "%s: a row needs a source%s. It begins:%s", name,
                         is_snapshot ? " and a target"
                                     : ", a target and a time (for a file a snapshot, name their "
                                       "folder)",
                         head.excerpt->str);
    int *column = layout->column;
    if (settings->weight && !g_str_equal(settings->weight, "count"))
        column[CEVO_WEIGHT] = find_named(&head, settings->weight, name, err);
    if (settings->columns)
        take_named(&head, settings->columns, is_snapshot, name, column, err);
    else
        guess(&head, is_snapshot, name, layout, err);
    if (err->code) return err->code;
    for (int role = 0; role < CEVO_WEIGHT; role++)
        if (column[role] >= 0 && column[role] == column[CEVO_WEIGHT])
            return cevo_fail(err, CEVO_BAD_INPUT, "%s: the weight's column, %d, is already in use",
                             name, column[role] + 1);
    if (column[CEVO_TIME] >= 0) layout->time_kind = head.columns[column[CEVO_TIME]].kind;
    layout->may_have_hashtags = !head.columns[0].kind;
    summarise(&head, layout);
    tabulate(&head, layout);
    return CEVO_OK;
}
