#include "kernels/blocks.h"

/* A node on the depth-first path. */
typedef struct {
    cevo_slot node;
    cevo_slot earliest; /* the earliest arrival that an edge from its subtree leads to */
    cevo_slot waiting;  /* the height of the waiting stack before it */
    int64_t arc;
} frame;

typedef struct {
    const cevo_graph *graph;
    cevo_blocks found;
    frame *path;
    cevo_slot *arrival; /* from 1; 0 before it */
    cevo_slot *waiting; /* visited, and in no block yet */
    cevo_slot arrived, waiting_count, placed;
} splitter;

static frame arrive(splitter *s, cevo_slot v)
{
    s->arrival[v] = ++s->arrived;
    s->found.joints[v].weight = 1;
    s->waiting[s->waiting_count] = v;
    return (frame){v, s->arrived, s->waiting_count++, s->graph->offsets[v]};
}

/* What still waits of child's subtree becomes a block beneath `top`. */
static void close_block(splitter *s, cevo_slot top, const frame *child)
{
    cevo_block block = {top, s->placed, s->waiting_count - child->waiting,
                        s->arrived - s->arrival[child->node] + 1};
    while (s->waiting_count > child->waiting)
        s->found.members[s->placed++] = s->waiting[--s->waiting_count];
    s->found.blocks[s->found.count++] = block;

    cevo_joint *joint = &s->found.joints[top];
    joint->separated += (int64_t)(joint->weight - 1) * block.beneath;
    joint->weight += block.beneath;
}

static void split_component(splitter *s, cevo_slot root)
{
    cevo_slot first = s->placed;
    frame *at = s->path;
    *at = arrive(s, root);
    for (;;) {
        if (at->arc < s->graph->offsets[at->node + 1]) {
            cevo_slot v = s->graph->neighbours[at->arc++];
            if (s->arrival[v])
                at->earliest = MIN(at->earliest, s->arrival[v]);
            else
                *++at = arrive(s, v);
            continue;
        }
        if (at == s->path) break;
        const frame *child = at--;
        at->earliest = MIN(at->earliest, child->earliest);
        if (child->earliest >= s->arrival[at->node]) close_block(s, at->node, child);
    }
    s->waiting_count = 0;

    cevo_slot reach = s->found.joints[root].weight;
    for (cevo_slot i = first; i <= s->placed; i++) {
        cevo_joint *joint = &s->found.joints[i < s->placed ? s->found.members[i] : root];
        joint->root = root;
        joint->reach = reach;
        joint->separated += (int64_t)(joint->weight - 1) * (reach - joint->weight);
    }
}

cevo_blocks cevo_blocks_find(const cevo_graph *graph)
{
    cevo_slot n = graph->n;
    g_autofree frame *path = CEVO_NEW(frame, n);
    g_autofree cevo_slot *arrival = CEVO_NEW(cevo_slot, n);
    g_autofree cevo_slot *waiting = CEVO_NEW(cevo_slot, n);
    cevo_blocks found = {0, CEVO_NEW(cevo_block, n), CEVO_NEW(cevo_slot, n),
                         CEVO_NEW(cevo_joint, n)};
    splitter s = {graph, found, path, arrival, waiting};
    for (cevo_slot v = 0; v < n; v++)
        if (!arrival[v]) split_component(&s, v);
    return s.found;
}

cevo_graph cevo_block_graph(const cevo_graph *graph, const cevo_blocks *blocks, cevo_block block,
                            cevo_slot *scratch)
{
    const cevo_slot *members = blocks->members + block.first;
    int64_t most = 0;
    for (cevo_slot i = 0; i < block.count; i++) {
        scratch[members[i]] = i + 1;
        most += cevo_degree(graph, members[i]);
    }
    scratch[block.top] = block.count + 1;

    g_autofree cevo_pair *pairs = CEVO_NEW(cevo_pair, most);
    size_t count = 0;
    for (cevo_slot i = 0; i < block.count; i++) {
        cevo_slot u = members[i];
        for (int64_t arc = graph->offsets[u]; arc < graph->offsets[u + 1]; arc++) {
            pairs[count] = (cevo_pair){i, scratch[graph->neighbours[arc]] - 1};
            count += pairs[count].v > i;
        }
        scratch[u] = 0;
    }
    scratch[block.top] = 0;
    return cevo_graph_from_pairs(block.count + 1, pairs, NULL, count);
}

void cevo_blocks_clear(cevo_blocks *blocks)
{
    g_free(blocks->blocks);
    g_free(blocks->members);
    g_free(blocks->joints);
    *blocks = (cevo_blocks){0};
}
