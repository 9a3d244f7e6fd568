/* What happens to each community in many plausible next snapshots, by the run's own detector and
 * tracker. */
#include "base/log.h"
#include "detect/detectors.h"
#include "features/family.h"
#include "features/scenario.h"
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
static int rehearsal_count(const cevo_task *task)
{
    int64_t affordable = (INT64_C(1) << 19) / (cevo_edge_count(&task->snapshot->graph) + 1);
    return task->settings->rehearsals ? task->settings->rehearsals : (int)CLAMP(affordable, 4, 128);
}

/* `nodes` gives each slot's place in the timeline, which serves as its identity here. */
static void add_memberships(const cevo_groups *groups, const double *importance,
                            const cevo_slot *nodes, int32_t snapshot, int32_t first,
                            GArray *memberships)
{
    for (int32_t c = 0; c < groups->count; c++) {
        for (int64_t m = groups->offsets[c]; m < groups->offsets[c + 1]; m++) {
            cevo_slot node = nodes[groups->members[m]];
            cevo_membership membership =
                cevo_membership_of(node, importance[m], snapshot, first + c);
            if (node >= 0) g_array_append_val(memberships, membership);
        }
    }
}

/* Every pair that shares a member. The scenario's communities are numbered after today's. */
static GArray *match(const cevo_task *task, const cevo_timeline *timeline,
                     const cevo_scenario *scenario)
{
    const cevo_settings *settings = task->settings;
    const cevo_groups *now = &task->snapshot->communities;
    cevo_error checked = {0};
    g_auto(cevo_groups) next =
        cevo_detect(cevo_lookup(&cevo_detector_table, settings->detector, &checked),
                    &scenario->graph, settings);
    g_autofree double *importance =
        cevo_weigh_members(cevo_team_of(MPI_COMM_SELF),
                           cevo_lookup(&cevo_importance_table, settings->importance, &checked),
                           &scenario->graph, &next);

    g_autoptr(GArray) memberships = CEVO_LIST(cevo_membership);
    add_memberships(now, task->snapshot->importance, timeline->slots, 0, 0, memberships);
    add_memberships(&next, importance, scenario->origins, 1, now->count, memberships);
    g_autoptr(GArray) overlaps = cevo_count_overlaps(memberships, 1, 1);
    GArray *pairs = g_array_set_size(CEVO_LIST(cevo_link), overlaps->len);
    for (guint i = 0; i < overlaps->len; i++) {
        cevo_overlap overlap = CEVO_ITEMS(cevo_overlap, overlaps)[i];
        CEVO_ITEMS(cevo_link, pairs)
        [i] = cevo_link_of(overlap, cevo_group_size(now, cevo_earlier(overlap)),
                           cevo_group_size(&next, cevo_later(overlap) - now->count));
    }
    return pairs;
}

/* From one community's pairs. */
static void measure_matches(const cevo_link *pairs, const cevo_link *end, double *measures)
{
    const cevo_link *best = pairs;
    for (const cevo_link *pair = pairs; pair < end; pair++) {
        if (pair->forward + pair->backward > best->forward + best->backward) best = pair;
        measures[FORWARD] = MAX(measures[FORWARD], pair->forward);
        measures[BACKWARD] = MAX(measures[BACKWARD], pair->backward);
        measures[PIECES] += 2 * pair->shared > pair->size_after;
    }
    measures[INTACT] = measures[FORWARD] == 1;
    measures[LARGER] = best->size_after > best->size_before;
    measures[SMALLER] = best->size_after < best->size_before;
    measures[GROWTH] = (double)best->size_after / (best->size_before + best->size_after);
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

static void rehearse(const cevo_task *task, const cevo_timeline *timeline,
                     const cevo_scenario *scenario, int64_t *sums)
{
    const cevo_groups *groups = &task->snapshot->communities;
    g_autofree double *values = CEVO_NEW(double, (size_t)groups->count *MEASURES);
    double(*measures)[MEASURES] = (void *)values;
    measure_survival(groups, timeline, scenario, measures);

    g_autoptr(GArray) pairs = match(task, timeline, scenario);
    cevo_link *first = CEVO_ITEMS(cevo_link, pairs), *end = first + pairs->len;
    for (const cevo_link *from = first, *to = first; from < end; from = to) {
        while (to < end && to->earlier == from->earlier) to++;
        measure_matches(from, to, measures[from->earlier]);
    }
    for (int32_t c = 0; c < groups->count; c++) measures[c][CEVO_DISSOLVE] = 1;
    end = first + cevo_classify_links(first, pairs->len, task->settings);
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
    int count = rehearsal_count(task);
    for (int number = snapshot->team.rank; number < count; number += snapshot->team.size) {
        g_auto(cevo_scenario) scenario = cevo_scenario_draw(
            timeline, &habits, snapshot->graph.weights != NULL, task->settings->seed, number);
        rehearse(task, timeline, &scenario, sums);
    }
    cevo_team_reduce(snapshot->team, sums, size, MPI_INT64_T, MPI_SUM);
    for (size_t i = 0; i < size; i++) task->rows[i] = (float)((double)sums[i] * UNIT / count);
}

const cevo_family cevo_rehearsal_family = {
    "What happens to the community in plausible next snapshots.", NULL, name_columns, compute,
    .looks_back = true};
