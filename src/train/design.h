/* How a method's rows are put together from the stored features. Local; failures go to the
 * reader. */
#pragma once

#include "train/history.h"
#include "train/methods.h"
#include "train/selection.h"

/* A row is the selected features for the community, then for each ancestor in its chain, and then
 * whether the target happened to each ancestor. */
typedef struct {
    const cevo_reader *reader;
    const cevo_settings *settings;
    const cevo_history *history;
    cevo_method *method;               /* a copy, with the classifier that applies its models */
    const cevo_classifier *classifier; /* the same, or the one inside it under --pca */
    cevo_selection selection;
    int chain, width; /* the communities in a row, and the columns of each */
    GPtrArray *names, *meanings;
} cevo_design;

/* Borrows its arguments. Clear it whether or not the reader fails. */
cevo_design cevo_design_open(const cevo_reader *reader, const cevo_settings *settings,
                             const cevo_history *history, const cevo_method *method);
void cevo_design_clear(cevo_design *design);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_design, cevo_design_clear)

/* The rows of snapshots first .. end - 1 that can be trained or scored on, as int64_t. */
GArray *cevo_design_rows(const cevo_design *design, int32_t first, int32_t end);

typedef struct {
    GArray *rows; /* rising */
    cevo_matrix x;
} cevo_sample;

/* Takes `rows` over. Holds only these rows in memory, however many the file has. */
cevo_sample cevo_sample_read(const cevo_design *design, GArray *rows);

/* Sets the columns that depend on the target, and returns whether there are any. */
bool cevo_sample_aim(const cevo_design *design, cevo_sample *sample, int target);

void cevo_sample_clear(cevo_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_sample, cevo_sample_clear)
