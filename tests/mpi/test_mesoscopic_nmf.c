#include "support/test.h"

#include "features/low_rank_nmf.h"

enum { MOST = 23, D = 6, L = 4 };

typedef struct {
    int n;
    double s[MOST][MOST], m[MOST][L], f[MOST][L]; /* f holds F' */
} dense_nmf;

/* U's rows narrow in three stairs. */
static int u_width(int64_t row)
{
    return row < 1 ? D : row < 9 ? D - 2 : D - 3;
}

static double entry(uint64_t matrix, int64_t row, int column)
{
    if (matrix == 'u' && column >= u_width(row)) return 0;
    uint64_t key = cevo_key(cevo_key(matrix, row), column);
    return 0.01 + cevo_uniform(&key);
}

static cevo_dense spread_out(const cevo_grid *grid, uint64_t matrix, int rows, int columns)
{
    cevo_dense dense = cevo_dense_tall(grid, rows, columns);
    for (int64_t i = dense.mine.first; i < dense.mine.end; i++)
        for (int j = 0; j < columns; j++) *cevo_dense_at(&dense, i, j) = entry(matrix, i, j);
    return dense;
}

static dense_nmf start(int n)
{
    dense_nmf nmf = {n};
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            for (int k = 0; k < D; k++) nmf.s[i][j] += entry('u', i, k) * entry('u', j, k);
        for (int k = 0; k < L; k++) {
            nmf.m[i][k] = entry('m', i, k);
            nmf.f[i][k] = entry('f', i, k);
        }
    }
    return nmf;
}

/* Lee and Seung's update of one factor, on the whole of S. Returns the loss before it. */
static double update(const dense_nmf *nmf, double a[MOST][L], double b[MOST][L])
{
    double loss = 0;
    for (int i = 0; i < nmf->n; i++) {
        double numerator[L] = {0}, denominator[L] = {0};
        for (int j = 0; j < nmf->n; j++) {
            double fitted = 0;
            for (int k = 0; k < L; k++) fitted += a[i][k] * b[j][k];
            loss += pow(nmf->s[i][j] - fitted, 2);
            for (int k = 0; k < L; k++) {
                numerator[k] += nmf->s[i][j] * b[j][k];
                denominator[k] += fitted * b[j][k];
            }
        }
        for (int k = 0; k < L; k++) a[i][k] *= numerator[k] / denominator[k];
    }
    return loss;
}

TEST(low_rank_updates_equal_dense_ones_and_never_raise_the_loss)
{
    g_auto(cevo_grid) grid = cevo_grid_open(world);
    /* With 2 or 5 rows, some ranks hold none. */
    for (int n = 2; n <= MOST; n += 3) {
        dense_nmf nmf = start(n);
        g_auto(cevo_dense) u = spread_out(&grid, 'u', n, D);
        g_auto(cevo_dense) m = spread_out(&grid, 'm', n, L), f = spread_out(&grid, 'f', n, L);
        for (int row = 1; row < n; row++)
            if (u_width(row) < u_width(row - 1)) cevo_dense_narrow(&u, row, u_width(row));
        double before = INFINITY;
        for (int iteration = 0; iteration < 20; iteration++) {
            cevo_low_rank_nmf(&grid, &u, &m, &f, 1);
            double loss = update(&nmf, nmf.f, nmf.m);
            assert_true(loss <= before + 1e-12);
            before = update(&nmf, nmf.m, nmf.f);
            assert_true(before <= loss + 1e-12);
            for (int64_t i = m.mine.first; i < m.mine.end; i++) {
                for (int k = 0; k < L; k++) {
                    assert_near(*cevo_dense_at(&m, i, k), nmf.m[i][k], 1e-11);
                    assert_near(*cevo_dense_at(&f, i, k), nmf.f[i][k], 1e-11);
                }
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(low_rank_updates_equal_dense_ones_and_never_raise_the_loss)};
    return run_on_all_ranks(tests);
}
