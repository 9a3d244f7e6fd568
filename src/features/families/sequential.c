/* MF-PSF's sequential features (its Table 3). A community without a parent has changed in nothing,
 * and all its members are new. */
#include "features/workshop.h"

extern const cevo_family cevo_structural_family;

enum { JOINED, LEFT, LIFESPAN, JACCARD, TURNOVER };

static const cevo_term terms[TURNOVER] = {
    {"join_ratio", "share of members who are new"},
    {"left_ratio", "share of former members who left"},
    {"lifespan", "periods it has lasted"},
    {"jaccard", "overlap with its former membership"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    g_auto(cevo_columns) structure = cevo_columns_new();
    cevo_structural_family.name_columns(settings, &structure);
    for (guint i = 0; i < structure.names->len; i++) {
        g_autofree char *gloss = g_strconcat("change in ", structure.glosses->pdata[i], NULL);
        cevo_columns_add(columns, gloss, "%s_change", (char *)structure.names->pdata[i]);
    }
    cevo_columns_add_terms(columns, terms, TURNOVER);
}

static void fill_row(const cevo_bench *bench, const cevo_lineage *lineage, int width, float *row)
{
    if (lineage->parent >= 0) {
        const float *now = g_bytes_get_data(cevo_bench_recall(bench, lineage->snapshot), NULL);
        const float *then =
            g_bytes_get_data(cevo_bench_recall(bench, lineage->parent_snapshot), NULL);
        now += (size_t)lineage->community * width;
        then += (size_t)lineage->parent * width;
        for (int f = 0; f < width; f++) row[f] = now[f] - then[f];
    }
    double size = lineage->size, before = lineage->parent_size, shared = lineage->shared;
    row[width + JOINED] = (float)((size - shared) / size);
    row[width + LEFT] = (float)((before - shared) / MAX(before, 1));
    row[width + LIFESPAN] = (float)lineage->age;
    row[width + JACCARD] = (float)(shared / (size + before - shared));
}

static void connect(const cevo_workshop *workshop, cevo_bench *bench)
{
    const cevo_task *end = bench->tasks + workshop->sheet_count;
    int width = bench->tasks->width - TURNOVER;
    for (const cevo_task *task = bench->tasks; task < end; task++) {
        const cevo_block *block = cevo_sheet_find(task->sheet, CEVO_EACH_COMMUNITY, "structural");
        cevo_bench_keep(bench, task->snapshot->index,
                        g_bytes_new(block->values, block->rows * width * sizeof(float)));
    }
    cevo_batch_relay(workshop->batch, bench->past, workshop->settings->gap + 1);
    for (const cevo_task *task = bench->tasks; task < end; task++) {
        const cevo_lineage *lineages = cevo_lineages_of(workshop->tracker, task->snapshot->index);
        CEVO_MY_COMMUNITIES (c, task->snapshot)
            fill_row(bench, &lineages[c], width, cevo_row(task, c));
    }
}

const cevo_family cevo_sequential_family = {"MF-PSF: how the community differs from its parent.",
                                            "structural", name_columns, NULL, connect};
