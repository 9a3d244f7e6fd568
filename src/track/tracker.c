#include "track/tracker.h"

#include "kernels/sort.h"
#include "track/reduction.h"

static cevo_lineage *lineage(const cevo_tracker *tracker, int32_t position)
{
    return CEVO_ITEMS(cevo_lineage, tracker->lineages) + position;
}

const cevo_lineage *cevo_lineages_of(const cevo_tracker *tracker, int32_t snapshot)
{
    return lineage(tracker, cevo_start_of(tracker, snapshot));
}

/* How many snapshots a link may span. */
static int reach(const cevo_tracker *tracker)
{
    return tracker->settings->gap + 1;
}

static void forget_before(cevo_tracker *tracker, int32_t oldest)
{
    int32_t forgotten = cevo_start_of(tracker, oldest);
    g_array_remove_range(tracker->lineages, 0, forgotten);
    g_array_remove_range(tracker->starts, 0, oldest - tracker->oldest);
    for (guint i = 0; i < tracker->starts->len; i++)
        CEVO_ITEMS(int32_t, tracker->starts)[i] -= forgotten;
    tracker->oldest = oldest;

    cevo_membership *memberships = CEVO_ITEMS(cevo_membership, tracker->memberships);
    guint kept = 0;
    for (guint i = 0; i < tracker->memberships->len; i++) {
        memberships[i].community -= forgotten;
        if (memberships[i].community >= 0) memberships[kept++] = memberships[i];
    }
    g_array_set_size(tracker->memberships, kept);
}

/* Gives every rank a lineage for each of the batch's communities. */
static void enrol(cevo_tracker *tracker, const cevo_batch *batch)
{
    int32_t length = batch->end - batch->first, first = (int32_t)tracker->lineages->len;
    g_autofree int32_t *counts = CEVO_NEW(int32_t, length);
    for (const cevo_snapshot *s = batch->mine; s < batch->mine + batch->count; s++)
        counts[s->index - batch->first] = s->communities.count;
    cevo_team_merge(batch->world, counts, length * sizeof *counts);
    int32_t end = first;
    for (int32_t i = 0; i < length; i++) {
        end += counts[i];
        g_array_append_val(tracker->starts, end);
    }

    g_autofree int32_t *sizes = CEVO_NEW(int32_t, end - first);
    for (const cevo_snapshot *s = batch->mine; s < batch->mine + batch->count; s++)
        for (int32_t c = 0; c < s->communities.count; c++)
            sizes[cevo_start_of(tracker, s->index) - first + c] =
                cevo_group_size(&s->communities, c);
    cevo_team_merge(batch->world, sizes, (end - first) * sizeof *sizes);
    const int32_t *size = sizes;
    for (int32_t i = 0; i < length; i++) {
        for (int32_t c = 0; c < counts[i]; c++) {
            cevo_lineage fresh = {-1, batch->first + i, c, *size++, -1, -1, .age = 1};
            g_array_append_val(tracker->lineages, fresh);
        }
    }
}

static bool is_near(const cevo_link *link, const cevo_settings *settings)
{
    return settings->dissolve_below < 1 &&
           cevo_reaches(MAX(link->forward, link->backward), settings->dissolve_below);
}

static uint64_t order_of(int32_t later_snapshot, int32_t distance)
{
    return (uint64_t)later_snapshot << 32 | (uint32_t)distance;
}

/* The pairs close enough to matter, from all ranks: by the later snapshot, by distance, by pair. */
static GArray *gather_candidates(cevo_tracker *tracker, const cevo_batch *batch)
{
    g_autoptr(GArray) overlaps = cevo_reduce_overlaps(tracker, batch);
    g_autoptr(GArray) mine = CEVO_LIST(cevo_link);
    for (guint i = 0; i < overlaps->len; i++) {
        cevo_overlap overlap = CEVO_ITEMS(cevo_overlap, overlaps)[i];
        cevo_link link = cevo_link_of(overlap, lineage(tracker, cevo_earlier(overlap))->size,
                                      lineage(tracker, cevo_later(overlap))->size);
        link.order = overlap.pair;
        if (cevo_link_passes(&link, tracker->settings) || is_near(&link, tracker->settings))
            g_array_append_val(mine, link);
    }
    GArray *all = cevo_team_gather(batch->world, mine);
    cevo_link *links = CEVO_ITEMS(cevo_link, all);
    cevo_sort_by_key(links, all->len, sizeof *links);
    for (cevo_link *link = links; link < links + all->len; link++) {
        int32_t later = lineage(tracker, link->later)->snapshot;
        link->order = order_of(later, later - lineage(tracker, link->earlier)->snapshot);
    }
    cevo_sort_by_key(links, all->len, sizeof *links);
    return all;
}

/* Strengths this close are a tie, which the lower community wins. */
static bool is_stronger(const cevo_tracker *tracker, const cevo_link *link, const cevo_link *best)
{
    return !best || !cevo_reaches(cevo_link_strength(best, tracker->settings),
                                  cevo_link_strength(link, tracker->settings));
}

