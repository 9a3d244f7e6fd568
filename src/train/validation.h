/* Scoring the methods. The fits are independent, so they are dealt to the ranks. */
#pragma once

#include "train/protocols.h"
#include "train/results.h"

typedef struct {
    cevo_team world;
    const cevo_design *designs;
    int design_count;
    const GPtrArray *protocols;
    GArray *jobs;
    int *owners;
    double work;               /* this rank's, in the unit of cevo_fit_cost */
    GArray *outcomes, *trials; /* of the forward protocol, and of the others */
} cevo_validation;

/* About how long a fit takes, in no particular unit. */
double cevo_fit_cost(const cevo_design *design, int64_t rows, cevo_census census);

/* Local, and alike on all ranks. The root has `root_work` of its own, and gets that much less. */
cevo_validation cevo_validation_plan(cevo_team world, const cevo_design *designs, int design_count,
                                     const GPtrArray *protocols, double root_work);

/* Local. Makes this rank's fits, and calls `advance` with the cost of each. */
void cevo_validation_run(cevo_validation *validation, void (*advance)(double cost, void *context),
                         void *context);

/* Collective. Gives the root the scores, and the forward protocol's predictions. */
void cevo_validation_collect(cevo_validation *validation, cevo_results *results);

void cevo_validation_clear(cevo_validation *validation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_validation, cevo_validation_clear)
