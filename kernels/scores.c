#include "kernels/scores.h"

#include "kernels/random.h"
#include "kernels/sort.h"

#include <math.h>
#include <stdlib.h>

enum { CALIBRATION_BINS = 10, RESAMPLES = 200 };

void cevo_rank_cases(cevo_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits; /* rise with a float that is not negative */
        memcpy(&bits, &(float){fabsf(cases[i].probability)}, sizeof bits);
        cases[i].order = UINT32_MAX - bits;
    }
    cevo_sort_by_key(cases, count, sizeof *cases);
}

static bool ends_a_tie(const cevo_case *cases, size_t count, size_t i)
{
    return i + 1 == count || cases[i + 1].order != cases[i].order;
}

bool cevo_score_cases(const cevo_case *cases, size_t count, const double *weights,
                      double scores[CEVO_SCORES])
{
    double yes = 0, no = 0, yes_above = 0, no_above = 0; /* "above" the current run of ties */
    double right = 0, called = 0, hits = 0, area = 0, precisions = 0, squares = 0;
    double excess[CALIBRATION_BINS] = {0};
    for (size_t i = 0; i < count; i++) {
        double weight = weights ? weights[cases[i].group] : 1, p = cases[i].probability;
        double actual = cases[i].actual;
        yes += weight * actual;
        no += weight * (1 - actual);
        right += weight * ((p > 0.5) == cases[i].actual);
        called += weight * cases[i].called;
        hits += weight * cases[i].called * actual;
        squares += weight * (p - actual) * (p - actual);
        excess[MIN((int)(p * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += weight * (p - actual);
        if (!ends_a_tie(cases, count, i)) continue;
        area += (no - no_above) * (yes + yes_above) / 2;
        if (yes > yes_above) precisions += (yes - yes_above) * yes / (yes + no);
        yes_above = yes;
        no_above = no;
    }
    if (yes == 0 || no == 0) return false;
    scores[CEVO_RATE] = yes / (yes + no);
    scores[CEVO_ACCURACY] = right / (yes + no);
    scores[CEVO_F1] = 2 * hits / (called + yes);
    scores[CEVO_AUC] = area / (yes * no);
    scores[CEVO_AP] = precisions / yes;
    scores[CEVO_SKILL] = (scores[CEVO_AP] - scores[CEVO_RATE]) / (1 - scores[CEVO_RATE]);
    scores[CEVO_BRIER] = squares / (yes + no);
    scores[CEVO_ECE] = 0;
    for (int bin = 0; bin < CALIBRATION_BINS; bin++)
        scores[CEVO_ECE] += fabs(excess[bin]) / (yes + no);
    return true;
}

static int compare_doubles(const void *a, const void *b)
{
    return CEVO_ORDER(*(const double *)a, *(const double *)b);
}

void cevo_score_intervals(const cevo_case *cases, size_t count, uint64_t key,
                          double low[CEVO_SCORES], double high[CEVO_SCORES])
{
    int32_t end = 0, present = 0;
    for (size_t i = 0; i < count; i++) end = MAX(end, cases[i].group + 1);
    g_autofree double *weights = CEVO_NEW(double, end);
    g_autofree int32_t *groups = CEVO_NEW(int32_t, end);
    for (size_t i = 0; i < count; i++) weights[cases[i].group] = 1;
    for (int32_t group = 0; group < end; group++)
        if (weights[group] > 0) groups[present++] = group;

    double draws[CEVO_SCORES][RESAMPLES], scores[CEVO_SCORES];
    int made = 0;
    for (int resample = 0; present > 1 && resample < RESAMPLES; resample++) {
        memset(weights, 0, end * sizeof *weights);
        for (int32_t i = 0; i < present; i++) weights[groups[cevo_below(&key, present)]]++;
        if (!cevo_score_cases(cases, count, weights, scores)) continue;
        for (int s = 0; s < CEVO_SCORES; s++) draws[s][made] = scores[s];
        made++;
    }
    for (int s = 0; s < CEVO_SCORES; s++) {
        qsort(draws[s], made, sizeof(double), compare_doubles);
        low[s] = made ? draws[s][made / 40] : NAN;
        high[s] = made ? draws[s][made - 1 - made / 40] : NAN;
    }
}

double cevo_best_threshold(const cevo_case *cases, size_t count)
{
    double all = 0, hits = 0, best = 0, threshold = 0.5;
    for (size_t i = 0; i < count; i++) all += cases[i].probability;
    for (size_t i = 0; i < count; i++) {
        hits += cases[i].probability;
        double f1 = 2 * hits / ((double)i + 1 + all);
        if (!ends_a_tie(cases, count, i) || f1 <= best) continue;
        best = f1;
        threshold = (cases[i].probability + (i + 1 < count ? cases[i + 1].probability : 0)) / 2.0;
    }
    return threshold;
}
