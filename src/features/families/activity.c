/* When, and how often, a community's members were in contact. */
#include "base/log.h"
#include "features/family.h"
#include "features/timeline.h"

#include <math.h>

/* The spans from HALF on need times within a snapshot. */
enum { WINDOW, STAYING, BEFORE, EARLIER, STEP, HALF, THIRD, SPANS };

static const cevo_term span_terms[SPANS] = {
    {"window", "in this period"},
    {"staying", "in the time that the next period shares"},
    {"before", "in the period before"},
    {"earlier", "in all remembered time before this period"},
    {"step", "in the last step"},
    {"half", "in this period's second half"},
    {"third", "in the last third of a step"},
};

enum { ACTIVE, WEIGHTED, CONTACTS, PARTNERS, INNER_CONTACTS, INNER_PAIRS, INCLUSION, MEASURES };

static const cevo_term measure_terms[MEASURES] = {
    {"active", "share of members active"},
    {"active_importance", "share of leadership active"},
    {"contacts", "contacts a member had"},
    {"partners", "partners a member had"},
    {"inner_contacts", "contacts a member had with other members"},
    {"inner_pairs", "partners a member had among the members"},
    {"inclusion", "how much of it was still in touch with itself"},
};

/* In each span. */
typedef struct {
    int32_t contacts[SPANS], partners[SPANS];
} tally;

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    if (settings->timeless)
        cevo_log("a folder has no time within a snapshot, so those activity features are left out");
    for (int s = 0; s < (settings->timeless ? HALF : SPANS); s++) {
        for (int m = 0; m < MEASURES; m++) {
            g_autofree char *gloss =
                g_strjoin(" ", measure_terms[m].gloss, span_terms[s].gloss, NULL);
            cevo_columns_add(columns, gloss, "%s_%s", span_terms[s].name, measure_terms[m].name);
        }
    }
}

static void add_pair(const cevo_timeline *timeline, int64_t pair, tally *one, tally *other)
{
    float window = timeline->window;
    const float spans[SPANS][2] = {[WINDOW] = {0, window},
                                   [STAYING] = {0, timeline->staying},
                                   [BEFORE] = {window, 2 * window},
                                   [EARLIER] = {window, INFINITY},
                                   [STEP] = {0, 1},
                                   [HALF] = {0, window / 2},
                                   [THIRD] = {0, 1.0F / 3}};
    for (int s = 0; s < SPANS; s++) {
        cevo_range contacts = cevo_contacts_aged(timeline, pair, spans[s][0], spans[s][1]);
        int32_t count = (int32_t)(contacts.end - contacts.first);
        one->contacts[s] += count;
        other->contacts[s] += count;
        one->partners[s] += count > 0;
        other->partners[s] += count > 0;
    }
}

/* Each member's contacts with the other members. */
static tally *tally_inside(const cevo_timeline *timeline, const cevo_slot *members, cevo_slot size,
                           cevo_slot *scratch)
{
    tally *inner = CEVO_NEW(tally, size);
    g_auto(cevo_graph) inside = cevo_graph_induce(&timeline->graph, members, size, scratch);
    for (cevo_slot u = 0; u < size; u++) {
        for (int64_t arc = inside.offsets[u]; arc < inside.offsets[u + 1]; arc++) {
            cevo_slot v = inside.neighbours[arc];
            if (v < u) continue;
            int64_t whole = cevo_graph_find_arc(&timeline->graph, members[u], members[v]);
            add_pair(timeline, timeline->pair_of_arc[whole], &inner[u], &inner[v]);
        }
    }
    return inner;
}

static void fill_span(const tally *overall, const tally *inner, const cevo_slot *members,
                      const double *importance, cevo_slot size, int span, float *row)
{
    double sums[MEASURES] = {0}, connected_importance = 0;
    for (cevo_slot i = 0; i < size; i++) {
        const tally *all = &overall[members[i]];
        bool active = all->contacts[span] > 0, connected = inner[i].contacts[span] > 0;
        sums[ACTIVE] += active;
        sums[WEIGHTED] += active * importance[i] * size;
        sums[CONTACTS] += all->contacts[span];
        sums[PARTNERS] += all->partners[span];
        sums[INNER_CONTACTS] += inner[i].contacts[span];
        sums[INNER_PAIRS] += inner[i].partners[span];
        sums[INCLUSION] += connected;
        connected_importance += connected * importance[i];
    }
    sums[INCLUSION] *= connected_importance; /* GED's, if only those with an inner edge stayed */
    for (int m = 0; m < MEASURES; m++) row[m] = (float)(sums[m] / size);
}

static void compute(const cevo_task *task)
{
    const cevo_timeline *timeline = cevo_timeline_of(task->sheet);
    const cevo_groups *groups = &task->snapshot->communities;
    g_autofree tally *overall = CEVO_NEW(tally, timeline->graph.n);
    for (int64_t p = 0; p < timeline->pair_count; p++)
        add_pair(timeline, p, &overall[timeline->pairs[p].u], &overall[timeline->pairs[p].v]);

    g_autofree cevo_slot *scratch = CEVO_NEW(cevo_slot, timeline->graph.n);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        cevo_slot size = cevo_group_size(groups, c);
        g_autofree cevo_slot *members = CEVO_NEW(cevo_slot, size);
        for (cevo_slot i = 0; i < size; i++)
            members[i] = timeline->slots[cevo_group_members(groups, c)[i]];
        g_autofree tally *inner = tally_inside(timeline, members, size, scratch);
        for (int span = 0; span < task->width / MEASURES; span++)
            fill_span(overall, inner, members, task->snapshot->importance + groups->offsets[c],
                      size, span, cevo_row(task, c) + span * MEASURES);
    }
}

const cevo_family cevo_activity_family = {"When, and how often, the members were in contact.", NULL,
                                          name_columns, compute, .looks_back = true};
