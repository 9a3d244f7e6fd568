/* In a core, with paths(v) shortest paths from the source to each twin of v, and x running over
 * v's neighbours one level nearer or farther:
 *
 *     paths(v)      = sum over nearer x of copies(x) paths(x)      (the source counts once)
 *     onward(v)     = sum over farther x of weight(x) / paths(x) + copies(x) onward(x)
 *     dependency(v) = paths(v) onward(v)
 */
#include "kernels/brandes.h"

#include "kernels/breadth.h"
#include "kernels/dispatch.h"
#include "kernels/levels.h"

#include <math.h>

enum { WIDTH = 4, VECTORS = CEVO_LANES / WIDTH, CACHE_LINE = 64 };
typedef double reals __attribute__((vector_size(WIDTH * sizeof(double))));
typedef int64_t bits __attribute__((vector_size(WIDTH * sizeof(double))));

/* One number for each source of a batch. */
typedef struct {
    reals part[VECTORS];
} row;

typedef struct {
    int count;
    cevo_slot sources[CEVO_LANES], strength[CEVO_LANES];
} batch;

typedef struct {
    const cevo_core *core;
    cevo_levels levels;
    row *paths;
    /* The terms of the sums above, from even and from odd levels. A node's neighbours of the other
     * parity are one level nearer or farther, and a sweep has passed only one of the two. So the
     * sums can run over all neighbours, with no test. */
    row *terms[2];
    cevo_path_sums *sums; /* of the current batch */
} search;

#define LANE(set, lane) (-(int64_t)((set) >> (lane)&1))
#define MASK(set)                                              \
    {                                                          \
        LANE(set, 0), LANE(set, 1), LANE(set, 2), LANE(set, 3) \
    }
#define MASKS(set) MASK(set), MASK((set) + 1), MASK((set) + 2), MASK((set) + 3)
static const bits masks[1 << WIDTH] = {MASKS(0), MASKS(4), MASKS(8), MASKS(12)};

/* Part k of a row, with zeros outside `lanes`. */
#define ONLY(lanes, k, value) ((reals)((bits)(value)&masks[(lanes) >> (k)*WIDTH & 15]))

CEVO_INLINE row sum_neighbours(const cevo_graph *graph, const row *terms, cevo_slot v)
{
    row sum = {0};
    for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++)
        for (int k = 0; k < VECTORS; k++) sum.part[k] += terms[graph->neighbours[arc]].part[k];
    return sum;
}

CEVO_CLONES static void count_paths(const search *s)
{
    const cevo_graph graph = s->core->graph;
    const cevo_levels levels = s->levels;
    row *paths = s->paths;
    memset(paths, 0, 3 * sizeof(row) * graph.n);
    for (int lane = 0; lane < levels.starts[1]; lane++)
        s->terms[0][levels.visits[lane].node].part[lane / WIDTH][lane % WIDTH] = 1;

    for (cevo_slot d = 1; d < levels.count; d++) {
        row *nearer = s->terms[~d & 1], *here = s->terms[d & 1];
        for (int64_t i = levels.starts[d]; i < levels.starts[d + 1]; i++) {
            cevo_visit visit = levels.visits[i];
            row sum = sum_neighbours(&graph, nearer, visit.node);
            double copies = s->core->copies[visit.node];
            for (int k = 0; k < VECTORS; k++) {
                reals found = ONLY(visit.lanes, k, sum.part[k]);
                paths[visit.node].part[k] += found;
                here[visit.node].part[k] += found * copies;
            }
        }
    }
}

CEVO_CLONES static void sum_dependencies(const search *s, const batch *from)
{
    const cevo_graph graph = s->core->graph;
    const cevo_levels levels = s->levels;
    row strength = {0};
    for (int lane = 0; lane < from->count; lane++)
        strength.part[lane / WIDTH][lane % WIDTH] = from->strength[lane];
    memset(s->terms[0], 0, 2 * sizeof(row) * graph.n);

    for (cevo_slot d = levels.count - 1; d > 0; d--) {
        row *farther = s->terms[~d & 1], *here = s->terms[d & 1];
        for (int64_t i = levels.starts[d]; i < levels.starts[d + 1]; i++) {
            cevo_visit visit = levels.visits[i];
            cevo_slot v = visit.node;
            row onward = sum_neighbours(&graph, farther, v);
            double copies = s->core->copies[v], weight = s->core->weight[v];
            reals arrived = {0}, through = {0};
            for (int k = 0; k < VECTORS; k++) {
                reals paths = s->paths[v].part[k];
                here[v].part[k] += ONLY(visit.lanes, k, weight / paths + copies * onward.part[k]);
                through += ONLY(visit.lanes, k, paths * onward.part[k] * strength.part[k]);
                arrived += ONLY(visit.lanes, k, strength.part[k]);
            }
            s->sums[v].distance += d * ((arrived[0] + arrived[2]) + (arrived[1] + arrived[3]));
            s->sums[v].dependency += (through[0] + through[2]) + (through[1] + through[3]);
        }
    }
}

