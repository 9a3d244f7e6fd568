#include "train/design.h"

#include "kernels/sort.h"
#include "train/pca.h"

#include <math.h>

enum { SLAB_ROWS = 4096 };

static void name_ancestor(cevo_design *design, const char *name, const char *meaning, int back)
{
    g_ptr_array_add(design->names, g_strdup_printf("%s[t-%d]", name, back));
    g_ptr_array_add(design->meanings,
                    g_strdup_printf("%s, %d period%s ago", meaning, back, back > 1 ? "s" : ""));
}

static cevo_selection select_features(const cevo_reader *reader, const cevo_settings *settings,
                                      const cevo_method *method)
{
    if (!g_str_equal(settings->families, "own"))
        return cevo_select(reader, settings->families, NULL);
    return cevo_select(reader, method->families, method->name);
}

cevo_design cevo_design_open(const cevo_reader *reader, const cevo_settings *settings,
                             const cevo_history *history, const cevo_method *method)
{
    cevo_design design = {reader, settings, history, g_memdup2(method, sizeof *method)};
    design.classifier = cevo_classifier_for(method, settings, reader->err);
    design.method->classifier =
        settings->pca ? cevo_pca_around(design.classifier) : design.classifier;
    design.selection = select_features(reader, settings, method);
    design.chain = method->chained ? settings->chain : 1;
    design.names = g_steal_pointer(&design.selection.names);
    design.meanings = g_steal_pointer(&design.selection.meanings);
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
    g_clear_pointer(&design->method, g_free);
    cevo_selection_clear(&design->selection);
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

/* A stored row, and where its features go. A parent's row is earlier, and so comes first: it leaves
 * its values in its child's compared columns. */
typedef struct {
    uint64_t row;
    float *to;
    bool as_parent;
} request;

static float tamed(const cevo_design *design, float x)
{
    bool compress = design->method->classifier->compresses && x != 0;
    return compress ? copysignf(log1pf(fabsf(x)), x) : x;
}

/* From one family's row, as it is stored and as the classifier wants it. */
static void serve(const cevo_design *design, int family, request wanted, const float *stored,
                  const float *ready)
{
    const cevo_pick *pick = CEVO_ITEMS(cevo_pick, design->selection.picks);
    for (float *to = wanted.to; to < wanted.to + design->width; to++, pick++) {
        if (pick->family != family) continue;
        if (pick->comparison == CEVO_AS_STORED) {
            if (!wanted.as_parent) *to = ready[pick->column];
        } else if (wanted.as_parent) {
            *to = stored[pick->column];
        } else if (design->history->parents[wanted.row] >= 0) {
            *to = tamed(design,
                        cevo_compare_with_parent(pick->comparison, stored[pick->column], *to));
        }
    }
}

/* Reads the slabs that the rising requests touch. */
static void read_family(const cevo_design *design, int family, const GArray *requests)
{
    const char *path = design->selection.families->pdata[family];
    int width = cevo_read_shape(design->reader, path).width;
    g_autofree float *slab = CEVO_NEW(float, (size_t)SLAB_ROWS *width);
    g_autofree float *ready = CEVO_NEW(float, width);
    cevo_range held = {0, 0};
    int64_t last = -1;
    for (guint i = 0; i < requests->len; i++) {
        request wanted = CEVO_ITEMS(request, requests)[i];
        int64_t row = (int64_t)wanted.row;
        if (row >= held.end) {
            held = (cevo_range){row, MIN(row + SLAB_ROWS, design->history->count)};
            cevo_read_column(design->reader, path,
                             (cevo_shape){0, width, CEVO_FLOAT32, sizeof *slab}, held, slab);
        }
        const float *stored = slab + (row - held.first) * width;
        for (int j = 0; j < width && row != last; j++) {
            if (!isfinite(stored[j])) cevo_reader_damaged(design->reader, path);
            ready[j] = tamed(design, stored[j]);
        }
        last = row;
        serve(design, family, wanted, stored, ready);
    }
}

cevo_sample cevo_sample_read(const cevo_design *design, GArray *rows)
{
    int columns = (int)design->names->len;
    cevo_sample sample = {rows, {rows->len, columns, CEVO_NEW(float, (size_t)rows->len *columns)}};
    g_autoptr(GArray) requests = CEVO_LIST(request);
    for (guint i = 0; i < rows->len; i++) {
        int64_t row = CEVO_ITEMS(int64_t, rows)[i];
        for (int back = 0; back < design->chain && row >= 0; back++) {
            request own = {row, cevo_matrix_row(sample.x, i) + back * design->width};
            g_array_append_val(requests, own);
            row = design->history->parents[row];
            request parents = {row, own.to, .as_parent = true};
            if (row >= 0 && design->selection.compares) g_array_append_val(requests, parents);
        }
    }
    cevo_sort_by_key(requests->data, requests->len, sizeof(request));
    for (guint family = 0; family < design->selection.families->len; family++)
        read_family(design, (int)family, requests);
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
