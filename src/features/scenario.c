#include "features/scenario.h"

#include "kernels/random.h"

#include <math.h>

enum { INTRODUCTIONS_TRIED = 4, MOST_TIERS = 160 };

/* A node's mood moves the log odds of all its pairs together, as when someone is away. The margins
 * are stretched to keep each pair's own chance: by sqrt(1 + 0.346 * the two moods' variance). */
static const float MOOD_SWING = 0.7F, STRETCH = 1.157F;
/* The share of the unlikely pairs that is looked at. */
static const double GLANCE = 1.0 / 12;

/* Edges among the timeline's slots, with newcomers numbered after them. */
typedef struct {
    const cevo_timeline *timeline;
    const cevo_habits *habits;
    uint64_t random;
    cevo_pair *pairs;
    double *weights;
    size_t count;
    /* Ranks fall into tiers, which widen as they go down, and change places within one. */
    int32_t tier_count, tier_ends[MOST_TIERS], shifts[MOST_TIERS];
} draft;

static void add_edge(draft *d, cevo_pair pair, double weight)
{
    if (pair.u == pair.v) return;
    if (d->weights) d->weights[d->count] = fmax(weight, FLT_MIN);
    d->pairs[d->count++] = pair;
}

/* Near enough to a standard normal: the sum of three uniforms. */
static float mood(uint64_t key, cevo_node node)
{
    uint64_t bits = cevo_scramble(key ^ node);
    return (float)((bits >> 43) + (bits >> 22 & 0x1fffff) + (bits & 0x1fffff)) * 0x1p-20F - 3;
}

static void offer_pair(draft *d, int64_t p, double chance_offered, uint64_t key)
{
    const cevo_timeline *timeline = d->timeline;
    cevo_pair pair = timeline->pairs[p];
    bool stays = timeline->ages[timeline->starts[p]] <= timeline->staying, again = false;
    if (!stays || d->weights) {
        float moods = mood(key, timeline->nodes[pair.u]) + mood(key, timeline->nodes[pair.v]);
        float margin = STRETCH * d->habits->margins[p] + MOOD_SWING * moods;
        again = cevo_uniform(&d->random) * chance_offered * (1 + expf(-margin)) < 1;
    }
    if (!stays && !again) return;
    double weight = 1;
    if (d->weights)
        weight = cevo_weight_of(timeline, cevo_contacts_aged(timeline, p, 0, timeline->staying)) +
                 again * d->habits->weights[p];
    add_edge(d, pair, weight);
}

/* Most remembered pairs will hardly meet again, so only a random few of those are looked at. */
static void add_known_pairs(draft *d, uint64_t key)
{
    const cevo_habits *habits = d->habits;
    for (int64_t i = 0; i < habits->likely_count; i++) offer_pair(d, habits->by_chance[i], 1, key);

    for (int64_t i = habits->likely_count;; i++) {
        i += (int64_t)(log(1 - cevo_uniform(&d->random)) / log1p(-GLANCE));
        if (i >= d->timeline->pair_count) break;
        offer_pair(d, habits->by_chance[i], GLANCE, key);
    }
}

static void draw_tiers(draft *d)
{
    double end = 2 + 3 * cevo_uniform(&d->random);
    for (int32_t first = 0; first < d->habits->known; first = d->tier_ends[d->tier_count++]) {
        d->tier_ends[d->tier_count] = (int32_t)fmin(end, d->habits->known);
        d->shifts[d->tier_count] =
            (int32_t)cevo_below(&d->random, d->tier_ends[d->tier_count] - first);
        end = 1.15 * end + 2;
    }
}

/* Who plays the part of a precedent's node. */
static cevo_slot recast(const draft *d, int32_t rank)
{
    if (rank < 0) return d->timeline->graph.n - 1 - rank;
    int32_t known = d->habits->known;
    if (rank >= known) rank = known - 1 - rank % (known / 3 + 1); /* someone in the last third */
    int tier = 0;
    for (int leap = 128; leap > 0; leap /= 2)
        if (tier + leap < d->tier_count && d->tier_ends[tier + leap - 1] <= rank) tier += leap;
    int32_t first = tier ? d->tier_ends[tier - 1] : 0;
    int64_t place = (rank - first + (int64_t)d->shifts[tier]) % (d->tier_ends[tier] - first);
    return d->habits->ranking[first + place];
}

