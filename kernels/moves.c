#include "kernels/moves.h"

#include "kernels/dispatch.h"
#include "kernels/sort.h"

/* Up to LONGEST_SCAN moves, a vectorised scan beats the index, unless each needs a pow(). */
enum { LONGEST_SCAN = 512, FAN = 8, MOST_TIERS = 11 };

/* Doubles that are not negative order as their bits do, and integers sort and compare faster. */
typedef union {
    double value;
    int64_t bits;
} ordered;

typedef struct {
    uint64_t key;
    double volume;
    cevo_slot node;
} ranked_node;

/* A move's volume never changes, so all nodes are ranked by it once. Tier 0 holds each rank's
 * `inner`, or -infinity, and each higher tier the largest of every FAN entries below. A range's
 * largest inner and first volume then bound the fitness of all its moves. */
struct cevo_move_index {
    ranked_node *ranked;
    cevo_slot *rank;
    int tiers;
    double *largest[MOST_TIERS];
    int64_t span[MOST_TIERS]; /* the ranks under one entry */
};

cevo_moves cevo_moves_new(cevo_slot n, const double *strength, double sign, double resolution)
{
    return (cevo_moves){.n = n,
                        .strength = strength,
                        .sign = sign,
                        .resolution = resolution,
                        .nodes = CEVO_NEW(cevo_slot, n),
                        .inner = CEVO_NEW(double, n),
                        .volume = CEVO_NEW(double, n),
                        .place = CEVO_NEW(cevo_slot, n)};
}

static cevo_move_index *new_index(const cevo_moves *moves)
{
    cevo_move_index *index = CEVO_NEW(cevo_move_index, 1);
    index->ranked = CEVO_NEW(ranked_node, moves->n);
    index->rank = CEVO_NEW(cevo_slot, moves->n);
    for (cevo_slot v = 0; v < moves->n; v++) {
        uint64_t key = (ordered){moves->strength[v]}.bits;
        index->ranked[v] =
            (ranked_node){moves->sign > 0 ? key : ~key, moves->sign * moves->strength[v], v};
    }
    cevo_sort_by_key(index->ranked, moves->n, sizeof(ranked_node));
    for (cevo_slot i = 0; i < moves->n; i++) index->rank[index->ranked[i].node] = i;

    int64_t groups = moves->n, span = 1;
    do {
        groups = (groups + FAN - 1) / FAN;
        index->span[index->tiers] = span;
        span *= FAN;
        double *tier = index->largest[index->tiers++] = CEVO_NEW(double, groups *FAN);
        for (int64_t i = 0; i < groups * FAN; i++) tier[i] = -INFINITY;
    } while (groups > 1);
    return index;
}

void cevo_moves_reindex(cevo_moves *moves, cevo_slot v, double inner)
{
    cevo_move_index *index = moves->index;
    cevo_slot at = index->rank[v];
    for (int tier = 0; tier < index->tiers; tier++, at /= FAN) {
        double *entries = index->largest[tier];
        if (entries[at] == inner) return;
        entries[at] = inner;
        const double *group = entries + (at - at % FAN);
        for (int i = 0; i < FAN; i++) inner = MAX(inner, group[i]);
    }
}

void cevo_moves_remove(cevo_moves *moves, cevo_slot v)
{
    cevo_slot at = moves->place[v] - 1, last = --moves->count;
    moves->nodes[at] = moves->nodes[last];
    moves->inner[at] = moves->inner[last];
    moves->volume[at] = moves->volume[last];
    moves->place[moves->nodes[at]] = at + 1;
    moves->place[v] = 0;
    if (moves->indexed) cevo_moves_reindex(moves, v, -INFINITY);
}

void cevo_moves_empty(cevo_moves *moves)
{
    for (cevo_slot i = 0; i < moves->count; i++) {
        moves->place[moves->nodes[i]] = 0;
        if (moves->indexed) cevo_moves_reindex(moves, moves->nodes[i], -INFINITY);
    }
    moves->count = 0;
    moves->indexed = false;
}

typedef struct {
    cevo_slot node;
    double fitness;
} choice;

/* Searches the FAN entries of a tier from `first`, the most promising range first. A move that adds
 * no more inner weight than `beaten`, that of some move ranked before it, cannot be the best. */
static void search_index(const cevo_moves *moves, cevo_mass community, int tier, int64_t first,
                         double beaten, choice *best)
{
    struct {
        double bound, beaten;
        int64_t at;
    } ranges[FAN];
    int count = 0;
    int64_t span = moves->index->span[tier];
    for (int64_t at = first; at < first + FAN; at++) {
        double inner = moves->index->largest[tier][at];
        if (inner <= beaten) continue;
        ranked_node lightest = moves->index->ranked[at * span];
        cevo_mass after = {community.inner + inner, community.volume + lightest.volume};
        double bound = after.volume > 0 ? cevo_fitness(after, moves->resolution) : INFINITY;
        if (tier > 0) {
            int i = count++;
            for (; i > 0 && ranges[i - 1].bound < bound; i--) ranges[i] = ranges[i - 1];
            ranges[i].bound = bound;
            ranges[i].beaten = beaten;
            ranges[i].at = at;
        } else if (bound > best->fitness ||
                   (bound == best->fitness && lightest.node < best->node)) {
            *best = (choice){lightest.node, bound};
        }
        beaten = inner;
    }
    for (int i = 0; i < count && ranges[i].bound >= best->fitness; i++)
        search_index(moves, community, tier - 1, ranges[i].at * FAN, ranges[i].beaten, best);
}

CEVO_CLONES static cevo_slot scan(const cevo_moves *moves, cevo_mass community, double fitness)
{
    ordered after[LONGEST_SCAN];
    int64_t highest = 0;
    for (cevo_slot i = 0; i < moves->count; i++) {
        ordered move = {(community.inner + moves->inner[i]) /
                        (community.volume + moves->volume[i])};
        after[i].bits = move.bits;
        highest = MAX(highest, move.bits);
    }
    if (highest <= (ordered){fitness}.bits) return -1;
    cevo_slot best = INT32_MAX;
    for (cevo_slot i = 0; i < moves->count; i++) {
        cevo_slot node = moves->nodes[i] | (after[i].bits == highest ? 0 : INT32_MAX);
        best = MIN(best, node);
    }
    return best;
}

cevo_slot cevo_moves_best(cevo_moves *moves, cevo_mass community, double fitness)
{
    if (!moves->indexed) {
        if (moves->resolution == 1 && moves->count <= LONGEST_SCAN)
            return scan(moves, community, fitness);
        if (!moves->index) moves->index = new_index(moves);
        for (cevo_slot i = 0; i < moves->count; i++)
            cevo_moves_reindex(moves, moves->nodes[i], moves->inner[i]);
        moves->indexed = true;
    }
    choice best = {-1, fitness};
    search_index(moves, community, moves->index->tiers - 1, 0, -INFINITY, &best);
    return best.node;
}

void cevo_moves_clear(cevo_moves *moves)
{
    if (moves->index) {
        for (int tier = 0; tier < moves->index->tiers; tier++) g_free(moves->index->largest[tier]);
        g_free(moves->index->ranked);
        g_free(moves->index->rank);
    }
    g_free(moves->index);
    g_free(moves->nodes);
    g_free(moves->inner);
    g_free(moves->volume);
    g_free(moves->place);
    *moves = (cevo_moves){0};
}
