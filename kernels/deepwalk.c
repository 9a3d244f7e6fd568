#include "kernels/deepwalk.h"

#include "kernels/shards.h"
#include "kernels/softmax.h"
#include "kernels/walks.h"

typedef struct {
    cevo_walker *walker;
    cevo_softmax *softmax;
    double first_rate, fall; /* of the rate, with each walk */
} training;

/* The first pass reaches every node, and is sample enough to shape the Huffman tree. */
static int64_t *count_visits(cevo_walker *walker, cevo_share share)
{
    cevo_slot n = walker->graph->n;
    int64_t *counts = CEVO_NEW(int64_t, n);
    for (int64_t first = share.part; first < n; first += share.parts * CEVO_WALK_BATCH) {
        int64_t steps = (int64_t)cevo_walker_draw(walker, first, share.parts, n) * walker->length;
        for (int64_t i = 0; i < steps; i++) counts[walker->steps[i]]++;
    }
    cevo_share_sum(share, counts, n);
    return counts;
}

static void train_on_walks(void *context, const cevo_model *model, int64_t first, int64_t stride,
                           int64_t end)
{
    const training *job = context;
    cevo_walker *walker = job->walker;
    for (int64_t walk = first; walk < end;) {
        int count = cevo_walker_draw(walker, walk, stride, end);
        for (int w = 0; w < count; w++, walk += stride)
            cevo_softmax_train(job->softmax, model, walker->steps + (size_t)w * walker->length,
                               walker->states[w],
                               (float)(job->first_rate - job->fall * (double)walk));
    }
}

void cevo_deepwalk(const cevo_graph *graph, const cevo_node *nodes, cevo_walk_options options,
                   cevo_share share, float *vectors)
{
    cevo_slot n = graph->n;
    if (n == 0) return;
    g_auto(cevo_walker) walker = cevo_walker_new(graph, nodes, options.length);
    g_autofree int64_t *counts = count_visits(&walker, share);
    g_autoptr(cevo_softmax) softmax = cevo_softmax_new(counts, n, options.length, options.window);
    g_auto(cevo_model) model =
        cevo_model_new(nodes, n, cevo_softmax_outputs(n), options.dimensions);

    int64_t walks = (int64_t)n * options.walks;
    training job = {&walker, softmax, options.first_rate,
                    (options.first_rate - options.last_rate) / (double)walks};
    cevo_train_in_shards(&model, cevo_shard_count(n), walks, train_on_walks, &job, share);
    for (size_t v = 0; v < (size_t)n; v++)
        memcpy(vectors + v * options.dimensions, model.inputs + v * model.stride,
               options.dimensions * sizeof *vectors);
}
