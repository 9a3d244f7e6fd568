/* A protocol divides the labelled rows into folds, for scoring: forward in time here, or at random
 * in shuffling.h. Local. */
#pragma once

#include "train/design.h"

typedef struct {
    GArray *train, *test; /* rising rows, as int64_t; the caller frees them */
} cevo_fold;

int cevo_forward_fold_count(const cevo_design *design);
cevo_fold cevo_forward_fold(const cevo_design *design, int block);

typedef struct {
    const char *name, *about;
    bool shuffles;
    bool balances_first; /* with SMOTE, whose rows then carry the test rows into training */
    bool scrambles_labels;
} cevo_protocol;

extern const cevo_catalogue cevo_protocol_table;

/* Those that --protocol names, in the table's order, where paper and its control go together. */
GPtrArray *cevo_chosen_protocols(const cevo_settings *settings, cevo_error *err);

/* Who made a probability: the method, or one of its baselines. */
enum { CEVO_BY_METHOD, CEVO_BY_SIZE, CEVO_BY_RATE, CEVO_FORECASTERS };

/* Whether a target has enough cases to be fitted and scored. */
typedef struct {
    int64_t rows, cases;           /* all that are labelled */
    int64_t test_rows, test_cases; /* in the forward protocol's blocks */
    bool enough, enough_to_shuffle;
} cevo_census;

enum { CEVO_LEAST_CASES = 20, CEVO_LEAST_TEST_CASES = 5 };

cevo_census cevo_census_of(const cevo_design *design, int target);
