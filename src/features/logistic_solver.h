/* L2-penalised logistic regression on PETSc's TAO. Local. */
#pragma once

#include "base/matrix.h"
#include "kernels/smote.h"

/* The first `ones` rows of x, and the blends of them, are of class 1; the rest are of class 0. The
 * last column of x is all ones, and its weight is not penalised. */
typedef struct {
    cevo_matrix x;
    int64_t ones;
    const cevo_blend *blends;
    int64_t blend_count;
    double penalty;
} cevo_logistic_problem;

/* Minimises the summed log loss plus penalty |w|^2 / 2. */
void cevo_logistic_solve(const cevo_logistic_problem *problem, double *weights);
