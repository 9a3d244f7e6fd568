/* Everything that the feature families have worked out about one snapshot. Each rank of the
 * snapshot's team holds all of it. */
#pragma once

#include "base/schema.h"
#include "kernels/centrality.h"
#include "windows/snapshot.h"

/* The names of a matrix's columns, and what each means in plain words. */
typedef struct {
    GPtrArray *names, *glosses;
} cevo_columns;

cevo_columns cevo_columns_new(void);
/* `name` is a printf format. */
void cevo_columns_add(cevo_columns *columns, const char *gloss, const char *name, ...)
    G_GNUC_PRINTF(3, 4);
void cevo_columns_clear(cevo_columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_columns, cevo_columns_clear)

/* For tables of columns. */
typedef struct {
    const char *name, *gloss;
} cevo_term;

void cevo_columns_add_terms(cevo_columns *columns, const cevo_term *terms, size_t count);

typedef enum { CEVO_EACH_COMMUNITY, CEVO_EACH_MEMBER, CEVO_EACH_NODE } cevo_block_kind;

/* Values that the run stores: in the features, the members or the embeddings, by their kind. */
typedef struct {
    cevo_block_kind kind;
    cevo_column column;
    int64_t rows;
    void *values;
} cevo_block;

typedef struct {
    const cevo_snapshot *snapshot;
    const cevo_settings *settings;
    GPtrArray *blocks;
    double *local, *global; /* see node_features.h */
    double sampling_error;
    struct cevo_timeline *timeline; /* see timeline.h; kept only while the snapshot is computed */
} cevo_sheet;

cevo_sheet cevo_sheet_of(const cevo_snapshot *snapshot, const cevo_settings *settings);

/* Local. Adds a zeroed block of floats, or of int8_t where `columns` is NULL, and returns its
 * values. Every snapshot must add the same blocks in the same order. */
void *cevo_sheet_add(cevo_sheet *sheet, cevo_block_kind kind, const char *name, const char *about,
                     const cevo_columns *columns);

/* Local. The block that an earlier family added. */
const cevo_block *cevo_sheet_find(const cevo_sheet *sheet, cevo_block_kind kind, const char *name);

void cevo_sheet_clear(cevo_sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_sheet, cevo_sheet_clear)
