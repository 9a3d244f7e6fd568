/* The edge list, divided among the ranks. */
#pragma once

#include "read/layout.h"
#include "read/names.h"

/* One row. Its ends are in the file's order, and equal in a self-loop. */
typedef struct {
    cevo_node source, target;
    double time; /* Unix seconds for dates; otherwise as in the file */
} cevo_contact;

typedef struct {
    cevo_contact *contacts; /* this rank's share of the rows, by rising time */
    double *weights;        /* beside them; NULL unless --weight names a column */
    int64_t count;
    cevo_names names;

    /* The rest is equal on all ranks. */
    const char *source;       /* the input, as messages name it */
    int64_t rows, self_loops; /* as in the file */
    char checksum[65];        /* of the rows as read, in any order, and the seed; in hexadecimal */

    cevo_layout layout;     /* of the first file that has a row */
    int64_t comments;       /* lines skipped among the rows */
    int64_t twins;          /* names that are another but for the encoding of an accent */
    int32_t snapshot_files; /* 0 unless each file is a snapshot, whose time is its place from 0 */
    double ticks_a_second;  /* 0 unless the times count from the Unix epoch */
    bool in_years, weighs_by_count;
    const char *unit, *spelling; /* in words; the spelling is NULL where there was no choice */

    /* Where reading failed for want of --columns or --time-format, the likeliest value. */
    const char *likely_columns, *likely_time_format;
} cevo_stream;

/* Collective. Reads the files in settings->operands, or else settings->input, and logs how.
 * Clear the stream whether or not it fails. */
int cevo_stream_read(cevo_team world, const cevo_settings *settings, cevo_stream *stream,
                     cevo_error *err);

/* Local. This rank's contacts with start <= time < end. */
cevo_range cevo_stream_between(const cevo_stream *stream, double start, double end);

void cevo_stream_clear(cevo_stream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_stream, cevo_stream_clear)
