/* A feature family gives each community a row of numbers. It is one file in families/, and one row
 * in families.c. It may use nothing from after the end of the snapshot's window. */
#pragma once

#include "features/sheet.h"

typedef struct cevo_workshop cevo_workshop;
typedef struct cevo_bench cevo_bench;

/* One family's work on one snapshot. */
typedef struct {
    cevo_bench *bench;
    cevo_sheet *sheet;
    const cevo_snapshot *snapshot;
    const cevo_settings *settings;
    float *rows; /* a zeroed row for each community */
    int width;
} cevo_task;

static inline float *cevo_row(const cevo_task *task, int32_t community)
{
    return task->rows + (size_t)community * task->width;
}

/* Both steps are optional. In each, a rank fills its share of the rows (CEVO_MY_COMMUNITIES is one
 * way to divide them), and the team's rows are then merged. Two ranks may fill a row alike. */
typedef struct {
    const char *about;
    const char *needs; /* an earlier family whose rows it reads, or NULL */
    /* Naming none leaves the family out, where the input does not allow it. */
    void (*name_columns)(const cevo_settings *settings, cevo_columns *columns);
    /* From one snapshot alone. Collective on its team. */
    void (*compute)(const cevo_task *task);
    /* From history, once the batch is tracked. Collective on the world; see workshop.h. */
    void (*connect)(const cevo_workshop *workshop, cevo_bench *bench);
    bool looks_back; /* it reads contacts from before the window */
} cevo_family;

/* Its rows are cevo_family_entry. */
extern const cevo_catalogue cevo_family_table;

typedef struct {
    const char *name;
    const cevo_family *family;
} cevo_family_entry;
