/* Following communities through time: links, events, parents and tracks. */
#pragma once

#include "track/ged.h"
#include "windows/batch.h"

/* One community's place in history. */
typedef struct {
    int64_t track;
    int32_t snapshot, community, size;
    int32_t parent_snapshot, parent; /* -1 for none */
    int32_t parent_size, shared;     /* members in the parent, and in both */
    int32_t age;                     /* 1 without a parent */
    cevo_event_set arrival;          /* the events of its links from earlier snapshots */
    cevo_event_set events;           /* none while they are unknown */
    bool nearly_linked;              /* an inclusion reached --dissolve-below */
} cevo_lineage;

/* Start from a tracker with only its settings. All but `memberships` is equal on all ranks. */
typedef struct {
    const cevo_settings *settings;
    GArray *lineages; /* the batch's communities, after the earlier ones that could link to them */
    GArray *links;    /* those that end in the batch, as positions in `lineages` */
    guint settled;    /* the leading lineages, which no later batch can change */

    int32_t oldest;      /* the first snapshot in `lineages` */
    GArray *starts;      /* of each snapshot from `oldest` on, in `lineages`, and then the end */
    GArray *memberships; /* of this rank's share of the nodes */
    int64_t tracks;
} cevo_tracker;

/* Collective. Links the batch's communities, whose importance is known, to earlier ones. */
void cevo_track(cevo_tracker *tracker, const cevo_batch *batch);

/* Local. The position of a snapshot's first community in the lineages. */
static inline int32_t cevo_start_of(const cevo_tracker *tracker, int32_t snapshot)
{
    return CEVO_ITEMS(int32_t, tracker->starts)[snapshot - tracker->oldest];
}

/* Local. The communities of one of the batch's snapshots. */
const cevo_lineage *cevo_lineages_of(const cevo_tracker *tracker, int32_t snapshot);

void cevo_tracker_clear(cevo_tracker *tracker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_tracker, cevo_tracker_clear)
