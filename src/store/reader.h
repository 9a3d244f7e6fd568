/* Reading a run's file. Everything here is local. A failure is recorded in the reader's `err`, and
 * the call still gives a harmless value: zeros, empty text or an empty list. */
#pragma once

#include "base/settings.h"
#include "mpi/team.h"
#include "store/hdf5_types.h"

typedef struct {
    hid_t file;
    const char *name; /* for messages */
    cevo_error *err;
} cevo_reader;

/* Refuses a file that is not cevo's, or is from a later version. Clear it either way. */
cevo_reader cevo_reader_open(const char *path, const char *name, cevo_error *err);
void cevo_reader_clear(cevo_reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_reader, cevo_reader_clear)

/* Records that what the file holds at `path` makes no sense. */
int cevo_reader_damaged(const cevo_reader *reader, const char *path);

bool cevo_reader_has(const cevo_reader *reader, const char *path);

/* The names in a group: a table's columns in their order, or else alphabetically. */
GStrv cevo_read_children(const cevo_reader *reader, const char *group);

/* An attribute. The list is NULL, without an error, where there is no such attribute. */
GStrv cevo_read_texts(const cevo_reader *reader, const char *path, const char *attribute);
double cevo_read_number(const cevo_reader *reader, const char *attribute);

/* Applies the settings that the run was made with. */
int cevo_read_settings(const cevo_reader *reader, cevo_settings *settings);

/* How a column, such as "events/track", is stored. */
typedef struct {
    int64_t rows;
    int width;
    cevo_type type;
    size_t size;
} cevo_shape;

cevo_shape cevo_read_shape(const cevo_reader *reader, const char *column);

/* Some rows of a column, converted to the type, size and width in `as`. Free each string with
 * H5free_memory. */
void cevo_read_column(const cevo_reader *reader, const char *column, cevo_shape as, cevo_range rows,
                      void *values);

/* Some rows of a table without strings, as the schema's structs. The caller frees them. */
void *cevo_read_table(const cevo_reader *reader, const cevo_schema *schema, cevo_range rows);

/* All of a table's rows, and those of one snapshot. */
cevo_range cevo_all_rows(const cevo_reader *reader, const char *table);
cevo_range cevo_snapshot_rows(const cevo_reader *reader, const char *table, int32_t snapshot);

/* The names of the nodes with these numbers; NULL numbers means the first `count`. */
GPtrArray *cevo_read_names(const cevo_reader *reader, const int64_t *numbers, size_t count);
