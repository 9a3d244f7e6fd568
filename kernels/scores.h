/* How good some probabilities were. */
#pragma once

#include "kernels/arrays.h"

typedef struct {
    uint64_t order;
    float probability;
    int32_t group; /* cases of a group are resampled together */
    bool actual;
    bool called; /* the probability reached its model's threshold */
} cevo_case;

typedef enum {
    CEVO_RATE,
    CEVO_ACCURACY, /* at a probability above one half */
    CEVO_F1,       /* of the calls */
    CEVO_AUC,
    CEVO_AP,
    CEVO_SKILL, /* (AP - rate) / (1 - rate) */
    CEVO_BRIER,
    CEVO_ECE, /* expected calibration error, in ten bins of equal width */
    CEVO_SCORES
} cevo_score;

/* By falling probability, as the other functions need them. */
void cevo_rank_cases(cevo_case *cases, size_t count);

/* `weights` is by group, or NULL for ones. False, and no scores, without a case of each class. */
bool cevo_score_cases(const cevo_case *cases, size_t count, const double *weights,
                      double scores[CEVO_SCORES]);

/* A 95% interval for each score, from resampling the groups; NaN with fewer than two. */
void cevo_score_intervals(const cevo_case *cases, size_t count, uint64_t key,
                          double low[CEVO_SCORES], double high[CEVO_SCORES]);

/* The threshold whose F1 would be best if the probabilities were right: midway between those on
 * either side of it. The cases' outcomes are not used, because a forest half remembers its own
 * training rows, and the threshold best for them calls almost nothing elsewhere. */
double cevo_best_threshold(const cevo_case *cases, size_t count);
