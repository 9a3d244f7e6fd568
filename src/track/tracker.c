#include "track/tracker.h"

#include "kernels/random.h"
#include "kernels/sort.h"
#include "mpi/mail.h"

static int32_t start_of(const cevo_tracker *tracker, int32_t snapshot)
{
    return CEVO_ITEMS(int32_t, tracker->starts)[snapshot - tracker->oldest];
}

static cevo_lineage *lineage(const cevo_tracker *tracker, int32_t position)
{
    return CEVO_ITEMS(cevo_lineage, tracker->lineages) + position;
}

const cevo_lineage *cevo_lineages_of(const cevo_tracker *tracker, int32_t snapshot)
{
    return lineage(tracker, start_of(tracker, snapshot));
}

/* How many snapshots a link may span. */
static int reach(const cevo_tracker *tracker)
{
    return tracker->settings->gap + 1;
}

static void forget_before(cevo_tracker *tracker, int32_t oldest)
{
    int32_t forgotten = start_of(tracker, oldest);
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
            sizes[start_of(tracker, s->index) - first + c] = cevo_group_size(&s->communities, c);
    cevo_team_merge(batch->world, sizes, (end - first) * sizeof *sizes);
    const int32_t *size = sizes;
    for (int32_t i = 0; i < length; i++) {
        for (int32_t c = 0; c < counts[i]; c++) {
            cevo_lineage fresh = {-1, batch->first + i, c, *size++, -1, -1, .age = 1};
            g_array_append_val(tracker->lineages, fresh);
        }
    }
}

static void index_memberships(cevo_tracker *tracker, const cevo_batch *batch)
{
    cevo_mail mail = cevo_mail_open(batch->world, sizeof(cevo_membership));
    for (const cevo_snapshot *s = batch->mine; s < batch->mine + batch->count; s++) {
        CEVO_MY_COMMUNITIES (c, s) {
            for (int64_t m = s->communities.offsets[c]; m < s->communities.offsets[c + 1]; m++) {
                cevo_node node = s->nodes[s->communities.members[m]];
                cevo_membership membership = {node, cevo_importance_units(s->importance[m]),
                                              start_of(tracker, s->index) + c};
                cevo_mail_add(&mail, (int)cevo_scale(node, batch->world.size), &membership, 1);
            }
        }
    }
    g_autoptr(GArray) received = cevo_mail_deliver(&mail, NULL);
    g_array_append_vals(tracker->memberships, received->data, received->len);
}

typedef struct {
    uint64_t community;
    const cevo_membership *membership;
} recent_member;

/* In this rank's nodes. */
static GArray *count_overlaps(const cevo_tracker *tracker, const cevo_batch *batch)
{
    g_autoptr(GArray) numbered = g_array_copy(tracker->memberships);
    cevo_membership *all = CEVO_ITEMS(cevo_membership, numbered);
    cevo_sort_by_key(all, numbered->len, sizeof *all);
    g_autofree recent_member *later = CEVO_NEW(recent_member, numbered->len);
    int64_t nodes = 0, count = 0;
    cevo_node previous = 0;
    for (guint i = 0; i < numbered->len; i++) {
        nodes += i == 0 || all[i].node != previous;
        previous = all[i].node;
        all[i].node = nodes - 1;
        if (all[i].community >= start_of(tracker, batch->first))
            later[count++] = (recent_member){all[i].community, &all[i]};
    }
    cevo_sort_by_key(later, count, sizeof *later);

    g_auto(cevo_register) index =
        cevo_register_open(numbered, nodes, (int32_t)tracker->lineages->len);
    GArray *overlaps = CEVO_LIST(cevo_overlap);
    for (int64_t i = 0; i < count; i++) {
        const cevo_membership *m = later[i].membership;
        int32_t snapshot = lineage(tracker, m->community)->snapshot;
        cevo_register_count(&index, m->node, m->importance,
                            start_of(tracker, MAX(snapshot - reach(tracker), 0)),
                            start_of(tracker, snapshot));
        if (i + 1 == count || later[i + 1].community != later[i].community)
            cevo_register_emit(&index, m->community, overlaps);
    }
    return overlaps;
}

/* The later community's owner adds up what each rank counted. */
static GArray *reduce_overlaps(cevo_tracker *tracker, const cevo_batch *batch)
{
    g_autoptr(GArray) partial = count_overlaps(tracker, batch);
    cevo_mail mail = cevo_mail_open(batch->world, sizeof(cevo_overlap));
    for (guint i = 0; i < partial->len; i++) {
        const cevo_overlap *overlap = CEVO_ITEMS(cevo_overlap, partial) + i;
        const cevo_lineage *later = lineage(tracker, cevo_later(*overlap));
        cevo_crew crew = batch->crews[later->snapshot];
        cevo_mail_add(&mail, crew.first + later->community % crew.size, overlap, 1);
    }
    GArray *overlaps = cevo_mail_deliver(&mail, NULL);
    cevo_sum_overlaps(overlaps);
    return overlaps;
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
    g_autoptr(GArray) overlaps = reduce_overlaps(tracker, batch);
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
    for (int32_t i = start_of(tracker, snapshot); i < start_of(tracker, snapshot + 1); i++) {
        cevo_lineage *community = lineage(tracker, i);
        if (!community->arrival) community->arrival = 1 << CEVO_FORM;
        if (community->track < 0) community->track = tracker->tracks++;
    }
    int32_t expired = snapshot - reach(tracker);
    if (expired < 0) return;
    for (int32_t i = start_of(tracker, expired); i < start_of(tracker, expired + 1); i++) {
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
    index_memberships(tracker, batch);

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
    tracker->settled = start_of(tracker, last ? batch->end : MAX(batch->end - reach(tracker), 0));
}

void cevo_tracker_clear(cevo_tracker *tracker)
{
    g_clear_pointer(&tracker->lineages, g_array_unref);
    g_clear_pointer(&tracker->links, g_array_unref);
    g_clear_pointer(&tracker->starts, g_array_unref);
    g_clear_pointer(&tracker->memberships, g_array_unref);
}
