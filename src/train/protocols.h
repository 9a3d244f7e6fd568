/* A protocol divides the labelled rows into folds, for scoring. Local. */
#pragma once

#include "train/design.h"

typedef struct {
    GArray *train, *test; /* rising rows, as int64_t; the caller frees them */
} cevo_fold;

typedef struct {
    const char *name, *about;
    int (*fold_count)(const cevo_design *design);
    cevo_fold (*fold)(const cevo_design *design, int index);
} cevo_protocol;

extern const cevo_catalogue cevo_protocol_table;

/* Whether a target has enough cases to be fitted and scored, under any protocol. */
typedef struct {
    int64_t rows, cases;           /* all that are labelled */
    int64_t test_rows, test_cases; /* in the forward protocol's blocks */
    bool enough;
} cevo_census;

enum { CEVO_LEAST_CASES = 20, CEVO_LEAST_TEST_CASES = 5 };

cevo_census cevo_census_of(const cevo_design *design, int target);
