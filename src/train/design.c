#include "train/design.h"

#include "kernels/sort.h"

#include <math.h>

enum { SLAB_ROWS = 4096 };

static void name_family(cevo_design *design, const char *family)
{
    g_autofree char *path = g_strconcat("features/", family, NULL);
    if (!cevo_reader_has(design->reader, path)) {
        cevo_fail(design->reader->err, CEVO_BAD_INPUT,
                  "%s lacks the %s features, which %s needs; make it with 'cevo run --method %s'",
                  design->reader->name, family, design->method->name, design->method->name);
        return;
    }
    g_auto(GStrv) names = cevo_read_texts(design->reader, path, "columns");
    g_auto(GStrv) meanings = cevo_read_texts(design->reader, path, "meanings");
    guint width = cevo_read_shape(design->reader, path).width;
    if (!names || !meanings || g_strv_length(names) != width || g_strv_length(meanings) != width) {
        cevo_reader_damaged(design->reader, path);
        return;
    }
    for (guint i = 0; i < width; i++) {
        g_ptr_array_add(design->names, g_strconcat(family, ".", names[i], NULL));
        g_ptr_array_add(design->meanings, g_strdup(meanings[i]));
    }
}

static void name_ancestor(cevo_design *design, const char *name, const char *meaning, int back)
{
    g_ptr_array_add(design->names, g_strdup_printf("%s[t-%d]", name, back));
    g_ptr_array_add(design->meanings,
                    g_strdup_printf("%s, %d period%s ago", meaning, back, back > 1 ? "s" : ""));
}

/* Without those that the run's input did not allow. */
static GStrv possible_families(const cevo_reader *reader, const char *families)
{
    g_auto(GStrv) stored = cevo_read_texts(reader, "/", "left_out");
    g_auto(GStrv) left_out = g_strsplit(stored ? stored[0] : "", ",", -1);
    g_auto(GStrv) wanted = g_strsplit(families, ",", -1);
    g_autoptr(GStrvBuilder) possible = g_strv_builder_new();
    for (char **family = wanted; *family; family++)
        if (!g_strv_contains((const char **)left_out, *family))
            g_strv_builder_add(possible, *family);
    return g_strv_builder_end(possible);
}

cevo_design cevo_design_open(const cevo_reader *reader, const cevo_settings *settings,
                             const cevo_history *history, const cevo_method *method)
{
    cevo_design design = {reader,
                          settings,
                          history,
                          method,
                          possible_families(reader, method->families),
                          method->chained ? settings->chain : 1,
                          .names = g_ptr_array_new_with_free_func(g_free),
                          .meanings = g_ptr_array_new_with_free_func(g_free)};
    for (char **family = design.families; *family; family++) name_family(&design, *family);
    design.width = (int)design.names->len;
    for (int back = 1; back < design.chain; back++)
        for (int i = 0; i < design.width; i++)
            name_ancestor(&design, design.names->pdata[i], design.meanings->pdata[i], back);
    for (int back = 1; back < design.chain; back++)
        name_ancestor(&design, "chain.event", "the same event", back);
    return design;
}

void cevo_design_clear(cevo_design *design)
{
    g_clear_pointer(&design->families, g_strfreev);
    g_clear_pointer(&design->names, g_ptr_array_unref);
    g_clear_pointer(&design->meanings, g_ptr_array_unref);
}

static int64_t ancestor(const cevo_history *history, int64_t row, int back)
{
    while (back-- > 0 && row >= 0) row = history->parents[row];
    return row;
}

GArray *cevo_design_rows(const cevo_design *design, int32_t first, int32_t end)
{
    const cevo_history *history = design->history;
    int least_chain = design->settings->full_chains ? design->chain : 1;
    GArray *rows = CEVO_LIST(int64_t);
    for (int64_t row = history->starts[first]; row < history->starts[end]; row++)
        if (history->outcomes[row] >= 0 && ancestor(history, row, least_chain - 1) >= 0)
            g_array_append_val(rows, row);
    return rows;
}

/* A stored row, and where its features go. */
typedef struct {
    uint64_t row;
    float *to;
} request;

/* Reads the slabs that the rising requests touch. Returns the family's width. */
static int read_family(const cevo_design *design, const char *family, const GArray *requests,
                       int offset)
{
    g_autofree char *path = g_strconcat("features/", family, NULL);
    int width = cevo_read_shape(design->reader, path).width;
    bool compress = design->method->classifier->compresses;
    g_autofree float *slab = CEVO_NEW(float, (size_t)SLAB_ROWS *width);
    cevo_range held = {0, 0};
    for (guint i = 0; i < requests->len; i++) {
        request wanted = CEVO_ITEMS(request, requests)[i];
        int64_t row = (int64_t)wanted.row;
        if (row >= held.end) {
            held = (cevo_range){row, MIN(row + SLAB_ROWS, design->history->count)};
            cevo_read_column(design->reader, path,
                             (cevo_shape){0, width, CEVO_FLOAT32, sizeof *slab}, held, slab);
            for (float *x = slab; x < slab + (held.end - held.first) * width; x++) {
                if (!isfinite(*x)) cevo_reader_damaged(design->reader, path);
                if (compress && *x != 0) *x = copysignf(log1pf(fabsf(*x)), *x);
            }
        }
        memcpy(wanted.to + offset, slab + (row - held.first) * width, width * sizeof *slab);
    }
    return width;
}

cevo_sample cevo_sample_read(const cevo_design *design, GArray *rows)
{
    int columns = (int)design->names->len;
    cevo_sample sample = {rows, {rows->len, columns, CEVO_NEW(float, (size_t)rows->len *columns)}};
    g_autoptr(GArray) requests = CEVO_LIST(request);
    for (guint i = 0; i < rows->len; i++) {
        int64_t row = CEVO_ITEMS(int64_t, rows)[i];
        for (int back = 0; back < design->chain && row >= 0; back++) {
            request wanted = {row, cevo_matrix_row(sample.x, i) + back * design->width};
            g_array_append_val(requests, wanted);
            row = design->history->parents[row];
        }
    }
    cevo_sort_by_key(requests->data, requests->len, sizeof(request));
    int offset = 0;
    for (char **family = design->families; *family; family++)
        offset += read_family(design, *family, requests, offset);
    return sample;
}

bool cevo_sample_aim(const cevo_design *design, cevo_sample *sample, int target)
{
    const cevo_history *history = design->history;
    for (guint i = 0; i < sample->rows->len; i++) {
        float *flags = cevo_matrix_row(sample->x, i) + design->chain * design->width;
        for (int back = 1; back < design->chain; back++) {
            /* An ancestor's own events, which ended by now; never its label, which may not have. */
            int64_t row = ancestor(history, CEVO_ITEMS(int64_t, sample->rows)[i], back);
            flags[back - 1] = (float)(row >= 0 && (target == CEVO_ALIVE ||
                                                   history->rows[row].happened[target] > 0));
        }
    }
    return design->chain > 1;
}

void cevo_sample_clear(cevo_sample *sample)
{
    g_clear_pointer(&sample->rows, g_array_unref);
    g_clear_pointer(&sample->x.values, g_free);
}
