#include "features/grid.h"

#include "kernels/blas.h"

/* ScaLAPACK has no C header. Fortran routines take each string's length after the rest. */
int Csys2blacs_handle(MPI_Comm comm);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridexit(int context);
void descinit_(int *descriptor, const int *m, const int *n, const int *mb, const int *nb,
               const int *row, const int *column, const int *context, const int *stride, int *info);
void pdgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
             const int *k, const double *alpha, const double *a, const int *ia, const int *ja,
             const int *a_descriptor, const double *b, const int *ib, const int *jb,
             const int *b_descriptor, const double *beta, double *c, const int *ic, const int *jc,
             const int *c_descriptor);
void pdsyev_(const char *job, const char *triangle, const int *n, double *a, const int *ia,
             const int *ja, const int *a_descriptor, double *values, double *z, const int *iz,
             const int *jz, const int *z_descriptor, double *work, const int *work_size, int *info,
             size_t job_length, size_t triangle_length);

static const int ONE = 1;

/* A run of rows that are zero after their first `columns`. */
typedef struct {
    cevo_range rows;
    int columns;
} stair;

cevo_grid cevo_grid_open(cevo_team team)
{
    cevo_grid grid = {team, Csys2blacs_handle(team.comm)};
    grid.context = grid.handle;
    cevo_team_wait(team);
    Cblacs_gridinit(&grid.context, "R", team.size, 1);
    return grid;
}

void cevo_grid_close(cevo_grid *grid)
{
    Cblacs_gridexit(grid->context);
    Cfree_blacs_system_handle(grid->handle);
}

static cevo_dense create(const cevo_grid *grid, int rows, int columns, int block, cevo_range mine)
{
    cevo_dense matrix = {rows, columns, mine, block, CEVO_NEW(double, (size_t)block *columns)};
    int origin = 0, info;
    descinit_(matrix.descriptor, &rows, &columns, &block, &columns, &origin, &origin,
              &grid->context, &block, &info);
    if (info) cevo_fatal("ScaLAPACK refused a matrix of %d by %d", rows, columns);
    matrix.stairs = g_array_append_vals(CEVO_LIST(stair), &(stair){{0, rows}, columns}, 1);
    return matrix;
}

cevo_dense cevo_dense_tall(const cevo_grid *grid, int rows, int columns)
{
    int64_t block = MAX((rows + (int64_t)grid->team.size - 1) / grid->team.size, 1);
    cevo_range mine = {MIN(block * grid->team.rank, rows),
                       MIN(block * (grid->team.rank + 1), rows)};
    return create(grid, rows, columns, (int)block, mine);
}

cevo_dense cevo_dense_small(const cevo_grid *grid, int rows, int columns)
{
    return create(grid, rows, columns, rows, (cevo_range){0, rows});
}

void cevo_dense_clear(cevo_dense *matrix)
{
    g_clear_pointer(&matrix->values, g_free);
    g_clear_pointer(&matrix->stairs, g_array_unref);
}

void cevo_dense_narrow(cevo_dense *tall, int row, int columns)
{
    CEVO_ITEMS(stair, tall->stairs)[tall->stairs->len - 1].rows.end = row;
    g_array_append_vals(tall->stairs, &(stair){{row, tall->rows}, columns}, 1);
}

static void spread(const cevo_grid *grid, cevo_dense *small)
{
    cevo_team_broadcast(grid->team, small->values, sizeof(double) * small->rows * small->columns,
                        0);
}

void cevo_dense_cross(const cevo_grid *grid, const cevo_dense *left, const cevo_dense *right,
                      cevo_dense *small)
{
    const stair *stairs = CEVO_ITEMS(stair, left->stairs);
    for (guint s = 0; s < left->stairs->len; s++) {
        int row = (int)stairs[s].rows.first + 1, rows = (int)stairs[s].rows.end - row + 1;
        pdgemm_("T", "N", &stairs[s].columns, &small->columns, &rows, &(double){1}, left->values,
                &row, &ONE, left->descriptor, right->values, &row, &ONE, right->descriptor,
                &(double){s > 0}, small->values, &ONE, &ONE, small->descriptor);
    }
    spread(grid, small);
}

void cevo_dense_apply(const cevo_dense *tall, const cevo_dense *small, cevo_dense *product)
{
    const stair *stairs = CEVO_ITEMS(stair, tall->stairs);
    for (guint s = 0; s < tall->stairs->len; s++) {
        int64_t first = MAX(stairs[s].rows.first, tall->mine.first);
        int64_t end = MIN(stairs[s].rows.end, tall->mine.end);
        if (first >= end) continue;
        cevo_dgemm("N", "N", (int)(end - first), small->columns, stairs[s].columns,
                   cevo_dense_at(tall, first, 0), tall->stride, small->values, small->stride, 1,
                   cevo_dense_at(product, first, 0), product->stride);
    }
}

void cevo_dense_eigen(const cevo_grid *grid, cevo_dense *symmetric, cevo_dense *vectors,
                      double *values)
{
    double wanted;
    int info;
    pdsyev_("V", "U", &symmetric->rows, symmetric->values, &ONE, &ONE, symmetric->descriptor,
            values, vectors->values, &ONE, &ONE, vectors->descriptor, &wanted, &(int){-1}, &info, 1,
            1);
    int size = (int)wanted;
    g_autofree double *work = CEVO_NEW(double, size);
    pdsyev_("V", "U", &symmetric->rows, symmetric->values, &ONE, &ONE, symmetric->descriptor,
            values, vectors->values, &ONE, &ONE, vectors->descriptor, work, &size, &info, 1, 1);
    if (info) cevo_fatal("ScaLAPACK's eigensolver failed with code %d", info);
    spread(grid, vectors);
}
