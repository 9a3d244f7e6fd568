/* Checking that a closed file holds what was written to it. A dataset's checksum is a sum over its
 * rows, so one rank may write a row and another read it. */
#pragma once

#include "mpi/team.h"
#include "store/hdf5_types.h"

typedef struct {
    char *path;
    cevo_type type;
    size_t size;
    int width;
    int64_t first, rows; /* rows from `first` on were written */
    uint64_t checksum;   /* of this rank's rows */
} cevo_expectation;

/* Local. Quicker than cevo_key_of_text, which matters for gigabytes. */
uint64_t cevo_checksum(uint64_t key, const void *values, size_t size);

/* A list of expectations, which every rank must add in the same order. */
GPtrArray *cevo_readback_new(void);

/* Local. Finds a dataset's expectation, or starts it at row `first`. */
cevo_expectation *cevo_readback_expect(GPtrArray *all, const char *path, const cevo_column *column,
                                       int64_t first);

/* Local. Records `count` rows, from row `first` on. */
void cevo_readback_add(cevo_expectation *expected, int64_t first, int64_t count,
                       const void *values);

/* Collective. */
bool cevo_readback_matches(cevo_team team, const char *file_name, const GPtrArray *all);
