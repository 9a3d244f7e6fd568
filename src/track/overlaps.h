/* What earlier and later communities have in common, found through an index from nodes to
 * communities, so that only pairs that share a node are visited. Local. The caller numbers the
 * communities of all the snapshots that it compares in one sequence, by time. */
#pragma once

#include "kernels/graph.h"

/* Importance is in these units, so that its sums do not depend on who adds what. */
#define CEVO_IMPORTANCE_UNIT 0x1p-60

static inline int64_t cevo_importance_units(double importance)
{
    return (int64_t)(importance / CEVO_IMPORTANCE_UNIT);
}

typedef struct {
    cevo_node node;
    int64_t importance;
    int32_t community;
    bool is_hub; /* see cevo_find_hubs */
} cevo_membership;

typedef struct {
    uint64_t pair; /* earlier << 32 | later */
    int64_t shared, importance_before, importance_after;
} cevo_overlap;

static inline int32_t cevo_earlier(cevo_overlap overlap)
{
    return (int32_t)(overlap.pair >> 32);
}

static inline int32_t cevo_later(cevo_overlap overlap)
{
    return (int32_t)(overlap.pair & UINT32_MAX);
}

typedef struct {
    const cevo_membership *memberships;
    int64_t *starts;       /* of each node's memberships */
    cevo_overlap *tallies; /* by earlier community */
    int32_t *touched, touched_count;
} cevo_register;

/* Borrows the memberships, which are sorted by node and then by community. Nodes are below `nodes`,
 * and communities below `communities`. */
cevo_register cevo_register_open(const GArray *memberships, int64_t nodes, int32_t communities);

/* Counts one member of a later community against the communities first .. end - 1. */
void cevo_register_count(cevo_register *index, cevo_node node, int64_t importance, int32_t first,
                         int32_t end);

/* Appends that later community's overlaps, and makes ready for the next. */
void cevo_register_emit(cevo_register *index, int32_t later, GArray *overlaps);

/* Adds one more member of the later community to an overlap, if it is in the earlier one too. */
void cevo_register_complete(const cevo_register *index, cevo_node node, int64_t importance,
                            cevo_overlap *overlap);

void cevo_register_clear(cevo_register *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_register, cevo_register_clear)

/* Adds up the overlaps of each pair, and sorts them by pair. */
void cevo_sum_overlaps(GArray *overlaps);
