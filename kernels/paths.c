/* Betweenness and closeness, block by block. Within a block each node stands for all the nodes
 * that enter the block through it, and their number is its weight. */
#include "kernels/blocks.h"
#include "kernels/brandes.h"
#include "kernels/centrality_parts.h"
#include "kernels/random.h"

#include <math.h>

/* A smaller core takes less time to search than its sums take to exchange. */
enum { LEAST_SHARED_CORE = 256 };
static const double sampling_risk = 0.05;

typedef struct {
    const cevo_graph *graph;
    cevo_sampling sampling;
    cevo_share share;
    cevo_blocks blocks;
    cevo_node_features *features;
    /* A root's sum of distances; for other nodes, at first, what theirs exceeds their top's by. */
    double *farness;
    cevo_slot *scratch;
    double error_bound;
} survey;

/* How often each node of the core comes up when `sources` are drawn in proportion to weight. */
static cevo_slot *draw_sources(const cevo_core *core, cevo_slot reach, cevo_sampling sampling)
{
    g_autofree cevo_slot *owner = CEVO_NEW(cevo_slot, reach);
    for (cevo_slot v = 0, at = 0; v < core->graph.n; v++)
        for (cevo_slot i = 0; i < core->weight[v]; i++) owner[at++] = v;
    cevo_slot *draws = CEVO_NEW(cevo_slot, core->graph.n);
    for (cevo_slot i = 0; i < sampling.sources; i++)
        draws[owner[cevo_below(&sampling.key, reach)]]++;
    return draws;
}

/* The sums from all sources, or an estimate of them. `reach` is the core's total weight. */
static cevo_path_sums *search_core(survey *s, const cevo_core *core, cevo_slot reach)
{
    cevo_slot n = core->graph.n, sources = s->sampling.sources;
    if (n == 1) return CEVO_NEW(cevo_path_sums, 1);
    cevo_share share = n < LEAST_SHARED_CORE ? CEVO_ALONE : s->share;
    if (n <= s->sampling.exact_limit || n <= sources)
        return cevo_brandes(core, core->weight, share);

    g_autofree cevo_slot *draws = draw_sources(core, reach, s->sampling);
    cevo_path_sums *sums = cevo_brandes(core, draws, share);
    for (cevo_slot v = 0; v < n; v++) {
        sums[v].distance *= (double)reach / sources;
        sums[v].dependency *= (double)reach / sources;
    }
    /* Hoeffding's inequality, over both tails of fewer than 2 n estimates in all blocks. A draw's
     * dependency is below reach - 1. A node in several sampled blocks has the error of each. */
    double all = s->graph->n;
    s->error_bound += sqrt(log(4 * all / sampling_risk) / (2.0 * sources)) * (reach / all) *
                      ((reach - 1) / (all - 1));
    return sums;
}

/* Adds the paths between twins, which the core does not see. Twins are adjacent, or else each of
 * their neighbours carries an equal share of the paths between them. */
static void add_twin_paths(const cevo_graph *block, const cevo_core *core, const cevo_slot *weight,
                           cevo_path_sums *sums)
{
    for (cevo_slot u = 0; u < block->n; u++) {
        cevo_slot node = core->folded[u];
        if (core->copies[node] == 1) continue;
        bool adjacent = false;
        for (int64_t arc = block->offsets[u]; arc < block->offsets[u + 1]; arc++)
            adjacent |= core->folded[block->neighbours[arc]] == node;
        double others = core->weight[node] - weight[u];
        sums[u].distance += adjacent ? others : 2 * others;
        if (adjacent) continue;
        for (int64_t arc = block->offsets[u]; arc < block->offsets[u + 1]; arc++)
            sums[block->neighbours[arc]].dependency += weight[u] * others / cevo_degree(block, u);
    }
}

/* Takes the sums of a block's members and, last, of its top. A node's sum of distances is the sum,
 * over all blocks, of that block's sum at the node where it enters the block. */
static void record(survey *s, cevo_block block, const cevo_path_sums *sums)
{
    const cevo_path_sums *top = &sums[block.count];
    s->features[block.top][CEVO_BETWEENNESS] += top->dependency / 2;
    s->farness[s->blocks.joints[block.top].root] += top->distance;
    for (cevo_slot i = 0; i < block.count; i++) {
        cevo_slot v = s->blocks.members[block.first + i];
        s->features[v][CEVO_BETWEENNESS] += sums[i].dependency / 2;
        s->farness[v] = sums[i].distance - top->distance;
    }
}

static void survey_block(survey *s, cevo_block block)
{
    cevo_slot reach = s->blocks.joints[block.top].reach;
    if (block.count == 1) {
        record(s, block, (cevo_path_sums[]){{reach - block.beneath, 0}, {block.beneath, 0}});
        return;
    }
    g_auto(cevo_graph) graph = cevo_block_graph(s->graph, &s->blocks, block, s->scratch);
    g_autofree cevo_slot *weight = CEVO_NEW(cevo_slot, graph.n);
    for (cevo_slot i = 0; i < block.count; i++)
        weight[i] = s->blocks.joints[s->blocks.members[block.first + i]].weight;
    weight[block.count] = reach - block.beneath;

    g_auto(cevo_core) core = cevo_core_fold(&graph, weight);
    g_autofree cevo_path_sums *folded = search_core(s, &core, reach);
    g_autofree cevo_path_sums *sums = CEVO_NEW(cevo_path_sums, graph.n);
    for (cevo_slot v = 0; v < graph.n; v++) sums[v] = folded[core.folded[v]];
    add_twin_paths(&graph, &core, weight, sums);
    record(s, block, sums);
}

double cevo_path_centralities(const cevo_graph *graph, cevo_sampling sampling, cevo_share share,
                              cevo_node_features *features)
{
    g_auto(cevo_blocks) blocks = cevo_blocks_find(graph);
    g_autofree double *farness = CEVO_NEW(double, graph->n);
    g_autofree cevo_slot *scratch = CEVO_NEW(cevo_slot, graph->n);
    survey s = {graph, sampling, share, blocks, features, farness, scratch};
    for (int32_t b = 0; b < blocks.count; b++) survey_block(&s, blocks.blocks[b]);
    for (int32_t b = blocks.count; b-- > 0;) {
        cevo_block block = blocks.blocks[b];
        for (cevo_slot i = 0; i < block.count; i++)
            farness[blocks.members[block.first + i]] += farness[block.top];
    }
    for (cevo_slot v = 0; v < graph->n; v++) {
        double others = blocks.joints[v].reach - 1;
        if (others == 0) continue;
        features[v][CEVO_BETWEENNESS] += blocks.joints[v].separated;
        /* Only an estimate can fall below one step for each other node. */
        features[v][CEVO_CLOSENESS] = others / MAX(farness[v], others) * (others / (graph->n - 1));
    }
    return s.error_bound;
}
