#include "kernels/line.h"

#include "kernels/negatives.h"
#include "kernels/random.h"
#include "kernels/shards.h"

#include <math.h>

typedef struct {
    const cevo_graph *graph;
    const cevo_node *nodes;
    const cevo_slot *sources; /* beside graph->neighbours */
    const cevo_contrast *contrast;
    int64_t samples;
    double first_rate, last_rate;
    bool first_order; /* a node's output is then its input */
} training;

/* Leaves `state` ready for the sample's noise. */
static uint64_t draw_arc(const training *job, int64_t sample, uint64_t *state)
{
    *state = cevo_key(job->nodes[0] + job->first_order, sample);
    return cevo_below(state, job->graph->offsets[job->graph->n]);
}

/* Each sample's rows lie anywhere in the model, so those of a later one are asked for early. */
static void foresee(const training *job, const cevo_model *model, int64_t sample)
{
    uint64_t state, arc = draw_arc(job, sample, &state);
    cevo_prefetch_row(model, model->inputs, job->sources[arc]);
    cevo_prefetch_row(model, model->outputs, job->graph->neighbours[arc]);
    cevo_contrast_prefetch(job->contrast, model, state);
}

static void train_on_edges(void *context, const cevo_model *model, int64_t first, int64_t stride,
                           int64_t end)
{
    const training *job = context;
    const cevo_graph *graph = job->graph;
    cevo_model view = *model;
    if (job->first_order) view.outputs = view.inputs;
    double fall = (job->first_rate - job->last_rate) / (double)job->samples;
    for (int64_t sample = first; sample < end; sample += stride) {
        foresee(job, &view, sample + 3 * stride);
        uint64_t state, arc = draw_arc(job, sample, &state);
        job->contrast->targets.rows[0] = graph->neighbours[arc];
        cevo_contrast_train(job->contrast, &view, job->sources[arc], 1, &state,
                            (float)(job->first_rate - fall * (double)sample));
    }
}

/* Fills `width` values of each row of `vectors`. */
static void embed(training *job, int width, cevo_share share, float *vectors, int row_length)
{
    cevo_slot n = job->graph->n;
    g_auto(cevo_model) model = cevo_model_new(job->nodes, n, job->first_order ? 0 : n, width);
    cevo_train_in_shards(&model, cevo_shard_count(n), job->samples, train_on_edges, job, share);
    for (cevo_slot v = 0; v < n; v++, vectors += row_length) {
        const float *learnt = model.inputs + v * model.stride;
        double squares = DBL_MIN;
        for (int d = 0; d < width; d++) squares += (double)learnt[d] * learnt[d];
        for (int d = 0; d < width; d++) vectors[d] = (float)(learnt[d] / sqrt(squares));
    }
}

void cevo_embed_by_line(const cevo_graph *graph, const cevo_node *nodes, cevo_walk_options options,
                        cevo_share share, float *vectors)
{
    if (graph->n == 0) return;
    g_autofree cevo_slot *sources = CEVO_NEW(cevo_slot, graph->offsets[graph->n]);
    for (cevo_slot v = 0; v < graph->n; v++)
        for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++) sources[arc] = v;
    g_auto(cevo_contrast) contrast = cevo_contrast_new(graph, 1);
    int64_t samples = (int64_t)graph->n * options.walks * options.length;
    training job = {graph,
                    nodes,
                    sources,
                    &contrast,
                    samples,
                    options.first_rate,
                    options.last_rate,
                    .first_order = true};
    int half = options.dimensions / 2;
    embed(&job, half, share, vectors, options.dimensions);
    job.first_order = false;
    embed(&job, options.dimensions - half, share, vectors + half, options.dimensions);
}
