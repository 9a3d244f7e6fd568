/* What happens to each community in many plausible next snapshots, by the run's own detector and
 * tracker. */
#include "base/log.h"
#include "detect/detectors.h"
#include "features/family.h"
#include "features/scenario.h"
#include "kernels/sort.h"
#include "track/ged.h"
#include "track/importance.h"

#include <math.h>

/* The events come first. The best match is the one with the highest forward + backward. */
enum {
    FORWARD = CEVO_EVENTS,
    BACKWARD,
    INTACT,
    LARGER,
    SMALLER,
    GROWTH,
    PIECES,
    SURVIVAL,
    MEASURES
};

static const cevo_term terms[MEASURES] = {
    {"continue", "share of rehearsed futures in which it continues"},
    {"dissolve", "share of rehearsed futures in which it dissolves"},
    {"grow", "share of rehearsed futures in which it grows"},
    {"merge", "share of rehearsed futures in which it merges"},
    {"shrink", "share of rehearsed futures in which it shrinks"},
    {"split", "share of rehearsed futures in which it splits"},
    {"forward", "how much of it stays together in rehearsed futures"},
    {"backward", "how much of a rehearsed successor comes from it"},
    {"intact", "share of rehearsed futures in which all its members stay together"},
    {"larger", "share of rehearsed futures in which its nearest successor is larger"},
    {"smaller", "share of rehearsed futures in which its nearest successor is smaller"},
    {"growth", "its nearest rehearsed successor's share of their two sizes"},
    {"pieces", "rehearsed successors that come mostly from it"},
    {"survival", "share of its members still in the network in rehearsed futures"},
};

/* Measures are added as integers, so that their sums do not depend on who rehearsed what. */
static const double UNIT = 0x1p-24;

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    if (settings->communities)
        cevo_log(
            "imported communities have no detector to rehearse, so those features are left out");
    else
        cevo_columns_add_terms(columns, terms, MEASURES);
}

/* About equal work for every snapshot, within limits. */
static int rehearsal_count(const cevo_task *task, const cevo_detector *detector)
{
    int64_t affordable =
        (INT64_C(1) << 20) / detector->cost / (cevo_edge_count(&task->snapshot->graph) + 1);
    return task->settings->rehearsals ? task->settings->rehearsals : (int)CLAMP(affordable, 4, 256);
}

/* What all of a snapshot's rehearsals share. */
typedef struct {
    const cevo_task *task;
    const cevo_timeline *timeline;
    const cevo_detector *detector;
    const cevo_importance *importance;
    cevo_register index; /* of today's communities, by the timeline's slots */
} stage;

static GArray *memberships_by_slot(const cevo_snapshot *snapshot, const cevo_timeline *timeline)
{
    const cevo_groups *groups = &snapshot->communities;
    GArray *memberships = CEVO_LIST(cevo_membership);
    for (int32_t c = 0; c < groups->count; c++) {
        for (int64_t m = groups->offsets[c]; m < groups->offsets[c + 1]; m++) {
            cevo_membership membership = {timeline->slots[groups->members[m]],
                                          cevo_importance_units(snapshot->importance[m]), c};
            g_array_append_val(memberships, membership);
        }
    }
    cevo_sort_by_key(memberships->data, memberships->len, sizeof(cevo_membership));
    return memberships;
}

/* Every pair that shares a member. The scenario's communities are numbered after today's. */
static GArray *match(stage *on, const cevo_scenario *scenario)
{
    const cevo_groups *now = &on->task->snapshot->communities;
    g_auto(cevo_groups) next = cevo_detect(on->detector, &scenario->graph, on->task->settings);
    g_autofree double *importance =
        cevo_weigh_members(cevo_team_of(MPI_COMM_SELF), on->importance, &scenario->graph, &next);
    g_autoptr(GArray) overlaps = CEVO_LIST(cevo_overlap);
    g_autofree int64_t *hubs = cevo_find_hubs(&next, scenario->graph.n, on->task->settings);
    for (int32_t c = 0; c < next.count; c++) {
        for (int64_t m = next.offsets[c]; m < next.offsets[c + 1]; m++) {
            cevo_slot origin = scenario->origins[next.members[m]];
            if (origin >= 0 && m != hubs[c])
                cevo_register_count(&on->index, origin, cevo_importance_units(importance[m]), 0,
                                    now->count);
        }
        guint first = overlaps->len;
        cevo_register_emit(&on->index, now->count + c, overlaps);
        cevo_slot hub = hubs[c] < 0 ? -1 : scenario->origins[next.members[hubs[c]]];
        for (guint i = first; hub >= 0 && i < overlaps->len; i++)
            cevo_register_complete(&on->index, hub, cevo_importance_units(importance[hubs[c]]),
                                   CEVO_ITEMS(cevo_overlap, overlaps) + i);
    }
    GArray *pairs = g_array_set_size(CEVO_LIST(cevo_link), overlaps->len);
    for (guint i = 0; i < overlaps->len; i++) {
        cevo_overlap overlap = CEVO_ITEMS(cevo_overlap, overlaps)[i];
        CEVO_ITEMS(cevo_link, pairs)
        [i] = cevo_link_of(overlap, cevo_group_size(now, cevo_earlier(overlap)),
                           cevo_group_size(&next, cevo_later(overlap) - now->count));
    }
    return pairs;
}

