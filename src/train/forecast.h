/* One method's forecast for the last snapshot, and what explains it. Local, for the root rank. */
#pragma once

#include "train/lesson.h"
#include "train/results.h"

typedef struct {
    const cevo_design *design;
    cevo_results *results;
    guint first;        /* of its rows in results->forecast */
    cevo_sample latest; /* the last snapshot's rows */
    float *medians;     /* of its columns */
} cevo_forecaster;

/* Adds a copy of the `portraits` to the forecast. */
cevo_forecaster cevo_forecaster_open(const cevo_design *design, const GArray *portraits,
                                     cevo_results *results);

/* Adds one target's probabilities, reasons and importance, and the model, fitted on `rows` rows. */
void cevo_forecaster_add(cevo_forecaster *forecaster, int target, const cevo_predictor *model,
                         int64_t rows);

void cevo_forecaster_clear(cevo_forecaster *forecaster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_forecaster, cevo_forecaster_clear)
