#include "train/selection.h"

#include "features/family.h"

#include <math.h>

typedef struct {
    const char *name, *gloss;
    cevo_comparison comparison;
} comparison_row;

static const comparison_row comparisons[] = {
    {"change", "change in ", CEVO_CHANGE},
    {"rate", "relative change in ", CEVO_RATE_OF_CHANGE},
};
static const comparison_row as_stored = {"", "", CEVO_AS_STORED};
static const cevo_catalogue comparison_table = CEVO_CATALOGUE("comparison", comparisons);

/* One entry of the list. */
typedef struct {
    const char *family, *feature; /* NULL for all of the family's */
    const comparison_row *how;
} entry;

/* Ends the text at the mark, and returns what followed, or NULL. */
static char *cut_at(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (found) *found++ = '\0';
    return found;
}

static bool is_left_out(const cevo_reader *reader, const char *family)
{
    g_auto(GStrv) stored = cevo_read_texts(reader, "/", "left_out");
    g_auto(GStrv) left_out = g_strsplit(stored ? stored[0] : "", ",", -1);
    return g_strv_contains((const char **)left_out, family);
}

static void add_picks(cevo_selection *selection, const cevo_reader *reader, const char *path,
                      entry wanted)
{
    g_auto(GStrv) names = cevo_read_texts(reader, path, "columns");
    g_auto(GStrv) meanings = cevo_read_texts(reader, path, "meanings");
    guint width = cevo_read_shape(reader, path).width, family;
    if (!names || !meanings || g_strv_length(names) != width || g_strv_length(meanings) != width) {
        cevo_reader_damaged(reader, path);
        return;
    }
    cevo_catalogue features = {"feature", names, width, sizeof *names};
    if (wanted.feature && !cevo_lookup(&features, wanted.feature, reader->err)) return;
    if (!g_ptr_array_find_with_equal_func(selection->families, path, g_str_equal, &family)) {
        family = selection->families->len;
        g_ptr_array_add(selection->families, g_strdup(path));
    }
    for (guint i = 0; i < width; i++) {
        if (wanted.feature && !g_str_equal(wanted.feature, names[i])) continue;
        cevo_pick pick = {(int)family, (int)i, wanted.how->comparison};
        g_autofree char *name = g_strconcat(wanted.family, ".", names[i],
                                            pick.comparison ? ":" : "", wanted.how->name, NULL);
        if (g_ptr_array_find_with_equal_func(selection->names, name, g_str_equal, NULL)) continue;
        g_array_append_val(selection->picks, pick);
        g_ptr_array_add(selection->names, g_steal_pointer(&name));
        g_ptr_array_add(selection->meanings, g_strconcat(wanted.how->gloss, meanings[i], NULL));
        selection->compares |= pick.comparison != CEVO_AS_STORED;
    }
}

cevo_selection cevo_select(const cevo_reader *reader, const char *list, const char *method)
{
    cevo_selection selection = {g_ptr_array_new_with_free_func(g_free), CEVO_LIST(cevo_pick),
                                g_ptr_array_new_with_free_func(g_free),
                                g_ptr_array_new_with_free_func(g_free)};
    cevo_error *err = reader->err;
    g_auto(GStrv) texts = g_strsplit(list, ",", -1);
    for (char **text = texts; *text && !err->code; text++) {
        const char *how = cut_at(g_strstrip(*text), ':');
        entry wanted = {*text, cut_at(*text, '.'),
                        how ? cevo_lookup(&comparison_table, how, err) : &as_stored};
        if (!wanted.how || !cevo_lookup(&cevo_family_table, wanted.family, err) ||
            is_left_out(reader, wanted.family))
            continue;
        g_autofree char *path = g_strconcat("features/", wanted.family, NULL);
        if (cevo_reader_has(reader, path))
            add_picks(&selection, reader, path, wanted);
        else if (method)
            cevo_fail(
                err, CEVO_BAD_INPUT,
                "%s lacks the %s features, which %s needs; make it with 'cevo run --method %s'",
                reader->name, wanted.family, method, method);
        else
            cevo_fail(err, CEVO_BAD_INPUT, "%s lacks the %s features, which --families names",
                      reader->name, wanted.family);
    }
    if (selection.picks->len == 0)
        cevo_fail(err, CEVO_BAD_INPUT, "the input of %s allows none of the features in '%s'",
                  reader->name, list);
    return selection;
}

float cevo_compare_with_parent(cevo_comparison comparison, float own, float parents)
{
    if (comparison == CEVO_CHANGE) return own - parents;
    return fabsf(parents) < 1e-9F ? 0 : (own - parents) / fabsf(parents);
}

void cevo_selection_clear(cevo_selection *selection)
{
    g_clear_pointer(&selection->families, g_ptr_array_unref);
    g_clear_pointer(&selection->picks, g_array_unref);
    g_clear_pointer(&selection->names, g_ptr_array_unref);
    g_clear_pointer(&selection->meanings, g_ptr_array_unref);
}
