/* Dealing jobs to ranks by their estimated cost. Local, and the same on every rank. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The ranks first .. first + size - 1. */
typedef struct {
    int first, size;
} cevo_crew;

static inline bool cevo_crew_has(cevo_crew crew, int rank)
{
    return rank >= crew.first && rank < crew.first + crew.size;
}

/* Gives each job one rank, the dearest job first, adding its cost to that rank's load. */
void cevo_deal_to_ranks(const double *costs, size_t jobs, double *loads, int ranks, int *owners);

/* Gives each of at least one job a crew, and each rank a crew with a job. Crews are equal or
 * disjoint. One has several ranks where a job is outsize, or there are too few jobs. */
void cevo_deal_to_crews(const double *costs, size_t jobs, int ranks, cevo_crew *crews);
