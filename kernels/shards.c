#include "kernels/shards.h"

#include "kernels/dispatch.h"

enum { MOST_SHARDS = 64, FIRST_SHARDED = 20000, ROUNDS = 5 };

/* Changes are added in fixed point, raised to be positive: two 32-bit sums then travel in one
 * int64_t, and never carry into each other. */
#define UNIT 0x1p18F
#define LARGEST_CHANGE 32.0F
enum { RAISE = 1 << 23 };
typedef int32_t half __attribute__((may_alias));

typedef struct {
    float *start;     /* the model as the round began */
    int64_t *changes; /* summed over the shards */
    int64_t *squares; /* of each row's changes, summed likewise */
} ledger;

int cevo_shard_count(cevo_slot n)
{
    int shards = 1;
    for (int64_t size = FIRST_SHARDED; size <= n && shards < MOST_SHARDS; size *= 4) shards *= 2;
    return shards;
}

/* Records what a shard changed, and takes it back for the next. */
CEVO_CLONES static void collect(const cevo_model *model, ledger book)
{
    size_t stride = model->stride;
    for (size_t row = 0; row < model->rows; row++) {
        float *restrict now = model->inputs + row * stride;
        const float *restrict start = book.start + row * stride;
        half *restrict sums = (half *)book.changes + row * stride;
        int64_t square = 0;
        for (size_t d = 0; d < stride; d++) {
            int32_t change =
                (int32_t)(CLAMP(now[d] - start[d], -LARGEST_CHANGE, LARGEST_CHANGE) * UNIT);
            sums[d] += change + RAISE;
            square += (int64_t)change * change;
            now[d] = start[d];
        }
        book.squares[row] += square;
    }
}

/* Shards that moved a row the same way learnt the same thing, and adding their changes would
 * overshoot. Scaling the sum by (sum of squares) / (square of the sum) averages equal changes and
 * adds orthogonal ones, like Adasum (Maleki et al. 2021). */
CEVO_CLONES static void merge(const cevo_model *model, ledger book, int shards)
{
    size_t stride = model->stride;
    for (size_t row = 0; row < model->rows; row++) {
        float *restrict now = model->inputs + row * stride;
        float *restrict start = book.start + row * stride;
        half *restrict sums = (half *)book.changes + row * stride;
        uint64_t square = 1;
        for (size_t d = 0; d < stride; d++) {
            sums[d] -= shards * RAISE;
            square += (uint64_t)((int64_t)sums[d] * sums[d]);
        }
        float scale = MIN((float)book.squares[row] / (float)square, 1) / UNIT;
        for (size_t d = 0; d < stride; d++) {
            now[d] = start[d] += scale * (float)sums[d];
            sums[d] = 0;
        }
        book.squares[row] = 0;
    }
}

void cevo_train_in_shards(const cevo_model *model, int shards, int64_t examples,
                          cevo_trainer *train, void *context, cevo_share share)
{
    if (shards == 1) {
        train(context, model, 0, 1, examples);
        return;
    }
    size_t values = model->rows * model->stride, words = values / 2 + model->rows;
    g_autofree float *start = g_memdup2(model->inputs, values * sizeof *start);
    g_autofree int64_t *sums = CEVO_NEW(int64_t, words);
    ledger book = {start, sums, sums + values / 2};
    for (int round = 0; round < ROUNDS; round++) {
        int64_t first = examples * round / ROUNDS, end = examples * (round + 1) / ROUNDS;
        for (int shard = share.part; shard < shards; shard += share.parts) {
            train(context, model, first + shard, shards, end);
            collect(model, book);
        }
        cevo_share_sum(share, sums, words);
        merge(model, book, shards);
    }
}
