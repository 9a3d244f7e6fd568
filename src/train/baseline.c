#include "train/baseline.h"

#include <math.h>

/* Eight bins to a doubling, so each size up to 12 has its own. */
enum { BINS_A_DOUBLING = 8, BINS = 32 * BINS_A_DOUBLING, LEAST_ROWS = 100 };

static int bin_of(const cevo_history *history, int64_t row)
{
    return (int)(BINS_A_DOUBLING * log2(MAX(history->rows[row].size, 1)));
}

void cevo_predict_from_size(const cevo_history *history, int target, const GArray *train,
                            const GArray *test, float *probabilities)
{
    double rows[BINS] = {0}, cases[BINS] = {0}, rates[BINS];
    for (guint i = 0; i < train->len; i++) {
        int64_t row = CEVO_ITEMS(int64_t, train)[i];
        rows[bin_of(history, row)]++;
        cases[bin_of(history, row)] += cevo_outcome(history, row, target);
    }
    for (int bin = 0; bin < BINS; bin++) {
        double near_rows = rows[bin], near_cases = cases[bin];
        for (int reach = 1; reach < BINS && near_rows < LEAST_ROWS; reach++) {
            for (int other = bin - reach; other <= bin + reach; other += 2 * reach) {
                if (other < 0 || other >= BINS) continue;
                near_rows += rows[other];
                near_cases += cases[other];
            }
        }
        rates[bin] = near_cases / MAX(near_rows, 1);
    }
    for (guint i = 0; i < test->len; i++)
        probabilities[i] = (float)rates[bin_of(history, CEVO_ITEMS(int64_t, test)[i])];
}
