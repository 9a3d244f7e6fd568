/* MCEP's mesoscopic features (its section 3.3): NMF of the similarity between communities. */
#include "features/family.h"
#include "features/low_rank_nmf.h"
#include "kernels/random.h"
#include "kernels/sort.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double mass, scale;
    int column;
} factor;

typedef struct {
    uint64_t zeros; /* at the end of its row */
    int32_t community;
} placing;

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    for (int k = 0; k < settings->mesoscopic; k++) {
        g_autofree char *gloss = g_strdup_printf("likeness to the period's community type %d", k);
        cevo_columns_add(columns, gloss, "f%d", k);
    }
}

/* BLAS is a third quicker on whole blocks of four columns, and columns of zeros change nothing. */
static int padded(int columns)
{
    return (columns + 3) / 4 * 4;
}

/* Empty roles come last, as zeros. Rows with equally many are put together, to skip them. */
static placing *widest_first(const cevo_block *roles)
{
    int width = cevo_column_width(&roles->column);
    placing *order = CEVO_NEW(placing, roles->rows);
    for (int32_t c = 0; c < roles->rows; c++) {
        const float *row = (const float *)roles->values + (size_t)c * width;
        int used = width;
        while (used > 1 && row[used - 1] == 0) used--;
        order[c] = (placing){padded(width) - padded(used), c};
    }
    cevo_sort_by_key(order, roles->rows, sizeof *order);
    return order;
}

static void skip_zeros(cevo_dense *u, const placing *order)
{
    enum { WORTH_A_CALL = 100 }; /* rows */
    for (int row = WORTH_A_CALL; row < u->rows; row++) {
        if (order[row].zeros == order[row - 1].zeros) continue;
        cevo_dense_narrow(u, row, u->columns - (int)order[row].zeros);
        row += WORTH_A_CALL;
    }
}

/* Unit rows, so that U U' is the cosine similarity. */
static cevo_dense directions(const cevo_grid *grid, const cevo_block *roles, const placing *order)
{
    int width = cevo_column_width(&roles->column);
    cevo_dense u = cevo_dense_tall(grid, (int)roles->rows, padded(width));
    skip_zeros(&u, order);
    for (int64_t c = u.mine.first; c < u.mine.end; c++) {
        const float *row = (const float *)roles->values + (size_t)order[c].community * width;
        double squares = 0;
        for (int j = 0; j < width; j++)
            squares += pow(*cevo_dense_at(&u, c, j) = log1p((double)row[j]), 2);
        for (int j = 0; j < width; j++) *cevo_dense_at(&u, c, j) /= sqrt(squares);
    }
    return u;
}

/* One random mixture of U's columns for every snapshot, so that their factors end up alike. */
static cevo_dense positive_start(const cevo_grid *grid, const cevo_dense *u, int rank, uint64_t key)
{
    g_auto(cevo_dense) mixture = cevo_dense_small(grid, u->columns, padded(rank));
    for (int i = 0; i < u->columns * rank; i++)
        mixture.values[i] = 1e-3 + pow(cevo_uniform(&key), 8);
    cevo_dense start = cevo_dense_tall(grid, u->rows, padded(rank));
    cevo_dense_apply(u, &mixture, &start);
    return start;
}

static int compare_masses(const void *left, const void *right)
{
    const factor *a = left, *b = right;
    if ((float)a->mass == (float)b->mass) return CEVO_ORDER(a->column, b->column);
    return CEVO_ORDER(b->mass, a->mass);
}

/* M's columns get length 1 and F is scaled to match, over sqrt(n) so that snapshots compare. */
static factor *rank_factors(cevo_team team, const cevo_dense *m, const cevo_dense *f)
{
    factor *factors = CEVO_NEW(factor, m->columns);
    for (int k = 0; k < m->columns; k++) {
        double sums[2] = {0, 0};
        for (int64_t c = m->mine.first; c < m->mine.end; c++) {
            sums[0] += pow(*cevo_dense_at(m, c, k), 2);
            sums[1] += *cevo_dense_at(f, c, k);
        }
        cevo_team_reduce(team, sums, 2, MPI_DOUBLE, MPI_SUM);
        double scale = sqrt(sums[0] / m->rows);
        factors[k] = (factor){scale * sums[1], scale, k};
    }
    qsort(factors, m->columns, sizeof *factors, compare_masses);
    return factors;
}

static void compute(const cevo_task *task)
{
    int rank = MIN(task->width, task->snapshot->communities.count);
    if (rank == 0) return;
    g_auto(cevo_grid) grid = cevo_grid_open(task->snapshot->team);
    const cevo_block *roles = cevo_sheet_find(task->sheet, CEVO_EACH_COMMUNITY, "roles");
    g_autofree placing *order = widest_first(roles);
    g_auto(cevo_dense) u = directions(&grid, roles, order);
    g_auto(cevo_dense) m = positive_start(&grid, &u, rank, cevo_key(task->settings->seed, 1));
    g_auto(cevo_dense) f = positive_start(&grid, &u, rank, cevo_key(task->settings->seed, 2));
    cevo_low_rank_nmf(&grid, &u, &m, &f, task->settings->nmf_iterations);

    g_autofree factor *factors = rank_factors(grid.team, &m, &f);
    for (int64_t c = f.mine.first; c < f.mine.end; c++)
        for (int k = 0; k < rank; k++)
            cevo_row(task, order[c].community)[k] =
                (float)(factors[k].scale * *cevo_dense_at(&f, c, factors[k].column));
}

const cevo_family cevo_mesoscopic_family = {
    "MCEP: factors of the similarity between the snapshot's communities.", "roles", name_columns,
    compute};
