/* Runs the wanted feature families on batch after batch. */
#pragma once

#include "features/family.h"
#include "track/tracker.h"

/* A family's place of work, for the whole run. */
struct cevo_bench {
    const char *name;
    const cevo_family *family;
    cevo_columns columns;
    cevo_task *tasks; /* one for each of batch->mine */
    GHashTable *past; /* GBytes by snapshot, for cevo_batch_relay */
    void *state;      /* whatever else it carries from batch to batch */
    GDestroyNotify free_state;
};

struct cevo_workshop {
    const cevo_settings *settings;
    const cevo_batch *batch;
    const cevo_tracker *tracker;
    cevo_bench *benches;
    int bench_count;
    cevo_sheet *sheets; /* one for each of batch->mine */
    int sheet_count;
    bool looks_back;
    GString *left_out; /* a comma list of the wanted families that the input does not allow */
};

/* Local. For the `wanted` rows of cevo_family_table, and those that they need. Borrows the rest. */
cevo_workshop cevo_workshop_open(const GPtrArray *wanted, const cevo_settings *settings,
                                 const cevo_batch *batch, const cevo_tracker *tracker);

/* For each batch: begin, which is local; compute each of batch->mine, which is collective on the
 * team; and after tracking, connect, which is collective on the world. */
void cevo_workshop_begin(cevo_workshop *workshop);
void cevo_workshop_compute(cevo_workshop *workshop, int snapshot);
void cevo_workshop_connect(cevo_workshop *workshop);

void cevo_workshop_clear(cevo_workshop *workshop);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_workshop, cevo_workshop_clear)

/* For a family's use of bench->past. `keep` takes the bytes over. */
void cevo_bench_keep(cevo_bench *bench, int32_t snapshot, GBytes *bytes);
GBytes *cevo_bench_recall(const cevo_bench *bench, int32_t snapshot);
