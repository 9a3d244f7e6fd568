#include "features/timeline.h"

#include "kernels/sort.h"
#include "mpi/stages.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    uint64_t pair; /* u << 32 | v */
    float age, weight;
} dated_contact;

static int compare_ages(const void *left, const void *right)
{
    const dated_contact *a = left, *b = right;
    return a->age != b->age ? CEVO_ORDER(a->age, b->age) : CEVO_ORDER(a->weight, b->weight);
}

static float age_of(const cevo_snapshot *snapshot, double time)
{
    return (float)((snapshot->window.end - time) / (snapshot->next.end - snapshot->window.end));
}

/* Fills the nodes, the graph's size and the starts, and returns the contacts in their order. */
static dated_contact *order_contacts(const cevo_snapshot *snapshot, cevo_timeline *timeline)
{
    g_autofree cevo_contact *contacts = NULL;
    g_autofree double *weights = NULL;
    size_t count = cevo_snapshot_contacts(snapshot, snapshot->since, &contacts, &weights);
    g_autofree cevo_pair *ends = CEVO_NEW(cevo_pair, count);
    timeline->graph.n = cevo_assign_slots(contacts, count, ends, &timeline->nodes);

    dated_contact *dated = CEVO_NEW(dated_contact, count);
    for (size_t i = 0; i < count; i++)
        dated[i] = (dated_contact){
            (uint64_t)MIN(ends[i].u, ends[i].v) << 32 | MAX(ends[i].u, ends[i].v),
            age_of(snapshot, contacts[i].time), weights ? (float)fmin(weights[i], FLT_MAX) : 1};
    cevo_sort_by_key(dated, count, sizeof *dated);
    timeline->starts = CEVO_NEW(int64_t, count + 1);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && dated[end].pair == dated[first].pair) end++;
        if (end - first > 1) qsort(dated + first, end - first, sizeof *dated, compare_ages);
        timeline->starts[++timeline->pair_count] = (int64_t)end;
    }
    return dated;
}

/* The pairs rise, so they meet each node's neighbours in their order. */
static void index_arcs(cevo_timeline *timeline)
{
    cevo_graph *graph = &timeline->graph;
    *graph = cevo_graph_from_pairs(graph->n, timeline->pairs, NULL, timeline->pair_count);
    g_autofree int64_t *next = g_memdup2(graph->offsets, (graph->n + 1) * sizeof *next);
    timeline->pair_of_arc = CEVO_NEW(int64_t, 2 * timeline->pair_count);
    for (int64_t p = 0; p < timeline->pair_count; p++) {
        timeline->pair_of_arc[next[timeline->pairs[p].u]++] = p;
        timeline->pair_of_arc[next[timeline->pairs[p].v]++] = p;
    }
}

static cevo_timeline *build(const cevo_snapshot *snapshot)
{
    cevo_timeline *timeline = CEVO_NEW(cevo_timeline, 1);
    g_autofree dated_contact *dated = order_contacts(snapshot, timeline);
    int64_t count = timeline->starts[timeline->pair_count];
    timeline->pairs = CEVO_NEW(cevo_pair, timeline->pair_count);
    for (int64_t p = 0; p < timeline->pair_count; p++) {
        uint64_t pair = dated[timeline->starts[p]].pair;
        timeline->pairs[p] = (cevo_pair){(cevo_slot)(pair >> 32), (cevo_slot)(pair & UINT32_MAX)};
    }
    timeline->ages = CEVO_NEW(float, count);
    timeline->weights = snapshot->contact_weights ? CEVO_NEW(double, count) : NULL;
    for (int64_t i = 0; i < count; i++) {
        timeline->ages[i] = dated[i].age;
        if (timeline->weights) timeline->weights[i] = dated[i].weight;
    }
    index_arcs(timeline);

    timeline->slots = CEVO_NEW(cevo_slot, snapshot->graph.n);
    for (cevo_slot v = 0, own = 0; v < snapshot->graph.n; v++) {
        while (timeline->nodes[own] != snapshot->nodes[v]) own++;
        timeline->slots[v] = own;
    }
    timeline->history = age_of(snapshot, snapshot->since);
    timeline->window = age_of(snapshot, snapshot->window.start);
    timeline->staying = fmaxf(age_of(snapshot, snapshot->next.start), 0);
    return timeline;
}

const cevo_timeline *cevo_timeline_of(cevo_sheet *sheet)
{
    if (!sheet->timeline) {
        const char *interrupted = cevo_stage("timeline");
        sheet->timeline = build(sheet->snapshot);
        cevo_stage(interrupted);
    }
    return sheet->timeline;
}

static int64_t first_older(const cevo_timeline *timeline, cevo_range among, float age)
{
    while (among.first < among.end) {
        int64_t middle = (among.first + among.end) / 2;
        if (timeline->ages[middle] > age)
            among.end = middle;
        else
            among.first = middle + 1;
    }
    return among.first;
}

cevo_range cevo_contacts_aged(const cevo_timeline *timeline, int64_t pair, float young, float old)
{
    cevo_range range = {timeline->starts[pair], timeline->starts[pair + 1]};
    range.first = first_older(timeline, range, young);
    range.end = first_older(timeline, range, old);
    return range;
}

void cevo_timeline_free(cevo_timeline *timeline)
{
    g_free(timeline->nodes);
    cevo_graph_clear(&timeline->graph);
    g_free(timeline->slots);
    g_free(timeline->pair_of_arc);
    g_free(timeline->starts);
    g_free(timeline->pairs);
    g_free(timeline->ages);
    g_free(timeline->weights);
    g_free(timeline);
}
