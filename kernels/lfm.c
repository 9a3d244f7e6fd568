#include "kernels/lfm.h"

#include "kernels/moves.h"
#include "kernels/random.h"

enum { HUB_DEGREE = 4096 };

typedef struct {
    const cevo_graph *graph;
    const double *weights, *strength;
    double *link; /* by node: the weight of its edges into the community */
    cevo_slot seed;
    cevo_mass mass;
    double resolution, fitness;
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
    c->fitness = c->mass.inner > 0 ? cevo_fitness(c->mass, c->resolution) : 0;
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

static void join(community *c, cevo_slot v)
{
    if (c->joining.place[v]) cevo_moves_remove(&c->joining, v);
    cevo_moves_set(&c->leaving, v, c->link[v]);
    shift(c, v, 1);
}

static void leave(community *c, cevo_slot v)
{
    cevo_moves_remove(&c->leaving, v);
    if (c->link[v] > 0) cevo_moves_set(&c->joining, v, c->link[v]);
    shift(c, v, -1);
}

/* The node with the best of these moves, or -1 if none gains. */
static cevo_slot choose(const community *c, cevo_moves *moves)
{
    return cevo_moves_best(moves, c->mass, c->fitness);
}

static void settle(community *c)
{
    for (;;) {
        cevo_slot v = choose(c, &c->leaving);
        if (v >= 0)
            leave(c, v);
        else if ((v = choose(c, &c->joining)) >= 0)
            join(c, v);
        else
            return;
    }
}

static void forget(community *c, cevo_moves *moves)
{
    for (cevo_slot i = 0; i < moves->count; i++) c->link[moves->nodes[i]] = 0;
    cevo_moves_empty(moves);
}

static gpointer neighbourhood_key(const cevo_graph *graph, cevo_slot v)
{
    uint64_t key = 0;
    for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++)
        key = cevo_key(key, graph->neighbours[arc]);
    return GSIZE_TO_POINTER(key);
}

/* Grows the community that will follow those `found`. A leaf can take in its hub and the hub's
 * other leaves, only to drop them all again, and so would each of those leaves in turn. So
 * `detours` keeps the group in which that ended, and the seed's twins go straight there. */
static void grow(community *c, cevo_slot seed, const cevo_groups *found, GHashTable *detours)
{
    c->seed = seed;
    c->mass = (cevo_mass){0};
    shift(c, seed, 1);
    cevo_slot first = choose(c, &c->joining);
    if (first < 0) return;
    bool hub = cevo_degree(c->graph, first) > HUB_DEGREE;
    gpointer key = hub ? neighbourhood_key(c->graph, seed) : NULL, known = NULL;
    if (hub && g_hash_table_lookup_extended(detours, key, NULL, &known)) {
        int32_t g = GPOINTER_TO_INT(known);
        for (cevo_slot i = 1; i < cevo_group_size(found, g); i++)
            join(c, cevo_group_members(found, g)[i]);
    } else {
        join(c, first);
    }
    settle(c);
    if (hub && !c->leaving.place[first])
        g_hash_table_insert(detours, key, GINT_TO_POINTER(found->count));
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
                   .resolution = resolution,
                   .joining = cevo_moves_new(n, strength, 1, resolution),
                   .leaving = cevo_moves_new(n, strength, -1, resolution)};

    cevo_groups groups = {0, CEVO_NEW(int64_t, n + 1)};
    GArray *members = CEVO_LIST(cevo_slot);
    g_autoptr(GHashTable) detours = g_hash_table_new(NULL, NULL);
    g_autofree bool *covered = CEVO_NEW(bool, n);
    for (cevo_slot seed = 0; seed < n; seed++) {
        if (covered[seed]) continue;
        grow(&c, seed, &groups, detours);
        g_array_append_val(members, seed);
        g_array_append_vals(members, c.leaving.nodes, c.leaving.count);
        forget(&c, &c.joining);
        forget(&c, &c.leaving);
        groups.members = CEVO_ITEMS(cevo_slot, members);
        for (int64_t i = groups.offsets[groups.count]; i < members->len; i++)
            covered[groups.members[i]] = true;
        groups.offsets[++groups.count] = members->len;
    }
    cevo_moves_clear(&c.joining);
    cevo_moves_clear(&c.leaving);
    groups.members = (cevo_slot *)(void *)g_array_free(members, FALSE);
    return groups;
}
