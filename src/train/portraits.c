#include "train/portraits.h"

#include "kernels/partners.h"

#include <math.h>
#include <stdlib.h>

enum { LEADERS = 3 };

/* The last snapshot as it was stored, with the nodes' numbers for slots. */
typedef struct {
    cevo_graph graph;
    cevo_groups groups;
    cevo_member_row *members;
} stored_snapshot;

static cevo_slot slot_of(const cevo_reader *reader, int64_t number, int64_t nodes)
{
    if (number >= 0 && number < nodes && number < INT32_MAX) return (cevo_slot)number;
    cevo_reader_damaged(reader, "nodes");
    return 0;
}

static stored_snapshot read_snapshot(const cevo_reader *reader, const cevo_event_row *communities,
                                     int32_t count)
{
    int64_t nodes = MAX(cevo_all_rows(reader, "nodes").end, 1);
    cevo_range range = cevo_snapshot_rows(reader, "edges", communities->snapshot);
    g_autofree cevo_edge_row *edges = cevo_read_table(reader, &cevo_edge_schema, range);
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, range.end - range.first);
    for (int64_t i = 0; i < range.end - range.first; i++)
        pairs[i] = (cevo_pair){slot_of(reader, edges[i].source, nodes),
                               slot_of(reader, edges[i].target, nodes)};
    stored_snapshot stored = {
        cevo_graph_from_pairs((cevo_slot)nodes, pairs, NULL, range.end - range.first)};

    range = cevo_snapshot_rows(reader, "members", communities->snapshot);
    int64_t memberships = range.end - range.first;
    stored.members = cevo_read_table(reader, &cevo_member_schema, range);
    stored.groups =
        (cevo_groups){count, CEVO_NEW(int64_t, count + 1), CEVO_NEW(cevo_slot, memberships)};
    int64_t m = 0;
    for (int32_t c = 0; c < count; stored.groups.offsets[++c] = m)
        for (; m < memberships && stored.members[m].community == c; m++)
            stored.groups.members[m] = slot_of(reader, stored.members[m].node, nodes);
    return stored;
}

static int compare_importance(const void *left, const void *right)
{
    const cevo_member_row *a = left, *b = right;
    if ((float)a->importance == (float)b->importance) return CEVO_ORDER(a->node, b->node);
    return CEVO_ORDER(b->importance, a->importance);
}

static GPtrArray *name_leaders(const cevo_reader *reader, const stored_snapshot *stored)
{
    g_autoptr(GArray) numbers = CEVO_LIST(int64_t);
    for (int32_t c = 0; c < stored->groups.count; c++) {
        cevo_member_row *members = stored->members + stored->groups.offsets[c];
        cevo_slot size = cevo_group_size(&stored->groups, c);
        qsort(members, size, sizeof *members, compare_importance);
        for (int i = 0; i < MIN(size, LEADERS); i++) g_array_append_val(numbers, members[i].node);
    }
    return cevo_read_names(reader, CEVO_ITEMS(int64_t, numbers), numbers->len);
}

GArray *cevo_portray_latest(const cevo_reader *reader, const cevo_history *history,
                            cevo_results *results)
{
    GArray *portraits = CEVO_LIST(cevo_forecast_row);
    const cevo_event_row *latest = history->rows + history->starts[history->snapshots - 1];
    int32_t count = (int32_t)(history->rows + history->count - latest);
    if (count == 0) return portraits;
    stored_snapshot stored = read_snapshot(reader, latest, count);
    g_autofree int32_t *partners = cevo_find_partners(&stored.graph, &stored.groups);
    g_autoptr(GPtrArray) names = name_leaders(reader, &stored);
    char **name = (char **)names->pdata;
    for (int32_t c = 0; c < count; c++) {
        g_autoptr(GString) leaders = g_string_new("");
        for (int i = 0; i < MIN(cevo_group_size(&stored.groups, c), LEADERS); i++)
            g_string_append_printf(leaders, "%s%s", i ? "; " : "", *name++);
        cevo_forecast_row row = {.snapshot = latest[c].snapshot,
                                 .community = c,
                                 .track = latest[c].track,
                                 .size = latest[c].size,
                                 .probability[CEVO_ALIVE] = NAN,
                                 .leaders = cevo_results_text(results, "%s", leaders->str),
                                 .partner = partners[c]};
        g_array_append_val(portraits, row);
    }
    cevo_graph_clear(&stored.graph);
    cevo_groups_clear(&stored.groups);
    g_free(stored.members);
    return portraits;
}
