#include "kernels/levels.h"

/* A level with more than this share of the nodes is followed by a sweep over all of them. */
enum { WIDE_LEVEL_DIVISOR = 16 };

cevo_levels cevo_levels_new(cevo_slot n)
{
    /* One spare visit lets the loops below append without a branch. */
    return (cevo_levels){0, CEVO_NEW(int64_t, n + 2),
                         CEVO_NEW(cevo_visit, (int64_t)MIN(n, CEVO_LANES) * n + 1),
                         CEVO_NEW(uint32_t, n), CEVO_NEW(uint32_t, n)};
}

/* These two append the level after [begin, end), and return its end. This one follows the edges
 * that leave the level. */
static cevo_visit *push(const cevo_levels *levels, const cevo_graph *graph, const cevo_visit *begin,
                        cevo_visit *end)
{
    uint32_t *restrict unseen = levels->unseen, *restrict arriving = levels->arriving;
    cevo_visit *next = end;
    for (const cevo_visit *from = begin; from < end; from++) {
        for (int64_t arc = graph->offsets[from->node]; arc < graph->offsets[from->node + 1];
             arc++) {
            cevo_slot v = graph->neighbours[arc];
            uint32_t lanes = from->lanes & unseen[v];
            next->node = v;
            next += (lanes != 0) & (arriving[v] == 0);
            arriving[v] |= lanes;
        }
    }
    for (cevo_visit *visit = end; visit < next; visit++) {
        visit->lanes = arriving[visit->node];
        unseen[visit->node] &= ~visit->lanes;
        arriving[visit->node] = 0;
    }
    return next;
}

/* This one asks each unfinished node's neighbours, and leaves the visits in slot order. */
static cevo_visit *pull(const cevo_levels *levels, const cevo_graph *graph, cevo_visit *end)
{
    uint32_t *restrict unseen = levels->unseen;
    cevo_visit *next = end;
    for (cevo_slot v = 0; v < graph->n; v++) {
        if (!unseen[v]) continue;
        uint32_t absent = unseen[v];
        for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++)
            absent &= unseen[graph->neighbours[arc]];
        *next = (cevo_visit){v, unseen[v] & ~absent};
        next += next->lanes != 0;
    }
    for (const cevo_visit *visit = end; visit < next; visit++) unseen[visit->node] &= ~visit->lanes;
    return next;
}

void cevo_levels_find(cevo_levels *levels, const cevo_graph *graph, const cevo_slot *sources,
                      int count)
{
    for (cevo_slot v = 0; v < graph->n; v++) levels->unseen[v] = (UINT64_C(1) << count) - 1;
    cevo_visit *begin = levels->visits, *end = begin;
    for (int lane = 0; lane < count; lane++) {
        *end++ = (cevo_visit){sources[lane], 1U << lane};
        levels->unseen[sources[lane]] &= ~(1U << lane);
    }
    for (levels->count = 0; begin < end;) {
        levels->starts[++levels->count] = end - levels->visits;
        bool wide = end - begin > graph->n / WIDE_LEVEL_DIVISOR;
        cevo_visit *next = wide ? pull(levels, graph, end) : push(levels, graph, begin, end);
        begin = end;
        end = next;
    }
}

void cevo_levels_clear(cevo_levels *levels)
{
    g_free(levels->starts);
    g_free(levels->visits);
    g_free(levels->unseen);
    g_free(levels->arriving);
    *levels = (cevo_levels){0};
}