/* A path count as fraction * 2^exponent. Its `onward` is kept times 2^exponent. */
typedef struct {
    double fraction, onward;
    int exponent;
} wide_count;

static void add_wide(wide_count *sum, double fraction, int exponent)
{
    int common = MAX(sum->exponent, exponent), carry;
    sum->fraction = frexp(
        ldexp(sum->fraction, sum->exponent - common) + ldexp(fraction, exponent - common), &carry);
    sum->exponent = common + carry;
}

/* The same sums from one source, slowly, for path counts beyond the range of a double. */
static void search_wide(const search *s, cevo_slot source, double strength)
{
    const cevo_graph *graph = &s->core->graph;
    g_autofree cevo_slot *order = CEVO_NEW(cevo_slot, graph->n);
    g_autofree cevo_slot *level = CEVO_NEW(cevo_slot, graph->n);
    g_autofree wide_count *paths = CEVO_NEW(wide_count, graph->n);
    cevo_breadth_first(graph, source, order, level);
    paths[source].fraction = 1;
    for (cevo_slot i = 0; i < graph->n; i++) {
        cevo_slot u = order[i];
        double term = paths[u].fraction * (u == source ? 1 : s->core->copies[u]);
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++)
            if (level[graph->neighbours[arc]] > level[u])
                add_wide(&paths[graph->neighbours[arc]], term, paths[u].exponent);
    }
    for (cevo_slot i = graph->n - 1; i > 0; i--) {
        cevo_slot u = order[i];
        s->sums[u].distance += strength * (level[u] - 1);
        s->sums[u].dependency += strength * paths[u].fraction * paths[u].onward;
        double term = s->core->weight[u] / paths[u].fraction + s->core->copies[u] * paths[u].onward;
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            cevo_slot v = graph->neighbours[arc];
            if (level[v] < level[u])
                paths[v].onward += ldexp(term, paths[v].exponent - paths[u].exponent);
        }
    }
}

static void search_batch(search *s, const batch *from)
{
    cevo_slot n = s->core->graph.n;
    memset(s->sums, 0, n * sizeof *s->sums);
    cevo_levels_find(&s->levels, &s->core->graph, from->sources, from->count);
    count_paths(s);
    sum_dependencies(s, from);

    /* An infinite count leaves its node's dependency infinite or NaN. */
    bool finite = true;
    for (cevo_slot v = 0; v < n; v++) finite &= s->sums[v].dependency < INFINITY;
    if (finite) return;
    memset(s->sums, 0, n * sizeof *s->sums);
    for (int lane = 0; lane < from->count; lane++)
        search_wide(s, from->sources[lane], from->strength[lane]);
}

/* Batches are added in fixed point, so that their order does not matter. */
enum { DISTANCE, WHOLE, FRACTION, TALLIES };
static const double fraction_units = 0x1p40;

CEVO_CLONES static void tally(const cevo_path_sums *sums, cevo_slot n, int64_t *totals)
{
    for (int64_t v = 0; v < n; v++) {
        int64_t whole = (int64_t)sums[v].dependency;
        totals[TALLIES * v + DISTANCE] += (int64_t)sums[v].distance;
        totals[TALLIES * v + WHOLE] += whole;
        totals[TALLIES * v + FRACTION] += (int64_t)((sums[v].dependency - whole) * fraction_units);
    }
}

/* The next sources in core->nearby from *at: being close, they reach a node at few distances. */
static batch next_batch(const cevo_core *core, const cevo_slot *strength, cevo_slot *at)
{
    batch next = {0};
    for (; *at < core->graph.n && next.count < CEVO_LANES; ++*at) {
        cevo_slot v = core->nearby[*at];
        next.sources[next.count] = v;
        next.strength[next.count] = strength[v];
        next.count += strength[v] > 0;
    }
    return next;
}

cevo_path_sums *cevo_brandes(const cevo_core *core, const cevo_slot *strength, cevo_share share)
{
    size_t n = core->graph.n;
    g_autofree char *memory = g_malloc(3 * n * sizeof(row) + CACHE_LINE);
    row *rows = (row *)(memory + -(uintptr_t)memory % CACHE_LINE);
    search s = {
        core, cevo_levels_new(n), rows, {rows + n, rows + 2 * n}, CEVO_NEW(cevo_path_sums, n)};
    g_autofree int64_t *totals = CEVO_NEW(int64_t, TALLIES * n);
    for (cevo_slot at = 0, number = 0; at < core->graph.n; number++) {
        batch from = next_batch(core, strength, &at);
        if (from.count == 0 || number % share.parts != share.part) continue;
        search_batch(&s, &from);
        tally(s.sums, n, totals);
    }
    cevo_levels_clear(&s.levels);

    cevo_share_sum(share, totals, TALLIES * n);
    for (size_t v = 0; v < n; v++) {
        const int64_t *total = totals + TALLIES * v;
        s.sums[v] =
            (cevo_path_sums){total[DISTANCE], total[WHOLE] + total[FRACTION] / fraction_units};
    }
    return s.sums;
}
