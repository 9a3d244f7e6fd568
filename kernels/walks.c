#include "kernels/walks.h"

#include "kernels/random.h"

cevo_walker cevo_walker_new(const cevo_graph *graph, const cevo_node *nodes, int length)
{
    return (cevo_walker){graph,
                         nodes,
                         length,
                         .pass = -1,
                         .starts = CEVO_NEW(cevo_slot, graph->n),
                         .steps = CEVO_NEW(cevo_slot, (size_t)CEVO_WALK_BATCH * length)};
}

void cevo_walker_clear(cevo_walker *walker)
{
    g_free(walker->starts);
    g_free(walker->steps);
    *walker = (cevo_walker){0};
}

static void shuffle_starts(cevo_walker *walker, int64_t pass)
{
    walker->pass = pass;
    for (cevo_slot v = 0; v < walker->graph->n; v++) {
        uint64_t place = cevo_scale(cevo_key(walker->nodes[v], pass), v + 1);
        walker->starts[v] = walker->starts[place];
        walker->starts[place] = v;
    }
}

int cevo_walker_draw(cevo_walker *walker, int64_t first, int64_t stride, int64_t end)
{
    const cevo_graph graph = *walker->graph;
    size_t length = walker->length;
    int count = 0;
    for (int64_t walk = first; walk < end && count < CEVO_WALK_BATCH; walk += stride, count++) {
        if (walk / graph.n != walker->pass) shuffle_starts(walker, walk / graph.n);
        cevo_slot start = walker->starts[walk % graph.n];
        walker->steps[count * length] = start;
        walker->states[count] = cevo_key(walker->nodes[start], walker->pass);
    }
    /* The walks advance together, so that their cache misses overlap. */
    for (size_t i = 1; i < length; i++) {
        for (int w = 0; w < count; w++) {
            cevo_slot *next = walker->steps + w * length + i, v = next[-1];
            uint64_t choice = cevo_below(&walker->states[w], cevo_degree(&graph, v));
            *next = graph.neighbours[graph.offsets[v] + choice];
        }
    }
    return count;
}
