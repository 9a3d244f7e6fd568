/* The BLAS and LAPACK routines in use. Their Fortran symbols are the same in every distribution,
 * which the C headers are not. Matrices are by columns, and string lengths come last. */
#pragma once

#include <stddef.h>

void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const double *alpha, const double *a, const int *lda, const double *b,
            const int *ldb, const double *beta, double *c, const int *ldc, size_t, size_t);
void sgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const float *alpha, const float *a, const int *lda, const float *b,
            const int *ldb, const float *beta, float *c, const int *ldc, size_t, size_t);
void ssyrk_(const char *triangle, const char *transpose, const int *n, const int *k,
            const float *alpha, const float *a, const int *lda, const float *beta, float *c,
            const int *ldc, size_t, size_t);
void sgemv_(const char *transpose, const int *m, const int *n, const float *alpha, const float *a,
            const int *lda, const float *x, const int *x_step, const float *beta, float *y,
            const int *y_step, size_t);
void dtrsv_(const char *triangle, const char *transpose, const char *diagonal, const int *n,
            const double *a, const int *lda, double *x, const int *x_step, size_t, size_t, size_t);
void dpotrf_(const char *triangle, const int *n, double *a, const int *lda, int *info, size_t);
void dgesdd_(const char *job, const int *m, const int *n, double *a, const int *lda, double *values,
             double *u, const int *ldu, double *vt, const int *ldvt, double *work,
             const int *work_size, int *integer_work, int *info, size_t);

/* C = op(A) op(B) + beta C, where C is m by n. */
static inline void cevo_dgemm(const char *transpose_a, const char *transpose_b, int m, int n, int k,
                              const double *a, int lda, const double *b, int ldb, double beta,
                              double *c, int ldc)
{
    dgemm_(transpose_a, transpose_b, &m, &n, &k, &(double){1}, a, &lda, b, &ldb, &beta, c, &ldc, 1,
           1);
}
