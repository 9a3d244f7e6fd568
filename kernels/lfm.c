#include "kernels/lfm.h"

#include "kernels/moves.h"

typedef struct {
    const cevo_graph *graph;
    const double *weights, *strength;
    double *link; /* by node: the weight of its edges into the community */
    cevo_slot seed;
    cevo_mass mass;
    cevo_moves joining; /* the neighbours */
    cevo_moves leaving; /* the members but the seed */
} community;

/* The weights, rounded to about 16 digits of their total, so that every sum of them is exact.
 * Fitness then depends on the members alone, not on their history, and as it rises with each move,
 * growth must end. */
static double *summable_weights(const cevo_graph *graph)
{
    int64_t arcs = graph->offsets[graph->n];
    double total = 0, *weights = CEVO_NEW(double, arcs);
    for (int64_t arc = 0; arc < arcs; arc++) total += graph->weights[arc];
    double unit = 2 * (nextafter(total, INFINITY) - total);
    for (int64_t arc = 0; arc < arcs; arc++)
        weights[arc] = unit * MAX(1, rint(graph->weights[arc] / unit));
    return weights;
}

static void shift(community *c, cevo_slot v, double sign)
{
    const cevo_graph *graph = c->graph;
    c->mass.inner += 2 * sign * c->link[v];
    c->mass.volume += sign * c->strength[v];
    for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++) {
        cevo_slot u = graph->neighbours[arc];
        if (u == c->seed) continue;
        double link = c->link[u] += c->weights ? sign * c->weights[arc] : sign;
        if (c->leaving.place[u])
            cevo_moves_set(&c->leaving, u, link);
        else if (link > 0)
            cevo_moves_set(&c->joining, u, link);
        else
            cevo_moves_remove(&c->joining, u);
    }
}

/* Makes the best of the moves in `from`, if it gains. The node's way back is a move in `to`. */
static bool improve(community *c, cevo_moves *from, cevo_moves *to, double *fitness)
{
    cevo_move best = cevo_moves_best(from, c->mass, *fitness);
    if (best.node < 0) return false;
    *fitness = best.fitness;
    cevo_moves_remove(from, best.node);
    if (c->link[best.node] > 0) cevo_moves_set(to, best.node, c->link[best.node]);
    shift(c, best.node, from->sign);
    return true;
}

static void forget(community *c, cevo_moves *moves)
{
    for (cevo_slot i = 0; i < moves->count; i++) c->link[moves->nodes[i]] = 0;
    cevo_moves_empty(moves);
}

/* Appends the seed's community to `members`. */
static void grow(community *c, cevo_slot seed, GArray *members)
{
    c->seed = seed;
    c->mass = (cevo_mass){0};
    shift(c, seed, 1);
    double fitness = 0;
    while (improve(c, &c->joining, &c->leaving, &fitness))
        while (improve(c, &c->leaving, &c->joining, &fitness)) continue;
    g_array_append_val(members, seed);
    g_array_append_vals(members, c->leaving.nodes, c->leaving.count);
    forget(c, &c->joining);
    forget(c, &c->leaving);
}

cevo_groups cevo_lfm(const cevo_graph *graph, double resolution)
{
    cevo_slot n = graph->n;
    g_autofree double *weights = graph->weights ? summable_weights(graph) : NULL;
    g_autofree double *strength = CEVO_NEW(double, n);
    g_autofree double *link = CEVO_NEW(double, n);
    for (cevo_slot v = 0; v < n; v++)
        for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++)
            strength[v] += weights ? weights[arc] : 1;
    community c = {graph,
                   weights,
                   strength,
                   link,
                   .joining = cevo_moves_new(n, strength, 1, resolution),
                   .leaving = cevo_moves_new(n, strength, -1, resolution)};

    cevo_groups groups = {0, CEVO_NEW(int64_t, n + 1)};
    GArray *members = CEVO_LIST(cevo_slot);
    g_autofree bool *covered = CEVO_NEW(bool, n);
    for (cevo_slot seed = 0; seed < n; seed++) {
        if (covered[seed]) continue;
        grow(&c, seed, members);
        for (int64_t i = groups.offsets[groups.count]; i < members->len; i++)
            covered[CEVO_ITEMS(cevo_slot, members)[i]] = true;
        groups.offsets[++groups.count] = members->len;
    }
    cevo_moves_clear(&c.joining);
    cevo_moves_clear(&c.leaving);
    groups.members = (cevo_slot *)(void *)g_array_free(members, FALSE);
    return groups;
}
