#include "detect/imported.h"

#include "base/log.h"
#include "kernels/sort.h"
#include "mpi/mail.h"
#include "read/communities.h"

#include <inttypes.h>

static int compare_members(const void *left, const void *right)
{
    const cevo_listed_member *a = left, *b = right;
    if (a->snapshot != b->snapshot) return CEVO_ORDER(a->snapshot, b->snapshot);
    if (a->community != b->community) return CEVO_ORDER(a->community, b->community);
    return CEVO_ORDER(a->node, b->node);
}

static int64_t count_strangers(cevo_team world, const cevo_names *names, const GArray *members)
{
    g_autofree cevo_node *nodes = CEVO_NEW(cevo_node, members->len);
    g_autofree int64_t *numbers = CEVO_NEW(int64_t, members->len);
    for (guint i = 0; i < members->len; i++)
        nodes[i] = CEVO_ITEMS(cevo_listed_member, members)[i].node;
    cevo_names_number(world, names, nodes, members->len, numbers);
    int64_t strangers = 0;
    for (guint i = 0; i < members->len; i++) strangers += numbers[i] < 0;
    return cevo_team_sum(world, strangers);
}

int cevo_imported_read(cevo_team world, const cevo_settings *settings, const cevo_stream *stream,
                       int32_t snapshots, cevo_imported *imported, cevo_error *err)
{
    GArray *listed = imported->members = CEVO_LIST(cevo_listed_member);
    if (world.rank == 0)
        cevo_communities_read(settings->communities, settings->seed, snapshots, listed, err);
    if (cevo_agree(world, err)) return err->code;
    cevo_mail mail = cevo_mail_open(world, sizeof(cevo_listed_member));
    for (guint i = 0; i < listed->len; i++) {
        const cevo_listed_member *member = &CEVO_ITEMS(cevo_listed_member, listed)[i];
        cevo_mail_add(&mail, (int)(member->snapshot % world.size), member, 1);
    }
    g_array_unref(listed);
    imported->members = cevo_mail_deliver(&mail, NULL);
    g_array_sort(imported->members, compare_members);

    int64_t total = cevo_team_sum(world, imported->members->len);
    int64_t strangers = count_strangers(world, &stream->names, imported->members);
    if (strangers == total)
        return cevo_fail(err, CEVO_BAD_INPUT, "%s names no node of %s", settings->communities,
                         stream->source);
    cevo_log("read %" PRId64 " members of communities from %s", total, settings->communities);
    if (strangers) cevo_log("members that are in no row of the edge list: %" PRId64, strangers);
    return CEVO_OK;
}

/* Takes the snapshot's members from the front of [*at, end). */
static void group(cevo_imported *imported, const cevo_listed_member **at,
                  const cevo_listed_member *end, int min_size, cevo_snapshot *snapshot)
{
    const cevo_listed_member *first = *at;
    while (*at < end && (*at)->snapshot == (uint64_t)snapshot->index) ++*at;
    int64_t count = *at - first, kept = 0, absent = 0;
    cevo_groups groups = {0, CEVO_NEW(int64_t, count + 1), CEVO_NEW(cevo_slot, count)};
    for (int64_t i = 0; i < count; i++) {
        if (i > 0 && compare_members(&first[i - 1], &first[i]) == 0) continue;
        groups.count += i == 0 || first[i - 1].community != first[i].community;
        cevo_slot slot = cevo_snapshot_slot(snapshot, first[i].node);
        if (slot >= 0) groups.members[kept++] = slot;
        absent += slot < 0;
        groups.offsets[groups.count] = kept;
    }
    int32_t listed = groups.count;
    cevo_groups_tidy(&groups, min_size);
    snapshot->communities = groups;
    if (snapshot->team.rank != 0) return;
    imported->absent += absent;
    imported->small += listed - groups.count;
}

void cevo_imported_apply(cevo_imported *imported, cevo_batch *batch, int min_size)
{
    cevo_mail mail = cevo_mail_open(batch->world, sizeof(cevo_listed_member));
    for (; imported->dealt < imported->members->len; imported->dealt++) {
        const cevo_listed_member *member =
            &CEVO_ITEMS(cevo_listed_member, imported->members)[imported->dealt];
        if (member->snapshot >= (uint64_t)batch->end) break;
        cevo_crew crew = batch->crews[member->snapshot];
        for (int rank = crew.first; rank < crew.first + crew.size; rank++)
            cevo_mail_add(&mail, rank, member, 1);
    }
    g_autoptr(GArray) received = cevo_mail_deliver(&mail, NULL);
    cevo_sort_by_key(received->data, received->len, sizeof(cevo_listed_member));
    const cevo_listed_member *at = CEVO_ITEMS(cevo_listed_member, received),
                             *end = at + received->len;
    for (int i = 0; i < batch->count; i++) group(imported, &at, end, min_size, &batch->mine[i]);

    if (batch->end < batch->windows->count) return;
    int64_t absent = cevo_team_sum(batch->world, imported->absent);
    int64_t small = cevo_team_sum(batch->world, imported->small);
    if (absent) cevo_log("members dropped for having no edge in their window: %" PRId64, absent);
    if (small) cevo_log("communities dropped as repeats or below --min-size: %" PRId64, small);
}

void cevo_imported_clear(cevo_imported *imported)
{
    g_clear_pointer(&imported->members, g_array_unref);
}
