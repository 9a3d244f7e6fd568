#include "features/logistic_solver.h"

#include "base/error.h"
#include "kernels/blas.h"

#include <math.h>
#include <petsctao.h>

enum { MOST_ITERATIONS = 200, BLOCK_ROWS = 256 };

/* TAO works on v = L' w, where L L' is about the Hessian. Features are strongly correlated, and
 * without this L-BFGS needs thousands of steps. */
typedef struct {
    const cevo_logistic_problem *problem;
    double *factor; /* L */
    double *weights;
    float *narrow, *partial, *margins, *slopes;
} solver;

static void solve_triangle(const solver *s, const char *transpose, double *vector)
{
    const int *d = &s->problem->x.columns;
    dtrsv_("L", transpose, "N", d, s->factor, d, vector, &(int){1}, 1, 1, 1);
}

/* The Hessian at w = 0, with the blends taken as more copies of their rows. */
static double *factorise_hessian(const cevo_logistic_problem *problem)
{
    int d = problem->x.columns, ones = (int)problem->ones, zeros = (int)problem->x.rows - ones,
        info;
    float copies = (float)(ones + problem->blend_count) / (float)ones;
    g_autofree float *gram = CEVO_NEW(float, d *d);
    ssyrk_("L", "N", &d, &ones, &(float){copies / 4}, problem->x.values, &d, &(float){0}, gram, &d,
           1, 1);
    ssyrk_("L", "N", &d, &zeros, &(float){0.25F}, cevo_matrix_row(problem->x, ones), &d,
           &(float){1}, gram, &d, 1, 1);
    double *factor = CEVO_NEW(double, d *d);
    for (int i = 0; i < d * d; i++) factor[i] = gram[i];
    /* The relative part outweighs the rounding of the floats. */
    for (int j = 0; j < d; j++) factor[j * d + j] = gram[j * d + j] * (1 + 1e-4) + problem->penalty;
    dpotrf_("L", &d, factor, &d, &info, 1);
    if (info) cevo_fatal("LAPACK's Cholesky factorisation failed with code %d", info);
    return factor;
}

/* Adds the log loss of one row to `loss`, and returns its slope in the margin. */
static float log_loss(float margin, bool label, double *loss)
{
    float wrong = label ? -margin : margin, small = expf(-fabsf(wrong));
    *loss += fmaxf(wrong, 0) + logf(1 + small);
    float slope = (wrong > 0 ? 1 : small) / (1 + small);
    return label ? -slope : slope;
}

static void find_slopes(const solver *s, int64_t first, int rows, double *loss)
{
    cevo_matrix x = s->problem->x;
    sgemv_("T", &x.columns, &rows, &(float){1}, cevo_matrix_row(x, first), &x.columns, s->narrow,
           &(int){1}, &(float){0}, s->margins + first, &(int){1}, 1);
    for (int64_t i = first; i < first + rows; i++)
        s->slopes[i] = log_loss(s->margins[i], i < s->problem->ones, loss);
}

static void add_gradient(const solver *s, int64_t first, int rows, double *gradient)
{
    cevo_matrix x = s->problem->x;
    sgemv_("N", &x.columns, &rows, &(float){1}, cevo_matrix_row(x, first), &x.columns,
           s->slopes + first, &(int){1}, &(float){0}, s->partial, &(int){1}, 1);
    for (int j = 0; j < x.columns; j++) gradient[j] += s->partial[j];
}

/* A blend's margin is that blend of two margins, and its slope goes back to the two rows. */
static void add_blends(const solver *s, double *loss)
{
    const cevo_blend *blends = s->problem->blends;
    for (const cevo_blend *b = blends; b < blends + s->problem->blend_count; b++) {
        float margin = (1 - b->share) * s->margins[b->from] + b->share * s->margins[b->towards];
        float slope = log_loss(margin, true, loss);
        s->slopes[b->from] += (1 - b->share) * slope;
        s->slopes[b->towards] += b->share * slope;
    }
}

static double loss_and_gradient(const solver *s, double *gradient)
{
    const cevo_logistic_problem *problem = s->problem;
    int d = problem->x.columns;
    double loss = 0;
    for (int j = 0; j < d; j++) {
        s->narrow[j] = (float)s->weights[j];
        gradient[j] = j < d - 1 ? problem->penalty * s->weights[j] : 0;
        loss += gradient[j] * s->weights[j] / 2;
    }
    find_slopes(s, 0, (int)problem->ones, &loss);
    add_blends(s, &loss);
    for (int64_t first = 0; first < problem->ones; first += BLOCK_ROWS)
        add_gradient(s, first, (int)MIN(BLOCK_ROWS, problem->ones - first), gradient);
    /* Block by block, so that each row is fetched from memory once. */
    for (int64_t first = problem->ones; first < problem->x.rows; first += BLOCK_ROWS) {
        int rows = (int)MIN(BLOCK_ROWS, problem->x.rows - first);
        find_slopes(s, first, rows, &loss);
        add_gradient(s, first, rows, gradient);
    }
    return loss;
}

static void take_weights(const solver *s, Vec v)
{
    const PetscScalar *values;
    VecGetArrayRead(v, &values);
    memcpy(s->weights, values, s->problem->x.columns * sizeof *values);
    VecRestoreArrayRead(v, &values);
    solve_triangle(s, "T", s->weights);
}

static PetscErrorCode objective(Tao tao, Vec v, PetscReal *loss, Vec gradient, void *s)
{
    (void)tao;
    PetscScalar *values;
    take_weights(s, v);
    VecGetArray(gradient, &values);
    *loss = loss_and_gradient(s, values);
    solve_triangle(s, "N", values);
    return VecRestoreArray(gradient, &values);
}

void cevo_logistic_solve(const cevo_logistic_problem *problem, double *weights)
{
    int d = problem->x.columns;
    int64_t rows = problem->x.rows;
    g_autofree double *factor = factorise_hessian(problem);
    g_autofree float *work = CEVO_NEW(float, 2 * (d + rows));
    solver s = {problem, factor, weights, work, work + d, work + 2 * d, work + 2 * d + rows};

    Vec v;
    Tao tao;
    VecCreateSeq(PETSC_COMM_SELF, d, &v);
    VecZeroEntries(v);
    TaoCreate(PETSC_COMM_SELF, &tao);
    TaoSetType(tao, TAOLMVM);
    TaoSetSolution(tao, v);
    TaoSetObjectiveAndGradient(tao, NULL, objective, &s);
    TaoSetMaximumIterations(tao, MOST_ITERATIONS);
    /* Half the squared gradient is about the loss still to gain: under 1e-6 a row. */
    TaoSetTolerances(tao, 1e-3 * sqrt((double)(rows + problem->blend_count)), 0, 0);
    TaoSolve(tao);
    take_weights(&s, v);
    TaoDestroy(&tao);
    VecDestroy(&v);
}