/* The likelier to meet again of two partners drawn at random. */
static cevo_slot some_partner(draft *d, cevo_slot of)
{
    const cevo_graph *graph = &d->timeline->graph;
    const int64_t *pairs = d->timeline->pair_of_arc;
    int64_t one = graph->offsets[of] + (int64_t)cevo_below(&d->random, cevo_degree(graph, of));
    int64_t other = graph->offsets[of] + (int64_t)cevo_below(&d->random, cevo_degree(graph, of));
    const float *margins = d->habits->margins;
    return graph->neighbours[margins[pairs[other]] > margins[pairs[one]] ? other : one];
}

/* Someone `hops` ties from `start` and no nearer, with a rank near `rank`; or else `stranger`. */
static cevo_slot introduce(draft *d, cevo_slot start, int hops, int32_t rank, cevo_slot stranger)
{
    double nearest = INFINITY;
    for (int attempt = 0; attempt < INTRODUCTIONS_TRIED; attempt++) {
        cevo_slot other = some_partner(d, hops == 1 ? start : some_partner(d, start));
        if (other == start || d->habits->ranks[other] < 0) continue;
        double ratio = (d->habits->ranks[other] + 5.0) / (rank + 5.0);
        double distance = MAX(ratio, 1 / ratio);
        if (distance >= nearest) continue;
        if (hops > 1 && cevo_graph_find_arc(&d->timeline->graph, start, other) >= 0) continue;
        nearest = distance;
        stranger = other;
    }
    return stranger;
}

static void add_first_meetings(draft *d, const cevo_replay *replay)
{
    draw_tiers(d);
    g_autofree cevo_slot *hosts = g_new(cevo_slot, replay->precedents->len + 1);
    for (guint i = 0; i < replay->precedents->len; i++) {
        cevo_precedent was = CEVO_ITEMS(cevo_precedent, replay->precedents)[i];
        if (was.host >= 0 && d->habits->known == 0) continue;
        cevo_slot guest = recast(d, was.guest);
        hosts[i] = recast(d, was.host);
        if (was.hops) {
            cevo_slot start = was.guest >= 0 ? guest : hosts[was.via];
            hosts[i] = introduce(d, start, was.hops, was.host, hosts[i]);
        }
        add_edge(d, (cevo_pair){guest, hosts[i]}, was.weight);
    }
}

/* Gives slots to the nodes with an edge, the newcomers at random places among the known. */
static cevo_scenario finish(draft *d, int32_t newcomers)
{
    cevo_slot known = d->timeline->graph.n, n = 0;
    g_autofree cevo_slot *slots = CEVO_NEW(cevo_slot, known + newcomers);
    for (size_t i = 0; i < d->count; i++) slots[d->pairs[i].u] = slots[d->pairs[i].v] = 1;
    g_autofree cevo_slot *present = CEVO_NEW(cevo_slot, known + newcomers + 1);
    for (cevo_slot v = 0; v < known + newcomers; v++) {
        present[n] = v;
        n += slots[v];
    }
    cevo_slot waiting = 0;
    while (waiting < n && present[n - 1 - waiting] >= known) waiting++;

    cevo_scenario scenario = {.origins = CEVO_NEW(cevo_slot, n)};
    cevo_slot *queue = present + n - waiting;
    for (cevo_slot slot = 0, old = 0; slot < n; slot++) {
        cevo_slot draw = (cevo_slot)cevo_below(&d->random, n - slot);
        cevo_slot next = draw < waiting ? queue[draw] : present[old++];
        if (draw < waiting) queue[draw] = queue[--waiting];
        scenario.origins[slot] = next < known ? next : -1;
        slots[next] = slot;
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
