#include "features/workshop.h"

#include "features/timeline.h"
#include "mpi/stages.h"

cevo_workshop cevo_workshop_open(const GPtrArray *wanted, const cevo_settings *settings,
                                 const cevo_batch *batch, const cevo_tracker *tracker)
{
    const cevo_family_entry *entries = cevo_family_table.rows;
    size_t count = cevo_family_table.count;
    g_autofree bool *chosen = CEVO_NEW(bool, count);
    for (size_t i = count; i-- > 0;) {
        chosen[i] = g_ptr_array_find((GPtrArray *)wanted, &entries[i], NULL);
        for (size_t later = i + 1; later < count; later++)
            chosen[i] |= chosen[later] && !g_strcmp0(entries[later].family->needs, entries[i].name);
    }

    cevo_workshop workshop = {settings, batch, tracker, CEVO_NEW(cevo_bench, count),
                              .left_out = g_string_new("")};
    for (size_t i = 0; i < count; i++) {
        if (!chosen[i]) continue;
        cevo_bench bench = {entries[i].name, entries[i].family, cevo_columns_new()};
        bench.family->name_columns(settings, &bench.columns);
        if (bench.columns.names->len == 0) {
            g_string_append_printf(workshop.left_out, "%s%s", workshop.left_out->len ? "," : "",
                                   bench.name);
            cevo_columns_clear(&bench.columns);
            continue;
        }
        bench.past = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
        workshop.benches[workshop.bench_count++] = bench;
        workshop.looks_back |= bench.family->looks_back;
    }
    return workshop;
}

static void clear_batch(cevo_workshop *workshop)
{
    for (int i = 0; i < workshop->sheet_count; i++) cevo_sheet_clear(&workshop->sheets[i]);
    g_free(workshop->sheets);
    for (int b = 0; b < workshop->bench_count; b++) g_free(workshop->benches[b].tasks);
}

void cevo_workshop_begin(cevo_workshop *workshop)
{
    clear_batch(workshop);
    int count = workshop->sheet_count = workshop->batch->count;
    workshop->sheets = CEVO_NEW(cevo_sheet, count);
    for (int i = 0; i < count; i++)
        workshop->sheets[i] = cevo_sheet_of(&workshop->batch->mine[i], workshop->settings);
    for (int b = 0; b < workshop->bench_count; b++)
        workshop->benches[b].tasks = CEVO_NEW(cevo_task, count);
}

static void merge_rows(const cevo_task *task)
{
    cevo_team_merge(task->snapshot->team, task->rows,
                    sizeof(float) * task->width * task->snapshot->communities.count);
}

void cevo_workshop_compute(cevo_workshop *workshop, int snapshot)
{
    cevo_sheet *sheet = &workshop->sheets[snapshot];
    for (int b = 0; b < workshop->bench_count; b++) {
        cevo_bench *bench = &workshop->benches[b];
        cevo_stage(bench->name);
        float *rows = cevo_sheet_add(sheet, CEVO_EACH_COMMUNITY, bench->name, bench->family->about,
                                     &bench->columns);
        cevo_task *task = &bench->tasks[snapshot];
        *task = (cevo_task){bench,
                            sheet,
                            sheet->snapshot,
                            workshop->settings,
                            rows,
                            (int)bench->columns.names->len};
        if (!bench->family->compute) continue;
        bench->family->compute(task);
        merge_rows(task);
    }
    g_clear_pointer(&sheet->timeline, cevo_timeline_free);
}

void cevo_workshop_connect(cevo_workshop *workshop)
{
    for (int b = 0; b < workshop->bench_count; b++) {
        cevo_bench *bench = &workshop->benches[b];
        if (!bench->family->connect) continue;
        cevo_stage(bench->name);
        bench->family->connect(workshop, bench);
        for (int i = 0; i < workshop->sheet_count; i++) merge_rows(&bench->tasks[i]);
    }
}

void cevo_workshop_clear(cevo_workshop *workshop)
{
    clear_batch(workshop);
    for (int b = 0; b < workshop->bench_count; b++) {
        cevo_bench *bench = &workshop->benches[b];
        cevo_columns_clear(&bench->columns);
        g_hash_table_unref(bench->past);
        if (bench->state) bench->free_state(bench->state);
    }
    g_free(workshop->benches);
    g_string_free(workshop->left_out, TRUE);
    *workshop = (cevo_workshop){0};
}

void cevo_bench_keep(cevo_bench *bench, int32_t snapshot, GBytes *bytes)
{
    g_hash_table_insert(bench->past, GINT_TO_POINTER(snapshot), bytes);
}

GBytes *cevo_bench_recall(const cevo_bench *bench, int32_t snapshot)
{
    return g_hash_table_lookup(bench->past, GINT_TO_POINTER(snapshot));
}
