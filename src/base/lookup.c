#include "base/lookup.h"

#include "kernels/arrays.h"

enum { LONGEST_LIST_SHOWN = 20 };

static size_t edit_distance(const char *typed, const char *name)
{
    size_t length = strlen(name);
    g_autofree size_t *row = CEVO_NEW(size_t, length + 1);
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*typed) != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

char *cevo_catalogue_names(const cevo_catalogue *catalogue)
{
    GString *names = g_string_new("");
    for (size_t i = 0; i < catalogue->count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", cevo_catalogue_name(catalogue, i));
    return g_string_free(names, FALSE);
}

const void *cevo_lookup(const cevo_catalogue *catalogue, const char *name, cevo_error *err)
{
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < catalogue->count; i++) {
        const char *candidate = cevo_catalogue_name(catalogue, i);
        if (strcmp(candidate, name) == 0) return cevo_catalogue_row(catalogue, i);
        size_t distance = edit_distance(name, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    g_autofree char *names = cevo_catalogue_names(catalogue);
    bool listed = catalogue->count <= LONGEST_LIST_SHOWN;
    cevo_fail(err, CEVO_BAD_INPUT, "unknown %s '%s'; did you mean '%s'?%s%s", catalogue->kind, name,
              nearest, listed ? " The choices: " : "", listed ? names : "");
    return NULL;
}

GPtrArray *cevo_lookup_list(const cevo_catalogue *catalogue, const char *names, cevo_error *err)
{
    GPtrArray *rows = g_ptr_array_new();
    if (strcmp(names, "none") == 0) return rows;
    g_auto(GStrv) parts = g_strsplit(names, ",", -1);
    for (char **part = parts; *part; part++) {
        const void *row = cevo_lookup(catalogue, g_strstrip(*part), err);
        if (row && !g_ptr_array_find(rows, row, NULL)) g_ptr_array_add(rows, (void *)row);
    }
    return rows;
}
