#include "kernels/procrustes.h"

#include "kernels/blas.h"

/* BLAS sees each of these matrices transposed, so the factors of a product swap places. */

enum { BLOCK = 256 };
static const double EPS = 1e-3;

static void add_cross_covariance(cevo_embedded moving, cevo_embedded fixed, int d, double *sum)
{
    g_autofree double *a = CEVO_NEW(double, BLOCK *d), *b = CEVO_NEW(double, BLOCK *d);
    for (cevo_slot i = 0, j = 0; i < moving.n && j < fixed.n;) {
        int count = 0;
        while (count < BLOCK && i < moving.n && j < fixed.n) {
            int order = CEVO_ORDER(moving.nodes[i], fixed.nodes[j]);
            for (int k = 0; order == 0 && k < d; k++) {
                a[count * d + k] = moving.vectors[(size_t)i * d + k];
                b[count * d + k] = fixed.vectors[(size_t)j * d + k];
            }
            count += order == 0;
            i += order <= 0;
            j += order >= 0;
        }
        cevo_dgemm("N", "T", d, d, count, b, d, a, d, 1, sum, d);
    }
}

void cevo_procrustes(cevo_embedded moving, cevo_embedded fixed, int d, double *rotation)
{
    int work_size = 8 * d * (d + 16), info;
    g_autofree double *cross = CEVO_NEW(double, d *(3 * d + 1) + work_size);
    double *u = cross + d * d, *vt = u + d * d, *values = vt + d * d, *work = values + d;
    g_autofree int *integer_work = CEVO_NEW(int, 8 * d);
    for (int j = 0; j < d; j++) cross[j * d + j] = EPS;
    add_cross_covariance(moving, fixed, d, cross);
    dgesdd_("A", &d, &d, cross, &d, values, u, &d, vt, &d, work, &work_size, integer_work, &info,
            1);
    if (info) g_error("LAPACK's SVD failed with code %d", info);
    cevo_dgemm("N", "N", d, d, d, u, d, vt, d, 0, rotation, d);
}

void cevo_chain_rotation(const double *rotation, int d, double *chain)
{
    g_autofree double *before = g_memdup2(chain, sizeof(double) * d * d);
    cevo_dgemm("N", "N", d, d, d, before, d, rotation, d, 0, chain, d);
}

void cevo_rotate(float *rows, int64_t count, int stride, int d, const double *rotation)
{
    g_autofree double *from = CEVO_NEW(double, BLOCK *d), *to = CEVO_NEW(double, BLOCK *d);
    for (int64_t first = 0; first < count; first += BLOCK) {
        int block = (int)MIN(BLOCK, count - first);
        for (int i = 0; i < block; i++)
            for (int j = 0; j < d; j++) from[i * d + j] = rows[(first + i) * stride + j];
        cevo_dgemm("N", "N", d, block, d, rotation, d, from, d, 0, to, d);
        for (int i = 0; i < block; i++)
            for (int j = 0; j < d; j++) rows[(first + i) * stride + j] = (float)to[i * d + j];
    }
}
