/* Group Evolution Discovery (Brodka, Saganowski and Kazienko 2013). Everything here is local;
 * tracker.h spreads it over the ranks. The caller numbers the communities of all the snapshots
 * that it compares in one sequence, by time. */
#pragma once

#include "base/events.h"
#include "base/settings.h"
#include "kernels/graph.h"

/* Importance is in units of 2^-60, so that its sums do not depend on who adds what. */
typedef struct {
    cevo_node node;
    int64_t importance;
    int32_t snapshot, community;
} cevo_membership;

cevo_membership cevo_membership_of(cevo_node node, double importance, int32_t snapshot,
                                   int32_t community);

/* What an earlier and a later community have in common. */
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

/* The overlaps of each community from snapshot `from` on with those of up to `reach` snapshots
 * earlier. Only pairs that share a node are visited. Reorders the memberships. */
GArray *cevo_count_overlaps(GArray *memberships, int32_t from, int reach);

/* Adds up the overlaps of each pair, and sorts them by pair. */
void cevo_sum_overlaps(GArray *overlaps);

typedef struct {
    uint64_t order; /* free for sorting */
    int32_t earlier, later, size_before, size_after, shared;
    cevo_event event;
    double forward, backward; /* the inclusion of the earlier in the later, and the reverse */
} cevo_link;

/* I(A,B) = shared / |A| * (the importance of the shared members in A), both ways round. */
cevo_link cevo_link_of(cevo_overlap overlap, int32_t size_before, int32_t size_after);

/* Whether an inclusion reaches a threshold, allowing for rounding. */
bool cevo_reaches(double inclusion, double threshold);

/* Whether a pair is close enough to be a link. */
bool cevo_link_passes(const cevo_link *link, const cevo_settings *settings);

/* Of candidates between two snapshots, keeps the links, in order, and gives each its event.
 * Returns how many there are. */
size_t cevo_classify_links(cevo_link *links, size_t count, const cevo_settings *settings);
