/* Finding a row by name in one of the tables: commands, settings, detectors, families, methods. */
#pragma once

#include "base/error.h"

/* An array of structs whose first field is their name. */
typedef struct {
    const char *kind; /* "detector" */
    const void *rows;
    size_t count, row_size;
} cevo_catalogue;

#define CEVO_CATALOGUE(kind, rows)                     \
    {                                                  \
        kind, rows, G_N_ELEMENTS(rows), sizeof *(rows) \
    }

static inline const void *cevo_catalogue_row(const cevo_catalogue *catalogue, size_t i)
{
    return (const char *)catalogue->rows + i * catalogue->row_size;
}

static inline const char *cevo_catalogue_name(const cevo_catalogue *catalogue, size_t i)
{
    return *(const char *const *)cevo_catalogue_row(catalogue, i);
}

/* Local. The row, or NULL and an error that suggests the nearest name. */
const void *cevo_lookup(const cevo_catalogue *catalogue, const char *name, cevo_error *err);

/* Local. The rows that a comma list names, each once; "none" names no row. On failure, those
 * found so far. */
GPtrArray *cevo_lookup_list(const cevo_catalogue *catalogue, const char *names, cevo_error *err);

/* "lfm, leiden, louvain". The caller frees it. */
char *cevo_catalogue_names(const cevo_catalogue *catalogue);
