#include "kernels/smote.h"

#include "kernels/blas.h"
#include "kernels/random.h"

#include <math.h>

enum { QUERIES = 128 };

/* Keeps the k least distances seen, rising; the earlier row wins a tie. */
static void offer(float *distances, int32_t *nearest, int k, float distance, int32_t row)
{
    int at = k - 1;
    for (; at > 0 && distances[at - 1] > distance; at--) {
        distances[at] = distances[at - 1];
        nearest[at] = nearest[at - 1];
    }
    distances[at] = distance;
    nearest[at] = row;
}

/* Within rows first .. first + count - 1. |a - b|^2 less |a|^2 is |b|^2 - 2 a.b, a matrix product.
 */
static void find_neighbours(const float *x, int32_t first, int count, int columns, int k,
                            int32_t *nearest)
{
    const float *run = x + (size_t)first * columns;
    g_autofree float *squares = CEVO_NEW(float, count), *distances = CEVO_NEW(float, k);
    g_autofree float *products = CEVO_NEW(float, QUERIES *count);
    for (int b = 0; b < count; b++)
        for (int j = 0; j < columns; j++) squares[b] += run[b * columns + j] * run[b * columns + j];
    for (int start = 0; start < count; start += QUERIES) {
        int queries = MIN(QUERIES, count - start);
        sgemm_("T", "N", &count, &queries, &columns, &(float){-2}, run, &columns,
               run + start * columns, &columns, &(float){0}, products, &count, 1, 1);
        for (int a = start; a < start + queries; a++) {
            for (int i = 0; i < k; i++) distances[i] = INFINITY;
            for (int b = 0; b < count; b++) {
                float distance = squares[b] + products[(a - start) * count + b];
                if (distance < distances[k - 1] && b != a)
                    offer(distances, nearest + (size_t)(first + a) * k, k, distance, first + b);
            }
        }
    }
}

void cevo_smote(const float *x, int32_t rows, int columns, int k, uint64_t key, cevo_blend *blends,
                int64_t count)
{
    if (count == 0) return;
    k = MIN(k, rows - 1);
    g_autofree int32_t *nearest = CEVO_NEW(int32_t, (size_t)rows * k);
    int64_t runs = (rows + CEVO_SMOTE_RUN - 1) / CEVO_SMOTE_RUN;
    for (int64_t run = 0; run < runs; run++) {
        int32_t first = (int32_t)(rows * run / runs), end = (int32_t)(rows * (run + 1) / runs);
        find_neighbours(x, first, end - first, columns, k, nearest);
    }
    for (int64_t i = 0; i < count; i++) {
        int32_t from = (int32_t)(((double)i + cevo_uniform(&key)) * rows / (double)count);
        from = MIN(from, rows - 1);
        int32_t towards = nearest[(size_t)from * k + cevo_below(&key, k)];
        blends[i] = (cevo_blend){from, towards, (float)cevo_uniform(&key)};
    }
}
