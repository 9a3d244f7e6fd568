/* Group Evolution Discovery (Brodka, Saganowski and Kazienko 2013). Everything here is local;
 * tracker.h spreads it over the ranks. */
#pragma once

#include "base/events.h"
#include "base/settings.h"
#include "track/overlaps.h"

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

/* The choices of --tracker. The other one matches by the Jaccard index (Greene, Doyle and
 * Cunningham 2010), and any community with several links then splits or is a merger. */
extern const cevo_catalogue cevo_tracker_table;

/* What decides between links: forward + backward, or the Jaccard index. */
double cevo_link_strength(const cevo_link *link, const cevo_settings *settings);

/* Whether a pair is close enough to be a link. */
bool cevo_link_passes(const cevo_link *link, const cevo_settings *settings);

/* A node in thousands of communities would pair each with all the others, though one shared member
 * makes no link. So each community's most widespread member, if it is such a hub, is counted only
 * for the pairs that the others found. Gives its position in groups->members, or -1, for each
 * community; the caller frees them. */
int64_t *cevo_find_hubs(const cevo_groups *groups, cevo_slot n, const cevo_settings *settings);

/* Of candidates between two snapshots, keeps the links, in order, and gives each its event.
 * Returns how many there are. */
size_t cevo_classify_links(cevo_link *links, size_t count, const cevo_settings *settings);
