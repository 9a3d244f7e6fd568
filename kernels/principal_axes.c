#include "kernels/principal_axes.h"

#include "kernels/blas.h"
#include "kernels/dispatch.h"

#include <math.h>

void dsyevr_(const char *job, const char *range, const char *triangle, const int *n, double *a,
             const int *lda, const double *low, const double *high, const int *first,
             const int *last, const double *tolerance, int *found, double *values, double *vectors,
             const int *ldv, int *support, double *work, const int *work_size, int *integer_work,
             const int *integer_work_size, int *info, size_t, size_t, size_t);

enum { SLAB_ROWS = 256 };

/* Less variance than this, in a standardised direction, is only rounding. */
static const double LEAST_VARIANCE = 1e-9;

/* The covariance of the columns about `means`, in double precision. */
static double *covariance_of(const float *x, int64_t rows, int columns, const double *means)
{
    double *covariance = CEVO_NEW(double, (size_t)columns *columns);
    g_autofree double *slab = CEVO_NEW(double, (size_t)SLAB_ROWS *columns);
    double weight = 1 / sqrt((double)rows);
    for (int64_t first = 0; first < rows; first += SLAB_ROWS) {
        int count = (int)MIN(SLAB_ROWS, rows - first);
        for (int i = 0; i < count; i++, x += columns)
            for (int j = 0; j < columns; j++) slab[i * columns + j] = (x[j] - means[j]) * weight;
        cevo_dgemm("N", "T", columns, columns, count, slab, columns, slab, columns, 1, covariance,
                   columns);
    }
    return covariance;
}

/* The `count` largest eigenvalues, rising, and their vectors. Overwrites the matrix. */
static void leading_eigenpairs(double *matrix, int n, int count, double *values, double *vectors)
{
    int work_size = 80 * n, integer_size = 10 * n, first = n - count + 1, found, info;
    g_autofree double *work = CEVO_NEW(double, work_size);
    g_autofree int *integers = CEVO_NEW(int, integer_size), *support = CEVO_NEW(int, 2 * n);
    const double unused = 0;
    dsyevr_("V", "I", "L", &n, matrix, &n, &unused, &unused, &first, &n, &unused, &found, values,
            vectors, &n, support, work, &work_size, integers, &integer_size, &info, 1, 1, 1);
    if (info) g_error("LAPACK found no principal axes (dsyevr: %d)", info);
}

double *cevo_principal_axes(const float *x, int64_t rows, int columns, int count)
{
    size_t n = columns, width = CEVO_AXIS_LOADINGS + count;
    g_autofree double *means = CEVO_NEW(double, n), *scales = CEVO_NEW(double, n);
    for (int64_t i = 0; i < rows; i++)
        for (size_t j = 0; j < n; j++) means[j] += x[i * n + j];
    for (size_t j = 0; j < n; j++) means[j] /= (double)rows;
    g_autofree double *matrix = covariance_of(x, rows, columns, means);
    for (size_t j = 0; j < n; j++)
        scales[j] = matrix[j * n + j] > 1e-12 ? 1 / sqrt(matrix[j * n + j]) : 0;
    for (size_t at = 0; at < n * n; at++) matrix[at] *= scales[at / n] * scales[at % n];

    g_autofree double *values = CEVO_NEW(double, n), *vectors = CEVO_NEW(double, n *count);
    leading_eigenpairs(matrix, columns, count, values, vectors);
    double *axes = CEVO_NEW(double, n *width);
    for (size_t j = 0; j < n; j++) {
        double *axis = axes + j * width;
        axis[CEVO_AXIS_MEAN] = means[j];
        axis[CEVO_AXIS_SCALE] = scales[j];
        for (int k = 0, pair = count - 1; k < count && values[pair] > LEAST_VARIANCE; k++, pair--)
            axis[CEVO_AXIS_LOADINGS + k] = vectors[pair * n + j];
    }
    return axes;
}

CEVO_CLONES
void cevo_project(const double *axes, const float *x, int64_t rows, int columns, int count,
                  float *components)
{
    double *sums = CEVO_NEW(double, count);
    for (int64_t i = 0; i < rows; i++) {
        memset(sums, 0, count * sizeof *sums);
        const double *axis = axes;
        for (int j = 0; j < columns; j++, axis += CEVO_AXIS_LOADINGS + count) {
            double standard = (*x++ - axis[CEVO_AXIS_MEAN]) * axis[CEVO_AXIS_SCALE];
            for (int k = 0; k < count; k++) sums[k] += standard * axis[CEVO_AXIS_LOADINGS + k];
        }
        for (int k = 0; k < count; k++) *components++ = (float)sums[k];
    }
    g_free(sums);
}