/* `strongest` is scratch space, by position. A parent's track goes to its strongest child. */
static void choose_parents(cevo_tracker *tracker, const cevo_link *links, size_t count,
                           const cevo_link **strongest)
{
    const cevo_link *end = links + count;
    for (const cevo_link *link = links; link < end; link++)
        strongest[link->earlier] = strongest[link->later] = NULL;
    for (const cevo_link *link = links; link < end; link++)
        if (is_stronger(tracker, link, strongest[link->later])) strongest[link->later] = link;
    for (const cevo_link *link = links; link < end; link++)
        if (strongest[link->later] == link && is_stronger(tracker, link, strongest[link->earlier]))
            strongest[link->earlier] = link;

    for (const cevo_link *link = links; link < end; link++) {
        if (strongest[link->later] != link) continue;
        const cevo_lineage *parent = lineage(tracker, link->earlier);
        cevo_lineage *child = lineage(tracker, link->later);
        child->parent_snapshot = parent->snapshot;
        child->parent = parent->community;
        child->parent_size = parent->size;
        child->shared = link->shared;
        child->age = parent->age + 1;
        if (strongest[link->earlier] == link) child->track = parent->track;
    }
}

/* Between two snapshots. Across a gap, only communities that nothing nearer linked take part. */
static void link_snapshots(cevo_tracker *tracker, cevo_link *candidates, size_t count,
                           const cevo_link **scratch)
{
    size_t open = 0;
    for (const cevo_link *link = candidates; link < candidates + count; link++) {
        cevo_lineage *earlier = lineage(tracker, link->earlier);
        earlier->nearly_linked |= is_near(link, tracker->settings);
        if (!earlier->events && !lineage(tracker, link->later)->arrival) candidates[open++] = *link;
    }
    size_t linked = cevo_classify_links(candidates, open, tracker->settings);
    for (const cevo_link *link = candidates; link < candidates + linked; link++) {
        lineage(tracker, link->earlier)->events |= 1 << link->event;
        lineage(tracker, link->later)->arrival |= 1 << link->event;
    }
    choose_parents(tracker, candidates, linked, scratch);
    g_array_append_vals(tracker->links, candidates, linked);
}

/* Once all links into a snapshot are known, the rest of it forms, and the oldest sleepers die. */
static void close_snapshot(cevo_tracker *tracker, int32_t snapshot)
{
    for (int32_t i = cevo_start_of(tracker, snapshot); i < cevo_start_of(tracker, snapshot + 1);
         i++) {
        cevo_lineage *community = lineage(tracker, i);
        if (!community->arrival) community->arrival = 1 << CEVO_FORM;
        if (community->track < 0) community->track = tracker->tracks++;
    }
    int32_t expired = snapshot - reach(tracker);
    if (expired < 0) return;
    for (int32_t i = cevo_start_of(tracker, expired); i < cevo_start_of(tracker, expired + 1);
         i++) {
        cevo_lineage *community = lineage(tracker, i);
        if (!community->events && !community->nearly_linked) community->events = 1 << CEVO_DISSOLVE;
    }
}

void cevo_track(cevo_tracker *tracker, const cevo_batch *batch)
{
    if (!tracker->lineages) {
        tracker->lineages = CEVO_LIST(cevo_lineage);
        tracker->links = CEVO_LIST(cevo_link);
        tracker->starts = g_array_set_size(CEVO_LIST(int32_t), 1);
        tracker->memberships = CEVO_LIST(cevo_membership);
    }
    forget_before(tracker, MAX(batch->first - reach(tracker), 0));
    g_array_set_size(tracker->links, 0);
    enrol(tracker, batch);

    g_autoptr(GArray) candidates = gather_candidates(tracker, batch);
    g_autofree const cevo_link **scratch = CEVO_NEW(const cevo_link *, tracker->lineages->len);
    cevo_link *next = CEVO_ITEMS(cevo_link, candidates), *end = next + candidates->len;
    for (int32_t snapshot = batch->first; snapshot < batch->end; snapshot++) {
        for (int distance = 1; distance <= reach(tracker); distance++) {
            cevo_link *first = next;
            while (next < end && next->order == order_of(snapshot, distance)) next++;
            link_snapshots(tracker, first, next - first, scratch);
        }
        close_snapshot(tracker, snapshot);
    }
    bool last = batch->end == batch->windows->count;
    tracker->settled =
        cevo_start_of(tracker, last ? batch->end : MAX(batch->end - reach(tracker), 0));
}

void cevo_tracker_clear(cevo_tracker *tracker)
{
    g_clear_pointer(&tracker->lineages, g_array_unref);
    g_clear_pointer(&tracker->links, g_array_unref);
    g_clear_pointer(&tracker->starts, g_array_unref);
    g_clear_pointer(&tracker->memberships, g_array_unref);
}
