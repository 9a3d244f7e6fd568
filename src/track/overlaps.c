#include "track/overlaps.h"

#include "kernels/sort.h"

#include <stdlib.h>

cevo_register cevo_register_open(const GArray *memberships, int64_t nodes, int32_t communities)
{
    cevo_register index = {CEVO_ITEMS(cevo_membership, memberships), CEVO_NEW(int64_t, nodes + 1),
                           CEVO_NEW(cevo_overlap, communities), CEVO_NEW(int32_t, communities)};
    for (guint i = 0; i < memberships->len; i++) index.starts[index.memberships[i].node + 1]++;
    for (int64_t node = 0; node < nodes; node++) index.starts[node + 1] += index.starts[node];
    return index;
}

void cevo_register_count(cevo_register *index, cevo_node node, int64_t importance, int32_t first,
                         int32_t end)
{
    for (int64_t i = index->starts[node]; i < index->starts[node + 1]; i++) {
        cevo_membership earlier = index->memberships[i];
        if (earlier.community < first || earlier.community >= end) continue;
        cevo_overlap *tally = &index->tallies[earlier.community];
        if (tally->shared++ == 0) index->touched[index->touched_count++] = earlier.community;
        tally->importance_before += earlier.importance;
        tally->importance_after += importance;
    }
}

void cevo_register_emit(cevo_register *index, int32_t later, GArray *overlaps)
{
    guint first = overlaps->len;
    g_array_set_size(overlaps, first + index->touched_count);
    for (int32_t i = 0; i < index->touched_count; i++) {
        cevo_overlap *tally = &index->tallies[index->touched[i]];
        tally->pair = (uint64_t)index->touched[i] << 32 | (uint32_t)later;
        CEVO_ITEMS(cevo_overlap, overlaps)[first + i] = *tally;
        *tally = (cevo_overlap){0};
    }
    index->touched_count = 0;
}

static int compare_communities(const void *a, const void *b)
{
    return CEVO_ORDER(((const cevo_membership *)a)->community,
                      ((const cevo_membership *)b)->community);
}

void cevo_register_complete(const cevo_register *index, cevo_node node, int64_t importance,
                            cevo_overlap *overlap)
{
    const cevo_membership *earlier = bsearch(
        &(cevo_membership){.community = cevo_earlier(*overlap)},
        index->memberships + index->starts[node], index->starts[node + 1] - index->starts[node],
        sizeof *earlier, compare_communities);
    if (!earlier) return;
    overlap->shared++;
    overlap->importance_before += earlier->importance;
    overlap->importance_after += importance;
}

void cevo_register_clear(cevo_register *index)
{
    g_free(index->starts);
    g_free(index->tallies);
    g_free(index->touched);
}

void cevo_sum_overlaps(GArray *overlaps)
{
    cevo_overlap *all = CEVO_ITEMS(cevo_overlap, overlaps);
    cevo_sort_by_key(all, overlaps->len, sizeof *all);
    guint count = 0;
    for (guint i = 0; i < overlaps->len; i++) {
        if (count == 0 || all[count - 1].pair != all[i].pair) {
            all[count++] = all[i];
            continue;
        }
        all[count - 1].shared += all[i].shared;
        all[count - 1].importance_before += all[i].importance_before;
        all[count - 1].importance_after += all[i].importance_after;
    }
    g_array_set_size(overlaps, count);
}
