#include "windows/snapshot.h"

#include "kernels/sort.h"

/* One end of a contact, and where its slot goes. */
typedef struct {
    cevo_node node;
    cevo_slot *slot;
} contact_end;

/* Returns the number of distinct nodes. */
static cevo_slot assign_slots(contact_end *ends, size_t count, cevo_node **nodes)
{
    cevo_sort_by_key(ends, count, sizeof *ends);
    int64_t n = 0;
    for (size_t i = 0; i < count; i++) n += i == 0 || ends[i].node != ends[i - 1].node;
    if (n >= INT32_MAX) cevo_fatal("a snapshot has more than %d nodes", INT32_MAX - 1);
    *nodes = CEVO_NEW(cevo_node, n);
    cevo_slot slot = -1;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || ends[i].node != ends[i - 1].node) (*nodes)[++slot] = ends[i].node;
        *ends[i].slot = slot;
    }
    return slot + 1;
}

void cevo_snapshot_build(cevo_snapshot *snapshot, const cevo_contact *contacts, size_t count)
{
    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, count);
    g_autofree double *ones = CEVO_NEW(double, count);
    contact_end *ends = CEVO_NEW(contact_end, 2 * count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (contacts[i].source == contacts[i].target) continue;
        ends[2 * kept] = (contact_end){contacts[i].source, &pairs[kept].u};
        ends[2 * kept + 1] = (contact_end){contacts[i].target, &pairs[kept].v};
        ones[kept++] = 1;
    }
    cevo_slot n = assign_slots(ends, 2 * kept, &snapshot->nodes);
    g_free(ends);
    snapshot->graph = cevo_graph_from_pairs(n, pairs, ones, kept);
    snapshot->repeats = g_steal_pointer(&snapshot->graph.weights);
}

void cevo_snapshot_clear(cevo_snapshot *snapshot)
{
    g_free(snapshot->nodes);
    cevo_graph_clear(&snapshot->graph);
    g_free(snapshot->repeats);
    cevo_groups_clear(&snapshot->communities);
    g_free(snapshot->importance);
    *snapshot = (cevo_snapshot){0};
}
