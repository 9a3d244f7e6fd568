#include "features/low_rank_nmf.h"

#include "kernels/dispatch.h"

/* Keeps positive entries positive, and far above the subnormal numbers, which are slow. */
static const double FLOOR = 1e-30;

/* Also zeroes the two sums for the next step, which saves BLAS a pass over each. */
CEVO_CLONES static void rescale(size_t count, double *restrict numerator,
                                double *restrict denominator, double *restrict factor)
{
    for (size_t i = 0; i < count; i++) {
        double next = factor[i] * numerator[i] / (denominator[i] + FLOOR);
        factor[i] = next > FLOOR || factor[i] == 0 ? next : FLOOR;
        numerator[i] = denominator[i] = 0;
    }
}

void cevo_low_rank_nmf(const cevo_grid *grid, const cevo_dense *u, cevo_dense *m, cevo_dense *f,
                       int iterations)
{
    int rank = m->columns;
    g_auto(cevo_dense) projected = cevo_dense_small(grid, u->columns, rank);
    g_auto(cevo_dense) gram = cevo_dense_small(grid, rank, rank);
    g_auto(cevo_dense) numerator = cevo_dense_tall(grid, u->rows, rank);
    g_auto(cevo_dense) denominator = cevo_dense_tall(grid, u->rows, rank);
    /* S is symmetric, so both updates are  A <- A (U (U' B)) / (A (B' B)). */
    for (int step = 0; step < 2 * iterations; step++) {
        cevo_dense *a = step % 2 ? m : f, *b = step % 2 ? f : m;
        cevo_dense_cross(grid, u, b, &projected);
        cevo_dense_cross(grid, b, b, &gram);
        cevo_dense_apply(u, &projected, &numerator);
        cevo_dense_apply(a, &gram, &denominator);
        rescale((size_t)a->stride * rank, numerator.values, denominator.values, a->values);
    }
}
