#include "features/habits.h"

#include "features/traits.h"
#include "kernels/sort.h"

#include <math.h>

/* How many of a node's partners are asked whether they know the other node. */
enum { PARTNERS_ASKED = 32 };
enum { UNRANKED = INT32_MIN };

double cevo_weight_of(const cevo_timeline *timeline, cevo_range contacts)
{
    if (!timeline->weights) return (double)(contacts.end - contacts.first);
    double sum = 0;
    for (int64_t i = contacts.first; i < contacts.end; i++) sum += timeline->weights[i];
    return sum;
}

typedef struct {
    uint64_t order;
    cevo_slot slot;
} standing;

/* Each slot's rank, or UNRANKED for a node that the vantage does not know. Returns how many it
 * knows. */
static int32_t rank_nodes(const cevo_vantage *vantage, const double *weights, int32_t *ranks)
{
    cevo_slot n = vantage->timeline->graph.n, known = 0;
    g_autofree standing *standings = CEVO_NEW(standing, n);
    for (cevo_slot v = 0; v < n; v++) {
        float traits[CEVO_TRAITS];
        ranks[v] = UNRANKED;
        if (!cevo_node_traits(vantage, v, traits)) continue;
        double margin = CLAMP(cevo_margin(weights, traits), -100, 100);
        standings[known++] = (standing){(uint64_t)((100 - margin) * 0x1p20), v};
    }
    cevo_sort_by_key(standings, known, sizeof *standings);
    for (int32_t rank = 0; rank < known; rank++) ranks[standings[rank].slot] = rank;
    return known;
}

static bool were_partners(const cevo_vantage *vantage, int64_t arc)
{
    return arc >= 0 && cevo_vantage_knows(vantage, vantage->timeline->pair_of_arc[arc]);
}

static bool had_common_partner(const cevo_vantage *vantage, cevo_pair pair)
{
    const cevo_graph *graph = &vantage->timeline->graph;
    if (cevo_degree(graph, pair.u) > cevo_degree(graph, pair.v)) pair = (cevo_pair){pair.v, pair.u};
    int64_t end = MIN(graph->offsets[pair.u + 1], graph->offsets[pair.u] + PARTNERS_ASKED);
    for (int64_t arc = graph->offsets[pair.u]; arc < end; arc++)
        if (were_partners(vantage, arc) &&
            were_partners(vantage, cevo_graph_find_arc(graph, graph->neighbours[arc], pair.v)))
            return true;
    return false;
}

static int hops_between(const cevo_vantage *vantage, cevo_pair pair)
{
    if (were_partners(vantage, cevo_graph_find_arc(&vantage->timeline->graph, pair.u, pair.v)))
        return 1;
    return had_common_partner(vantage, pair) ? 2 : 0;
}

/* A newcomer's latest meeting with someone known. */
typedef struct {
    bool made;
    int32_t precedent;
    cevo_slot host;
} acquaintance;

static cevo_replay replay(const cevo_vantage *vantage, const double *node_weights)
{
    const cevo_timeline *timeline = vantage->timeline;
    g_autofree int32_t *ranks = CEVO_NEW(int32_t, timeline->graph.n);
    g_autofree acquaintance *latest = CEVO_NEW(acquaintance, timeline->graph.n);
    rank_nodes(vantage, node_weights, ranks);
    cevo_replay result = {CEVO_LIST(cevo_precedent)};
    for (int64_t p = 0; p < timeline->pair_count; p++) {
        cevo_range contacts = cevo_vantage_sequel(vantage, p);
        if (contacts.first == contacts.end || cevo_vantage_knows(vantage, p)) continue;
        cevo_slot guest = timeline->pairs[p].u, host = timeline->pairs[p].v;
        if (ranks[guest] == UNRANKED) ranks[guest] = -++result.newcomers;
        if (ranks[host] == UNRANKED) ranks[host] = -++result.newcomers;
        if ((uint32_t)ranks[guest] < (uint32_t)ranks[host]) { /* unsigned, newcomers come last */
            guest = host;
            host = timeline->pairs[p].u;
        }
        cevo_precedent precedent = {ranks[guest], ranks[host],
                                    .weight = (float)cevo_weight_of(timeline, contacts)};
        if (ranks[guest] >= 0) {
            precedent.hops = hops_between(vantage, (cevo_pair){guest, host});
        } else if (ranks[host] >= 0) {
            precedent.via = latest[guest].precedent;
            if (latest[guest].made)
                precedent.hops = hops_between(vantage, (cevo_pair){latest[guest].host, host});
            latest[guest] = (acquaintance){true, (int32_t)result.precedents->len, host};
        }
        g_array_append_val(result.precedents, precedent);
    }
    return result;
}

