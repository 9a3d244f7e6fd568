/* A table in memory is an array of structs. Its schema says how each field is stored. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An unknown value is -1 in whole numbers, and NaN in the others. */
typedef enum {
    CEVO_BYTE,
    CEVO_INT8,
    CEVO_INT32,
    CEVO_INT64,
    CEVO_FLOAT32,
    CEVO_FLOAT64,
    CEVO_LABEL, /* an array of char, padded with NULs */
    CEVO_STRING /* a pointer to char; parallel HDF5 cannot write these, so only one rank may */
} cevo_type;

typedef struct {
    const char *name;
    cevo_type type;
    size_t offset, size; /* of one value */
    const char *about;
    bool is_node;               /* holds rows of the table of names */
    GPtrArray *parts, *glosses; /* the name and meaning of each value, if a row has several */
} cevo_column;

static inline int cevo_column_width(const cevo_column *column)
{
    return column->parts ? (int)column->parts->len : 1;
}

typedef struct {
    const char *name, *about;
    size_t row_size;
    const cevo_column *columns;
    size_t column_count;
} cevo_schema;

/* clang-format off */
#define CEVO_TYPE_OF(value) _Generic(&(value),                              \
    int8_t *: CEVO_INT8, int32_t *: CEVO_INT32, int64_t *: CEVO_INT64,      \
    float *: CEVO_FLOAT32, double *: CEVO_FLOAT64, char **: CEVO_STRING,    \
    default: CEVO_LABEL)

/* The rest of the arguments are `about` and any later fields of a cevo_column. */
#define CEVO_COLUMN_AS(name, row, field, ...) \
    {name, CEVO_TYPE_OF(((row *)0)->field), offsetof(row, field), sizeof((row *)0)->field, __VA_ARGS__}
#define CEVO_COLUMN(row, field, ...) CEVO_COLUMN_AS(#field, row, field, __VA_ARGS__)
#define CEVO_SCHEMA(name, row, columns, about) {name, about, sizeof(row), columns, G_N_ELEMENTS(columns)}
/* clang-format on */

#define CEVO_SNAPSHOT_COLUMN(row) CEVO_COLUMN(row, snapshot, "The snapshot, from 0.")
#define CEVO_COMMUNITY_COLUMN(row) \
    CEVO_COLUMN(row, community, "The community, from 0 within its snapshot, largest first.")
#define CEVO_SET_LABEL(field, text) g_strlcpy(field, text, sizeof(field))
