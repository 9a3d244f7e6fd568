/* SMOTE (Chawla et al. 2002): new rows of a rare class, between its rows and their neighbours. */
#pragma once

#include "kernels/arrays.h"

/* The row (1 - share) x[from] + share x[towards]. A linear model never needs it written out. */
typedef struct {
    int32_t from, towards;
    float share;
} cevo_blend;

/* Fills `count` blends of x[rows][columns], each towards one of the k nearest other rows (fewer
 * where there are not k). Needs two rows. So that time is linear in the rows, neighbours are sought
 * within runs of at most CEVO_SMOTE_RUN consecutive rows. */
enum { CEVO_SMOTE_RUN = 2048 };
void cevo_smote(const float *x, int32_t rows, int columns, int k, uint64_t key, cevo_blend *blends,
                int64_t count);