static void foresee_pairs(const cevo_vantage *now, const double *pair_weights, cevo_habits *habits)
{
    const cevo_timeline *timeline = now->timeline;
    habits->margins = CEVO_NEW(float, timeline->pair_count);
    habits->weights = CEVO_NEW(float, timeline->pair_count);
    for (int64_t p = 0; p < timeline->pair_count; p++) {
        float traits[CEVO_TRAITS];
        habits->margins[p] = -30;
        if (!cevo_pair_traits(now, p, traits)) continue;
        habits->margins[p] = (float)CLAMP(cevo_margin(pair_weights, traits), -30, 30);
        /* As much as in the step that ended with its last contact. */
        float last = timeline->ages[timeline->starts[p]];
        habits->weights[p] = (float)cevo_weight_of(
            timeline, cevo_contacts_aged(timeline, p, 0, last + 0.999F * now->fresh));
    }
    habits->by_chance = CEVO_NEW(int64_t, timeline->pair_count);
    for (int64_t p = 0, unlikely = timeline->pair_count; p < timeline->pair_count; p++) {
        bool likely = habits->margins[p] > CEVO_UNLIKELY ||
                      timeline->ages[timeline->starts[p]] <= timeline->staying;
        habits->by_chance[likely ? habits->likely_count++ : --unlikely] = p;
    }
}

static void foresee_nodes(const cevo_vantage *now, const double *node_weights, cevo_habits *habits)
{
    const cevo_timeline *timeline = now->timeline;
    habits->ranks = CEVO_NEW(int32_t, timeline->graph.n);
    habits->known = rank_nodes(now, node_weights, habits->ranks);
    habits->ranking = CEVO_NEW(cevo_slot, habits->known);
    for (cevo_slot v = 0; v < timeline->graph.n; v++)
        if (habits->ranks[v] >= 0) habits->ranking[habits->ranks[v]] = v;
}

cevo_habits cevo_habits_learn(const cevo_timeline *timeline, float fresh)
{
    /* Every vantage remembers equally far, and at least as far as the oldest lies back. */
    int possible = (int)(timeline->history / 2 + 0.01F);
    cevo_habits habits = {.replay_count = CLAMP(possible, 1, CEVO_MOST_REPLAYS)};
    float memory = fmaxf(timeline->history - (float)habits.replay_count, 1);
    cevo_vantage past[CEVO_MOST_REPLAYS];
    for (int r = 0; r < habits.replay_count; r++)
        past[r] = cevo_vantage_at(timeline, (float)r + 1, memory, fresh);
    double pair_weights[CEVO_TRAITS], node_weights[CEVO_TRAITS];
    cevo_fit_pairs(past, habits.replay_count, pair_weights);
    cevo_fit_nodes(past, habits.replay_count, node_weights);
    for (int r = 0; r < habits.replay_count; r++) {
        habits.replays[r] = replay(&past[r], node_weights);
        cevo_vantage_clear(&past[r]);
    }
    g_auto(cevo_vantage) now = cevo_vantage_at(timeline, 0, memory, fresh);
    foresee_pairs(&now, pair_weights, &habits);
    foresee_nodes(&now, node_weights, &habits);
    return habits;
}

void cevo_habits_clear(cevo_habits *habits)
{
    g_free(habits->margins);
    g_free(habits->weights);
    g_free(habits->by_chance);
    g_free(habits->ranking);
    g_free(habits->ranks);
    for (int r = 0; r < habits->replay_count; r++) g_array_unref(habits->replays[r].precedents);
}
