/* A classifier is one file here, and a row in methods.c. All its functions are local. */
#pragma once

#include "base/matrix.h"
#include "base/schema.h"
#include "base/settings.h"

/* Rows in order of time, from which one model after another is fitted. */
typedef struct {
    const cevo_settings *settings;
    cevo_matrix x;
    void *shared; /* what the classifier keeps between fits, for as long as x stays the same */
    GDestroyNotify free_shared;
    bool has_guess; /* one column is already a probability of the target */
    int guess_column;
} cevo_training;

typedef struct {
    const char *name;
    double cost;          /* of a fit, for each row, against the other classifiers */
    bool compresses;      /* wants sign(x) log(1 + |x|) for x, to tame heavy tails */
    cevo_type saved_type; /* of a saved model's values */
    const char *saved_as; /* what they are, for the file's description */

    /* Each class has at least two rows. The model depends on nothing but the arguments. */
    void *(*fit)(cevo_training *training, const bool *labels, uint64_t key);
    void (*predict)(void *model, cevo_matrix x, float *probabilities);
    /* How far each value moved its row's forecast, in the shape of x. */
    void (*explain)(void *model, cevo_matrix x, float *contributions);
    /* Each column's importance, on any scale, into zeros. */
    void (*weigh)(void *model, int columns, double *importance);
    GBytes *(*save)(void *model);
    /* NULL unless the bytes are a model of that many columns. */
    void *(*load)(GBytes *saved, int columns);
    GDestroyNotify free;
} cevo_classifier;

static inline size_t cevo_saved_size(const cevo_classifier *classifier)
{
    return classifier->saved_type == CEVO_BYTE ? 1 : sizeof(double);
}

extern const cevo_classifier cevo_logistic, cevo_forest, cevo_boosted;
