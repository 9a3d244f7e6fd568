#include "mpi/deal.h"

#include "kernels/arrays.h"

#include <math.h>
#include <stdlib.h>

static int compare_costs(const void *left, const void *right, void *context)
{
    const double *costs = context;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return costs[a] != costs[b] ? CEVO_ORDER(costs[b], costs[a]) : CEVO_ORDER(a, b);
}

static size_t *dearest_first(const double *costs, size_t jobs)
{
    size_t *order = CEVO_NEW(size_t, jobs);
    for (size_t job = 0; job < jobs; job++) order[job] = job;
    qsort_r(order, jobs, sizeof *order, compare_costs, (void *)costs);
    return order;
}

/* The worker that would finish first. `speeds` is NULL where all are 1. */
static int soonest(const double *loads, const int *speeds, int workers, double cost)
{
    int best = 0;
    for (int w = 1; w < workers; w++)
        if ((loads[w] + cost) * (speeds ? speeds[best] : 1) <
            (loads[best] + cost) * (speeds ? speeds[w] : 1))
            best = w;
    return best;
}

void cevo_deal_to_ranks(const double *costs, size_t jobs, double *loads, int ranks, int *owners)
{
    g_autofree size_t *order = dearest_first(costs, jobs);
    for (size_t i = 0; i < jobs; i++) {
        int rank = owners[order[i]] = soonest(loads, NULL, ranks, costs[order[i]]);
        loads[rank] += costs[order[i]];
    }
}

/* The dearest jobs found a crew each, as large as their share of the cost that is left. */
static int size_crews(const double *costs, const size_t *order, size_t jobs, int ranks, int *sizes)
{
    double left = 0;
    for (size_t job = 0; job < jobs; job++) left += costs[job];
    int count = 0;
    for (; ranks > 0; count++) {
        double cost = costs[order[count]];
        int share = (int)lround(ranks * cost / fmax(left, DBL_MIN));
        sizes[count] = (size_t)count == jobs - 1 ? ranks : CLAMP(share, 1, ranks);
        ranks -= sizes[count];
        left -= cost;
    }
    return count;
}

void cevo_deal_to_crews(const double *costs, size_t jobs, int ranks, cevo_crew *crews)
{
    g_autofree size_t *order = dearest_first(costs, jobs);
    g_autofree int *sizes = CEVO_NEW(int, ranks), *firsts = CEVO_NEW(int, ranks);
    g_autofree double *loads = CEVO_NEW(double, ranks);
    int count = size_crews(costs, order, jobs, ranks, sizes);
    for (int crew = 1; crew < count; crew++) firsts[crew] = firsts[crew - 1] + sizes[crew - 1];
    for (size_t i = 0; i < jobs; i++) {
        int crew = i < (size_t)count ? (int)i : soonest(loads, sizes, count, costs[order[i]]);
        loads[crew] += costs[order[i]];
        crews[order[i]] = (cevo_crew){firsts[crew], sizes[crew]};
    }
}
