#include "features/propagation.h"

#include <math.h>
#include <petscmat.h>

/* PETSc's errors are fatal (see mpi/runtime.c), so no call needs a check. */

/* Columns are filtered this many at a time, interlaced: PETSc has an unrolled product for it, and
 * the vectors of a panel stay in cache. */
enum { PANEL = 8 };

/* The modified Bessel function I_k, by its power series. */
static double bessel(int k, double x)
{
    double term = pow(x / 2, k) / tgamma(k + 1), sum = term;
    for (int m = 1; m < 40; m++) sum += term *= x * x / (4.0 * m * (m + k));
    return sum;
}

/* Rows `mine` of B, or of M, acting on a panel. */
static Mat operator(cevo_team team, const cevo_graph *graph, cevo_range mine, bool is_m, double mu)
{
    int64_t rows = mine.end - mine.first;
    int64_t entries = graph->offsets[mine.end] - graph->offsets[mine.first] + rows;
    if (entries > PETSC_MAX_INT || (int64_t)graph->n * PANEL > PETSC_MAX_INT)
        cevo_fatal("a snapshot is too large for PETSc's integers; use a shorter window");
    g_autofree PetscInt *starts = CEVO_NEW(PetscInt, rows + 1),
                        *columns = CEVO_NEW(PetscInt, entries);
    g_autofree PetscScalar *values = CEVO_NEW(PetscScalar, entries);
    PetscInt at = 0;
    for (cevo_slot u = (cevo_slot)mine.first; u < mine.end; u++) {
        double value = is_m ? -1.0 / (cevo_degree(graph, u) + 1) : 1;
        columns[at] = u;
        values[at++] = is_m ? 1 - mu + value : 1;
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            columns[at] = graph->neighbours[arc];
            values[at++] = value;
        }
        starts[u - mine.first + 1] = at;
    }
    Mat sparse, interlaced;
    MatCreate(team.comm, &sparse);
    MatSetSizes(sparse, (PetscInt)rows, (PetscInt)rows, graph->n, graph->n);
    MatSetType(sparse, MATAIJ);
    /* PETSc ignores whichever of these does not suit the team's size. */
    MatSeqAIJSetPreallocationCSR(sparse, starts, columns, values);
    MatMPIAIJSetPreallocationCSR(sparse, starts, columns, values);
    MatCreateMAIJ(sparse, PANEL, &interlaced);
    MatDestroy(&sparse);
    return interlaced;
}

enum { OLDER, NEWER, REMAINDER, ONCE, TWICE, VECTORS };

/* From R in v[OLDER] to Y in v[ONCE]. */
static void filter_panel(Mat m, Mat b, const cevo_settings *settings, Vec *v)
{
    Vec older = v[OLDER], newer = v[NEWER];
    VecAXPBY(v[REMAINDER], 1 - bessel(0, settings->theta), 0, older);
    for (int k = 1; k < settings->propagation_order; k++) {
        MatMult(m, k == 1 ? older : newer, v[ONCE]);
        MatMult(m, v[ONCE], v[TWICE]);
        if (k == 1) { /* T1 = X T0 */
            VecAXPBYPCZ(newer, 0.5, -1, 0, v[TWICE], older);
        } else { /* Tk = 2 X T(k-1) - T(k-2) */
            VecAXPBYPCZ(older, 1, -2, -1, v[TWICE], newer);
            Vec newest = older;
            older = newer;
            newer = newest;
        }
        VecAXPY(v[REMAINDER], (k % 2 ? 2 : -2) * bessel(k, settings->theta), newer);
    }
    MatMult(b, v[REMAINDER], v[ONCE]);
}

cevo_dense cevo_spectral_filter(const cevo_grid *grid, const cevo_graph *graph,
                                const cevo_settings *settings, const float *vectors)
{
    int dimensions = settings->dimensions;
    cevo_dense y = cevo_dense_tall(grid, graph->n, dimensions);
    Mat m = operator(grid->team, graph, y.mine, true, settings->mu);
    Mat b = operator(grid->team, graph, y.mine, false, 0);
    Vec v[VECTORS];
    for (int i = 0; i < VECTORS; i++) MatCreateVecs(m, &v[i], NULL);

    for (int first = 0; first < dimensions; first += PANEL) {
        int width = MIN(PANEL, dimensions - first);
        PetscScalar *panel;
        VecGetArray(v[OLDER], &panel);
        for (int64_t row = y.mine.first, at = 0; row < y.mine.end; row++, at += PANEL)
            for (int j = 0; j < PANEL; j++)
                panel[at + j] = j < width ? vectors[row * dimensions + first + j] : 0;
        VecRestoreArray(v[OLDER], &panel);
        filter_panel(m, b, settings, v);
        VecGetArray(v[ONCE], &panel);
        for (int64_t row = y.mine.first, at = 0; row < y.mine.end; row++, at += PANEL)
            for (int j = 0; j < width; j++) *cevo_dense_at(&y, row, first + j) = panel[at + j];
        VecRestoreArray(v[ONCE], &panel);
    }
    for (int i = 0; i < VECTORS; i++) VecDestroy(&v[i]);
    MatDestroy(&m);
    MatDestroy(&b);
    return y;
}

/* (Y'Y + eps I)^(-1/4) = V (S^2 + eps)^(-1/4) V', from the SVD Y = U S V'. */
static cevo_dense whitening(const cevo_grid *grid, const cevo_dense *y)
{
    int d = y->columns;
    cevo_dense result = cevo_dense_small(grid, d, d);
    g_auto(cevo_dense) v = cevo_dense_small(grid, d, d);
    g_autofree double *power = CEVO_NEW(double, d);
    cevo_dense_cross(grid, y, y, &result);
    cevo_dense_eigen(grid, &result, &v, power);
    double eps = 1e-9 * power[d - 1] + DBL_MIN;
    memset(result.values, 0, sizeof(double) * d * d);
    for (int k = 0; k < d; k++) {
        double scale = pow(fmax(power[k], 0) + eps, -0.25);
        const double *vector = cevo_dense_at(&v, 0, k);
        for (int j = 0; j < d; j++)
            for (int i = 0; i < d; i++) result.values[j * d + i] += vector[i] * scale * vector[j];
    }
    return result;
}

void cevo_propagate(cevo_team team, const cevo_graph *graph, const cevo_settings *settings,
                    float *vectors)
{
    if (graph->n == 0) return;
    int d = settings->dimensions;
    g_auto(cevo_grid) grid = cevo_grid_open(team);
    g_auto(cevo_dense) y = cevo_spectral_filter(&grid, graph, settings, vectors);
    g_auto(cevo_dense) transform = whitening(&grid, &y), e = cevo_dense_tall(&grid, graph->n, d);
    cevo_dense_apply(&y, &transform, &e);

    size_t bytes = sizeof(float) * graph->n * d;
    memset(vectors, 0, bytes);
    for (int64_t row = e.mine.first; row < e.mine.end; row++) {
        double squares = DBL_MIN;
        for (int j = 0; j < d; j++) squares += pow(*cevo_dense_at(&e, row, j), 2);
        double scale = 1 / sqrt(squares);
        for (int j = 0; j < d; j++)
            vectors[row * d + j] = (float)(scale * *cevo_dense_at(&e, row, j));
    }
    cevo_team_merge(team, vectors, bytes);
}
