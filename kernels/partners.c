#include "kernels/partners.h"

/* Group v of the result lists the groups that slot v is in. */
static cevo_groups groups_by_member(const cevo_groups *groups, cevo_slot n)
{
    int64_t memberships = groups->offsets[groups->count];
    cevo_groups index = {n, CEVO_NEW(int64_t, n + 1), CEVO_NEW(int32_t, memberships)};
    for (int64_t m = 0; m < memberships; m++) index.offsets[groups->members[m]]++;
    for (cevo_slot v = 0; v < n; v++) index.offsets[v + 1] += index.offsets[v];
    for (int32_t g = groups->count; g-- > 0;)
        for (int64_t m = groups->offsets[g]; m < groups->offsets[g + 1]; m++)
            index.members[--index.offsets[groups->members[m]]] = g;
    return index;
}

typedef struct {
    cevo_groups index;
    int64_t *ties;
    int32_t *touched, touched_count;
} tally;

static bool is_everywhere(const tally *t, cevo_slot v)
{
    return cevo_group_size(&t->index, v) > CEVO_MOST_GROUPS_OF_A_TIE;
}

static void count_ties(tally *t, cevo_slot v)
{
    if (is_everywhere(t, v)) return;
    for (int64_t i = t->index.offsets[v]; i < t->index.offsets[v + 1]; i++)
        if (t->ties[t->index.members[i]]++ == 0)
            t->touched[t->touched_count++] = t->index.members[i];
}

/* Also empties the tally. */
static int32_t choose(tally *t, const cevo_groups *groups, int32_t own)
{
    int32_t best = -1;
    double highest = 0;
    while (t->touched_count > 0) {
        int32_t other = t->touched[--t->touched_count];
        double ties = (double)t->ties[other], pull = ties * ties / cevo_group_size(groups, other);
        if (other != own && (pull > highest || (pull == highest && other < best))) {
            highest = pull;
            best = other;
        }
        t->ties[other] = 0;
    }
    return best;
}

int32_t *cevo_find_partners(const cevo_graph *graph, const cevo_groups *groups)
{
    g_auto(cevo_groups) index = groups_by_member(groups, graph->n);
    g_autofree int64_t *ties = CEVO_NEW(int64_t, groups->count);
    g_autofree int32_t *touched = CEVO_NEW(int32_t, groups->count);
    g_autofree int32_t *inside = CEVO_NEW(int32_t, graph->n);
    tally t = {index, ties, touched};
    int32_t *partners = CEVO_NEW(int32_t, groups->count);
    for (int32_t g = 0; g < groups->count; g++) {
        const cevo_slot *members = cevo_group_members(groups, g);
        const cevo_slot *end = members + cevo_group_size(groups, g);
        for (const cevo_slot *u = members; u < end; u++) inside[*u] = g + 1;
        for (const cevo_slot *u = members; u < end; u++) {
            if (is_everywhere(&t, *u)) continue;
            count_ties(&t, *u);
            for (int64_t arc = graph->offsets[*u]; arc < graph->offsets[*u + 1]; arc++)
                if (inside[graph->neighbours[arc]] != g + 1) count_ties(&t, graph->neighbours[arc]);
        }
        partners[g] = choose(&t, groups, g);
    }
    return partners;
}
