/* Writing tables to a run's file: a group a table, and a dataset a column. Every function is
 * collective on the writer's team, with the same arguments but for the rows. After a failure they
 * do nothing, so it is enough to check `err` between batches and on closing. */
#pragma once

#include "store/hdf5_types.h"
#include "store/output.h"

typedef struct {
    cevo_team team;
    const cevo_output *output;
    cevo_error *err;
    hid_t file;
    GPtrArray *written; /* what each dataset must hold when it is read back */
} cevo_writer;

/* Starts a new file, or adds to one that an earlier writer closed. Close it either way. */
cevo_writer cevo_writer_create(cevo_team team, const cevo_output *output, cevo_error *err);
cevo_writer cevo_writer_reopen(cevo_team team, const cevo_output *output, cevo_error *err);

/* Adds rows to a table, or creates it. This rank's rows are in `segments` runs, of counts[s] rows.
 * In the file they are in order of segment, and then of rank. */
void cevo_write_segments(cevo_writer *writer, const cevo_schema *schema, const void *rows,
                         const int64_t *counts, int segments);

/* The same with one segment. */
void cevo_write(cevo_writer *writer, const cevo_schema *schema, const void *rows, int64_t count);

/* Attributes of the file. */
void cevo_write_text(cevo_writer *writer, const char *name, const char *text);
void cevo_write_number(cevo_writer *writer, const char *name, double number);

/* Copies a group from another file. Only for a team of one. */
void cevo_write_copy(cevo_writer *writer, hid_t from, const char *group);

/* Also reads everything back: on a full disk, MPI-IO can report success and store wrong data. */
int cevo_writer_close(cevo_writer *writer);
