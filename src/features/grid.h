/* Dense matrices on ScaLAPACK, divided by rows among a team. Everything is collective on it. */
#pragma once

#include "mpi/team.h"

/* A grid of one column, in the team's rank order. */
typedef struct {
    cevo_team team;
    int handle, context;
} cevo_grid;

cevo_grid cevo_grid_open(cevo_team team);
void cevo_grid_close(cevo_grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_grid, cevo_grid_close)

/* By columns. Each rank holds one run of the rows; later ranks may hold none. */
typedef struct {
    int rows, columns;
    cevo_range mine;
    int stride; /* from one column to the next */
    double *values;
    int descriptor[9];
    GArray *stairs; /* see cevo_dense_narrow */
} cevo_dense;

/* Zeroed. A tall matrix is spread over the team. A small one lives on rank 0, but every rank has
 * room for all of it. */
cevo_dense cevo_dense_tall(const cevo_grid *grid, int rows, int columns);
cevo_dense cevo_dense_small(const cevo_grid *grid, int rows, int columns);
void cevo_dense_clear(cevo_dense *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_dense, cevo_dense_clear)

/* Local. `row` counts in the whole matrix. */
static inline double *cevo_dense_at(const cevo_dense *matrix, int64_t row, int column)
{
    return matrix->values + (size_t)column * matrix->stride + (row - matrix->mine.first);
}

/* Local, and alike on every rank. Promises that the rows from `row` on are zero after their first
 * `columns`, so that products with this left factor skip the rest. Each call has a later row and
 * fewer columns than the last. */
void cevo_dense_narrow(cevo_dense *tall, int row, int columns);

/* small = left' right, on every rank. */
void cevo_dense_cross(const cevo_grid *grid, const cevo_dense *left, const cevo_dense *right,
                      cevo_dense *small);

/* Local. product += tall small, where every rank has `small`. */
void cevo_dense_apply(const cevo_dense *tall, const cevo_dense *small, cevo_dense *product);

/* The eigenvectors of a small symmetric matrix, which is destroyed, and its rising eigenvalues, on
 * every rank. */
void cevo_dense_eigen(const cevo_grid *grid, cevo_dense *symmetric, cevo_dense *vectors,
                      double *values);
