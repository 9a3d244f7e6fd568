#include "features/scenario.h"

#include "kernels/random.h"

#include <math.h>
#include <stdlib.h>

enum { INTRODUCTIONS_TRIED = 4, MOST_TIERS = 96 };

/* Edges among the timeline's slots, with newcomers numbered after them. */
typedef struct {
    const cevo_timeline *timeline;
    const cevo_habits *habits;
    uint64_t random;
    cevo_pair *pairs;
    double *weights;
    size_t count;
    /* Ranks fall into tiers, each half as large again as the last, and change places within one. */
    int32_t tier_ends[MOST_TIERS], shifts[MOST_TIERS];
} draft;

static void add_edge(draft *d, cevo_pair pair, double weight)
{
    if (pair.u == pair.v) return;
    if (d->weights) d->weights[d->count] = fmax(weight, FLT_MIN);
    d->pairs[d->count++] = pair;
}

static void add_known_pairs(draft *d, uint64_t key)
{
    const cevo_timeline *timeline = d->timeline;
    for (int64_t p = 0; p < timeline->pair_count; p++) {
        cevo_pair pair = timeline->pairs[p];
        uint64_t draw = cevo_scramble(key + timeline->nodes[pair.u] + 3 * timeline->nodes[pair.v]);
        bool again = (float)(draw >> 40) * 0x1p-24F < d->habits->chances[p];
        if (!again && timeline->ages[timeline->starts[p]] > timeline->staying) continue;
        add_edge(d, pair,
                 d->weights ? cevo_weight_of(
                                  timeline, cevo_contacts_aged(timeline, p, 0, timeline->staying)) +
                                  again * d->habits->weights[p]
                            : 1);
    }
}

static void draw_tiers(draft *d)
{
    double end = 2 + 3 * cevo_uniform(&d->random);
    for (int32_t tier = 0, first = 0; first < d->habits->known; first = d->tier_ends[tier++]) {
        d->tier_ends[tier] = (int32_t)fmin(end, d->habits->known);
        d->shifts[tier] = (int32_t)cevo_below(&d->random, d->tier_ends[tier] - first);
        end = 1.5 * end + 2;
    }
}

/* Who plays the part of a precedent's node. */
static cevo_slot recast(const draft *d, int32_t rank)
{
    if (rank < 0) return d->timeline->graph.n - 1 - rank;
    rank = MIN(rank, d->habits->known - 1 -
                         rank % (d->habits->known / 3 + 1) * (rank >= d->habits->known));
    int tier = 0;
    while (d->tier_ends[tier] <= rank) tier++;
    int32_t first = tier ? d->tier_ends[tier - 1] : 0;
    return d->habits
        ->ranking[first + (rank - first + (int64_t)d->shifts[tier]) % (d->tier_ends[tier] - first)];
}

/* The likelier to meet again of two partners drawn at random. */
static cevo_slot some_partner(draft *d, cevo_slot of)
{
    const cevo_timeline *timeline = d->timeline;
    int64_t arcs[2];
    for (int i = 0; i < 2; i++)
        arcs[i] = timeline->graph.offsets[of] +
                  (int64_t)cevo_below(&d->random, cevo_degree(&timeline->graph, of));
    const float *chances = d->habits->chances;
    return timeline->graph.neighbours[arcs[chances[timeline->pair_of_arc[arcs[1]]] >
                                           chances[timeline->pair_of_arc[arcs[0]]]]];
}

/* A partner's partner who is new to `guest`, with a rank near `rank`; or else `stranger`. */
static cevo_slot introduce(draft *d, cevo_slot guest, int32_t rank, cevo_slot stranger)
{
    double nearest = INFINITY;
    for (int attempt = 0; attempt < INTRODUCTIONS_TRIED; attempt++) {
        cevo_slot other = some_partner(d, some_partner(d, guest));
        if (other == guest || d->habits->ranks[other] < 0) continue;
        double ratio = (d->habits->ranks[other] + 5.0) / (rank + 5.0),
               distance = MAX(ratio, 1 / ratio);
        if (distance >= nearest || cevo_graph_find_arc(&d->timeline->graph, guest, other) >= 0)
            continue;
        nearest = distance;
        stranger = other;
    }
    return stranger;
}

static void add_first_meetings(draft *d, const cevo_replay *replay)
{
    draw_tiers(d);
    for (guint i = 0; i < replay->precedents->len; i++) {
        cevo_precedent was = CEVO_ITEMS(cevo_precedent, replay->precedents)[i];
        int32_t leading = MIN(was.ranks[0], was.ranks[1]), lesser = MAX(was.ranks[0], was.ranks[1]);
        if (lesser >= 0 && d->habits->known == 0) continue;
        cevo_pair pair = {recast(d, lesser), recast(d, leading)};
        if (was.introduced) pair.v = introduce(d, pair.u, leading, pair.v);
        add_edge(d, pair, was.weight);
    }
}

/* Gives slots to the nodes with an edge, the newcomers at random places among the known. */
static cevo_scenario finish(draft *d, int32_t newcomers)
{
    cevo_slot known = d->timeline->graph.n, n = 0;
    g_autofree cevo_slot *slots = CEVO_NEW(cevo_slot, known + newcomers);
    for (size_t i = 0; i < d->count; i++) slots[d->pairs[i].u] = slots[d->pairs[i].v] = 1;
    cevo_scenario scenario = {.origins = CEVO_NEW(cevo_slot, known + newcomers)};
    g_autofree cevo_slot *queue = CEVO_NEW(cevo_slot, newcomers);
    for (int32_t i = 0; i < newcomers; i++) {
        int32_t place = (int32_t)cevo_below(&d->random, i + 1);
        queue[i] = queue[place];
        queue[place] = known + i;
    }
    for (cevo_slot old = 0, new = 0; old < known || new < newcomers;) {
        bool arrives =
            (cevo_slot)cevo_below(&d->random, known - old + newcomers - new) < newcomers - new;
        cevo_slot next = arrives ? queue[new ++] : old++;
        if (!slots[next]) continue;
        scenario.origins[n] = arrives ? -1 : next;
        slots[next] = n++;
    }
    for (size_t i = 0; i < d->count; i++)
        d->pairs[i] = (cevo_pair){slots[d->pairs[i].u], slots[d->pairs[i].v]};
    scenario.graph = cevo_graph_from_pairs(n, d->pairs, d->weights, d->count);
    return scenario;
}

cevo_scenario cevo_scenario_draw(const cevo_timeline *timeline, const cevo_habits *habits,
                                 bool weighted, int seed, int number)
{
    const cevo_replay *replay = &habits->replays[number % habits->replay_count];
    size_t most = timeline->pair_count + replay->precedents->len + 1;
    g_autofree cevo_pair *pairs = g_new(cevo_pair, most);
    g_autofree double *weights = weighted ? g_new(double, most) : NULL;
    uint64_t key = cevo_key(seed, number);
    draft d = {timeline, habits, cevo_key(key, 1), pairs, weights};
    add_known_pairs(&d, key);
    add_first_meetings(&d, replay);
    return finish(&d, replay->newcomers);
}

void cevo_scenario_clear(cevo_scenario *scenario)
{
    cevo_graph_clear(&scenario->graph);
    g_clear_pointer(&scenario->origins, g_free);
}
