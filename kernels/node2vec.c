#include "kernels/node2vec.h"

#include "kernels/negatives.h"
#include "kernels/random.h"
#include "kernels/shards.h"
#include "kernels/walks.h"

/* A step takes no more contexts than this over the rate, or their shared noise would overshoot. */
#define LONGEST_STEP 0.25F

/* By rejection, so that no table for each edge is needed. */
static cevo_slot step_from(const cevo_graph *graph, cevo_walk_bias bias, cevo_slot previous,
                           cevo_slot v, uint64_t *state)
{
    if (cevo_degree(graph, v) == 1) return previous;
    double back = 1 / bias.p, away = 1 / bias.q, highest = MAX(MAX(back, away), 1);
    for (;;) {
        cevo_slot next =
            graph->neighbours[graph->offsets[v] + cevo_below(state, cevo_degree(graph, v))];
        double height = highest * cevo_uniform(state);
        if (next == previous) {
            if (height < back) return next;
        } else if (height < MIN(away, 1) ||
                   height < (cevo_graph_find_arc(graph, next, previous) < 0 ? away : 1)) {
            return next;
        }
    }
}

void cevo_walk_on(const cevo_graph *graph, cevo_walk_bias bias, cevo_slot *walk, int length,
                  uint64_t *state)
{
    for (int i = 2; i < length; i++)
        walk[i] = step_from(graph, bias, walk[i - 2], walk[i - 1], state);
}

typedef struct {
    cevo_walk_options options;
    cevo_walk_bias bias;
    cevo_walker *openings; /* the first two nodes of each walk */
    const cevo_contrast *contrast;
    cevo_slot *walk;
    double fall; /* of the rate, with each walk */
} training;

/* As in word2vec, each centre's window is shrunk at random. */
static void train_on_walk(const training *job, const cevo_model *model, uint64_t *state, float rate)
{
    int enough = (int)CLAMP(LONGEST_STEP / rate, 1, 1e6F);
    for (int i = 0, last = job->options.length - 1; i <= last; i++) {
        int reach = 1 + (int)cevo_below(state, job->options.window), end = MIN(i + reach, last);
        for (int j = MAX(i - reach, 0); j <= end;) {
            int count = 0;
            for (; j <= end && count < enough; j++)
                if (j != i) job->contrast->targets.rows[count++] = job->walk[j];
            if (count) cevo_contrast_train(job->contrast, model, job->walk[i], count, state, rate);
        }
    }
}

static void train_on_walks(void *context, const cevo_model *model, int64_t first, int64_t stride,
                           int64_t end)
{
    const training *job = context;
    cevo_walker *openings = job->openings;
    for (int64_t number = first; number < end;) {
        int count = cevo_walker_draw(openings, number, stride, end);
        for (int w = 0; w < count; w++, number += stride) {
            uint64_t *state = &openings->states[w];
            memcpy(job->walk, openings->steps + 2 * w, 2 * sizeof *job->walk);
            cevo_walk_on(openings->graph, job->bias, job->walk, job->options.length, state);
            train_on_walk(job, model, state,
                          (float)(job->options.first_rate - job->fall * (double)number));
        }
    }
}

void cevo_node2vec(const cevo_graph *graph, const cevo_node *nodes, cevo_walk_options options,
                   cevo_walk_bias bias, cevo_share share, float *vectors)
{
    if (graph->n == 0) return;
    g_auto(cevo_walker) openings = cevo_walker_new(graph, nodes, 2);
    g_auto(cevo_contrast) contrast = cevo_contrast_new(graph, 2 * options.window);
    g_auto(cevo_model) model = cevo_model_new(nodes, graph->n, graph->n, options.dimensions);
    g_autofree cevo_slot *walk = CEVO_NEW(cevo_slot, options.length);
    int64_t walks = (int64_t)graph->n * options.walks;
    training job = {options,   bias, &openings,
                    &contrast, walk, (options.first_rate - options.last_rate) / (double)walks};
    cevo_train_in_shards(&model, cevo_shard_count(graph->n), walks, train_on_walks, &job, share);
    for (cevo_slot v = 0; v < graph->n; v++, vectors += options.dimensions)
        memcpy(vectors, model.inputs + v * model.stride, options.dimensions * sizeof *vectors);
}
