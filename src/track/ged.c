#include "track/ged.h"

#include <stdlib.h>

static double inclusion(int64_t shared, int32_t size, int64_t importance)
{
    if (shared == size) return 1; /* exactly, whatever the rounding of the importances */
    return (double)shared / size * ((double)importance * CEVO_IMPORTANCE_UNIT);
}

cevo_link cevo_link_of(cevo_overlap overlap, int32_t size_before, int32_t size_after)
{
    return (cevo_link){
        .earlier = cevo_earlier(overlap),
        .later = cevo_later(overlap),
        .size_before = size_before,
        .size_after = size_after,
        .shared = (int32_t)overlap.shared,
        .forward = inclusion(overlap.shared, size_before, overlap.importance_before),
        .backward = inclusion(overlap.shared, size_after, overlap.importance_after),
    };
}

bool cevo_reaches(double inclusion, double threshold)
{
    return inclusion >= threshold - 1e-9;
}

static const struct {
    const char *name, *about;
} trackers[] = {
    {"ged", "By inclusion, which weighs the shared members by their importance."},
    {"jaccard", "By the Jaccard index of the members."},
};

const cevo_catalogue cevo_tracker_table = CEVO_CATALOGUE("tracker", trackers);

static bool is_by_jaccard(const cevo_settings *settings)
{
    return g_str_equal(settings->tracker, "jaccard");
}

double cevo_link_strength(const cevo_link *link, const cevo_settings *settings)
{
    if (!is_by_jaccard(settings)) return link->forward + link->backward;
    return (double)link->shared / (link->size_before + link->size_after - link->shared);
}

bool cevo_link_passes(const cevo_link *link, const cevo_settings *settings)
{
    if (is_by_jaccard(settings))
        return cevo_reaches(cevo_link_strength(link, settings), settings->jaccard);
    return cevo_reaches(link->forward, settings->alpha) ||
           cevo_reaches(link->backward, settings->beta);
}

int64_t *cevo_find_hubs(const cevo_groups *groups, cevo_slot n, const cevo_settings *settings)
{
    enum { MANY = 32 };
    cevo_link closest = {
        .size_before = 3, .size_after = 3, .shared = 1, .forward = 1.0 / 3, .backward = 1.0 / 3};
    bool one_matters = cevo_link_passes(&closest, settings) ||
                       cevo_reaches(closest.forward, settings->dissolve_below);
    g_autofree int32_t *spread = CEVO_NEW(int32_t, n);
    for (int64_t m = 0; m < groups->offsets[groups->count]; m++) spread[groups->members[m]]++;
    int64_t *hubs = CEVO_NEW(int64_t, groups->count);
    for (int32_t c = 0; c < groups->count; c++) {
        int64_t most = groups->offsets[c];
        for (int64_t m = most; m < groups->offsets[c + 1]; m++)
            if (spread[groups->members[m]] > spread[groups->members[most]]) most = m;
        hubs[c] = spread[groups->members[most]] > MANY && !one_matters ? most : -1;
    }
    return hubs;
}

static bool is_identity(const cevo_link *link)
{
    return link->shared == link->size_before && link->shared == link->size_after;
}

static cevo_event event_by_size(int32_t before, int32_t change, const cevo_settings *settings)
{
    if (cevo_reaches(settings->continue_tolerance * before, abs(change))) return CEVO_CONTINUE;
    return change < 0 ? CEVO_SHRINK : CEVO_GROW;
}

static cevo_event event_of(const cevo_link *link, bool several_successors,
                           bool several_predecessors, const cevo_settings *settings)
{
    int32_t change = link->size_after - link->size_before;
    if (is_by_jaccard(settings)) {
        if (several_successors && (!several_predecessors || change <= 0)) return CEVO_SPLIT;
        if (several_predecessors) return CEVO_MERGE;
        return event_by_size(link->size_before, change, settings);
    }
    bool backward = cevo_reaches(link->backward, settings->beta);
    if (backward && cevo_reaches(link->forward, settings->alpha))
        return event_by_size(link->size_before, change, settings);
    if (change < 0 || (change == 0 && backward))
        return several_successors ? CEVO_SPLIT : CEVO_SHRINK;
    return several_predecessors ? CEVO_MERGE : CEVO_GROW;
}

size_t cevo_classify_links(cevo_link *links, size_t count, const cevo_settings *settings)
{
    if (count == 0) return 0;
    int32_t lowest = INT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = MIN(lowest, links[i].earlier);
        highest = MAX(highest, links[i].later);
    }
    g_autofree bool *unchanged = CEVO_NEW(bool, highest - lowest + 1);
    g_autofree int32_t *link_count = CEVO_NEW(int32_t, highest - lowest + 1);
    for (const cevo_link *link = links; link < links + count; link++)
        if (is_identity(link))
            unchanged[link->earlier - lowest] = unchanged[link->later - lowest] = true;

    /* An unchanged community links to itself alone, or nested ones would merge and split for ever
     * in a frozen network. */
    size_t kept = 0;
    for (const cevo_link *link = links; link < links + count; link++) {
        bool taken = unchanged[link->earlier - lowest] || unchanged[link->later - lowest];
        if (taken ? !is_identity(link) : !cevo_link_passes(link, settings)) continue;
        link_count[link->earlier - lowest]++;
        link_count[link->later - lowest]++;
        links[kept++] = *link;
    }
    for (cevo_link *link = links; link < links + kept; link++)
        link->event = event_of(link, link_count[link->earlier - lowest] > 1,
                               link_count[link->later - lowest] > 1, settings);
    return kept;
}