static void measure_matches(const GArray *pairs, int32_t communities, double (*measures)[MEASURES])
{
    g_autofree double *strongest = CEVO_NEW(double, communities);
    for (guint i = 0; i < pairs->len; i++) {
        const cevo_link *pair = CEVO_ITEMS(cevo_link, pairs) + i;
        double *of = measures[pair->earlier];
        of[FORWARD] = MAX(of[FORWARD], pair->forward);
        of[BACKWARD] = MAX(of[BACKWARD], pair->backward);
        of[INTACT] = of[FORWARD] == 1;
        of[PIECES] += 2 * pair->shared > pair->size_after;
        if (pair->forward + pair->backward <= strongest[pair->earlier]) continue;
        strongest[pair->earlier] = pair->forward + pair->backward;
        of[LARGER] = pair->size_after > pair->size_before;
        of[SMALLER] = pair->size_after < pair->size_before;
        of[GROWTH] = (double)pair->size_after / (pair->size_before + pair->size_after);
    }
}

static void measure_survival(const cevo_groups *groups, const cevo_timeline *timeline,
                             const cevo_scenario *scenario, double (*measures)[MEASURES])
{
    g_autofree bool *present = CEVO_NEW(bool, timeline->graph.n);
    for (cevo_slot v = 0; v < scenario->graph.n; v++)
        if (scenario->origins[v] >= 0) present[scenario->origins[v]] = true;
    for (int32_t c = 0; c < groups->count; c++) {
        for (int64_t m = groups->offsets[c]; m < groups->offsets[c + 1]; m++)
            measures[c][SURVIVAL] += present[timeline->slots[groups->members[m]]];
        measures[c][SURVIVAL] /= cevo_group_size(groups, c);
    }
}

static void rehearse(stage *on, const cevo_scenario *scenario, int64_t *sums)
{
    const cevo_groups *groups = &on->task->snapshot->communities;
    g_autofree double *values = CEVO_NEW(double, (size_t)groups->count *MEASURES);
    double(*measures)[MEASURES] = (void *)values;
    measure_survival(groups, on->timeline, scenario, measures);
    g_autoptr(GArray) pairs = match(on, scenario);
    measure_matches(pairs, groups->count, measures);

    cevo_link *first = CEVO_ITEMS(cevo_link, pairs);
    for (int32_t c = 0; c < groups->count; c++) measures[c][CEVO_DISSOLVE] = 1;
    const cevo_link *end = first + cevo_classify_links(first, pairs->len, on->task->settings);
    for (const cevo_link *link = first; link < end; link++) {
        measures[link->earlier][link->event] = 1;
        measures[link->earlier][CEVO_DISSOLVE] = 0;
    }
    for (size_t i = 0; i < (size_t)groups->count * MEASURES; i++)
        sums[i] += (int64_t)(values[i] / UNIT);
}

static void compute(const cevo_task *task)
{
    const cevo_snapshot *snapshot = task->snapshot;
    size_t size = (size_t)snapshot->communities.count * MEASURES;
    if (size == 0) return;
    const cevo_timeline *timeline = cevo_timeline_of(task->sheet);
    g_auto(cevo_habits) habits = cevo_habits_learn(timeline, fminf(timeline->window, 1));
    g_autofree int64_t *sums = CEVO_NEW(int64_t, size);
    g_autoptr(GArray) memberships = memberships_by_slot(snapshot, timeline);
    cevo_error checked_before = {0};
    stage on = {task, timeline,
                cevo_lookup(&cevo_detector_table, task->settings->detector, &checked_before),
                cevo_lookup(&cevo_importance_table, task->settings->importance, &checked_before),
                cevo_register_open(memberships, timeline->graph.n, snapshot->communities.count)};
    int count = rehearsal_count(task, on.detector);
    for (int number = snapshot->team.rank; number < count; number += snapshot->team.size) {
        g_auto(cevo_scenario) scenario = cevo_scenario_draw(
            timeline, &habits, snapshot->graph.weights != NULL, task->settings->seed, number);
        rehearse(&on, &scenario, sums);
    }
    cevo_register_clear(&on.index);
    cevo_team_reduce(snapshot->team, sums, size, MPI_INT64_T, MPI_SUM);
    for (size_t i = 0; i < size; i++) task->rows[i] = (float)((double)sums[i] * UNIT / count);
}

const cevo_family cevo_rehearsal_family = {
    "What happens to the community in plausible next snapshots.", NULL, name_columns, compute,
    .looks_back = true};
