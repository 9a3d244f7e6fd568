#include "track/reduction.h"

#include "kernels/random.h"
#include "kernels/sort.h"
#include "mpi/mail.h"

/* Sends each membership to its node's rank. Returns each community's owner: a rank of its team, or
 * the rank that holds its hub. */
static int *index_memberships(cevo_tracker *tracker, const cevo_batch *batch)
{
    int *owners = CEVO_NEW(int, tracker->lineages->len);
    cevo_mail mail = cevo_mail_open(batch->world, sizeof(cevo_membership));
    for (const cevo_snapshot *s = batch->mine; s < batch->mine + batch->count; s++) {
        g_autofree int64_t *hubs = cevo_find_hubs(&s->communities, s->graph.n, tracker->settings);
        CEVO_MY_COMMUNITIES (c, s) {
            int32_t position = cevo_start_of(tracker, s->index) + c;
            owners[position] = batch->world.rank;
            for (int64_t m = s->communities.offsets[c]; m < s->communities.offsets[c + 1]; m++) {
                cevo_membership membership = {s->nodes[s->communities.members[m]],
                                              cevo_importance_units(s->importance[m]), position,
                                              m == hubs[c]};
                int rank = (int)cevo_scale(membership.node, batch->world.size);
                cevo_mail_add(&mail, rank, &membership, 1);
                if (membership.is_hub) owners[position] = rank;
            }
        }
    }
    g_autoptr(GArray) received = cevo_mail_deliver(&mail, NULL);
    g_array_append_vals(tracker->memberships, received->data, received->len);
    cevo_team_merge(batch->world, owners, tracker->lineages->len * sizeof *owners);
    return owners;
}

/* A membership under some sort key. */
typedef struct {
    uint64_t key;
    cevo_membership membership;
} entry;

static void sort_by(entry *entries, size_t count, bool by_node)
{
    for (entry *e = entries; e < entries + count; e++)
        e->key = by_node ? e->membership.node : (uint64_t)e->membership.community;
    cevo_sort_by_key(entries, count, sizeof *entries);
}

/* The memberships with their nodes numbered from 0: by node in `by_node`, and by community in the
 * result. */
static entry *number_nodes(const GArray *memberships, GArray *by_node)
{
    entry *entries = CEVO_NEW(entry, memberships->len);
    for (guint i = 0; i < memberships->len; i++)
        entries[i].membership = CEVO_ITEMS(cevo_membership, memberships)[i];
    sort_by(entries, memberships->len, false);
    sort_by(entries, memberships->len, true);
    cevo_node number = 0;
    for (guint i = 0; i < memberships->len; i++) {
        entries[i].membership.node = number += i > 0 && entries[i].key != entries[i - 1].key;
        g_array_append_val(by_node, entries[i].membership);
    }
    sort_by(entries, memberships->len, false);
    return entries;
}

/* Counts and posts this rank's part of the overlaps, and notes the hubs that it leaves out. */
static void count_overlaps(const cevo_tracker *tracker, int32_t first, const entry *entries,
                           const int *owners, cevo_register *index, const cevo_membership **hubs,
                           cevo_mail *mail)
{
    const entry *end = entries + tracker->memberships->len;
    for (const entry *e = entries; e < end; e++) {
        const cevo_membership *m = &e->membership;
        int32_t snapshot = CEVO_ITEMS(cevo_lineage, tracker->lineages)[m->community].snapshot;
        if (snapshot < first) continue;
        int32_t oldest = MAX(snapshot - tracker->settings->gap - 1, 0);
        if (m->is_hub)
            hubs[m->community] = m;
        else
            cevo_register_count(index, m->node, m->importance, cevo_start_of(tracker, oldest),
                                cevo_start_of(tracker, snapshot));
        if (e + 1 == end || e[1].key != e->key)
            cevo_register_emit(index, m->community, mail->outgoing[owners[m->community]]);
    }
}

GArray *cevo_reduce_overlaps(cevo_tracker *tracker, const cevo_batch *batch)
{
    g_autofree int *owners = index_memberships(tracker, batch);
    g_autoptr(GArray) by_node = CEVO_LIST(cevo_membership);
    g_autofree entry *entries = number_nodes(tracker->memberships, by_node);
    g_auto(cevo_register) index =
        cevo_register_open(by_node, by_node->len, (int32_t)tracker->lineages->len);
    g_autofree const cevo_membership **hubs =
        CEVO_NEW(const cevo_membership *, tracker->lineages->len);
    cevo_mail mail = cevo_mail_open(batch->world, sizeof(cevo_overlap));
    count_overlaps(tracker, batch->first, entries, owners, &index, hubs, &mail);

    GArray *overlaps = cevo_mail_deliver(&mail, NULL);
    cevo_sum_overlaps(overlaps);
    for (guint i = 0; i < overlaps->len; i++) {
        cevo_overlap *overlap = CEVO_ITEMS(cevo_overlap, overlaps) + i;
        const cevo_membership *hub = hubs[cevo_later(*overlap)];
        if (hub) cevo_register_complete(&index, hub->node, hub->importance, overlap);
    }
    return overlaps;
}
