#include "kernels/negatives.h"

#include "kernels/dispatch.h"
#include "kernels/random.h"

#include <math.h>

/* The entries in the table of noise for a node of degree 1. */
enum { GRAIN = 4 };

static size_t noise_share(const cevo_graph *graph, cevo_slot v)
{
    return lround(GRAIN * pow(cevo_degree(graph, v), 0.75));
}

cevo_contrast cevo_contrast_new(const cevo_graph *graph, int contexts)
{
    size_t count = 0;
    for (cevo_slot v = 0; v < graph->n; v++) count += noise_share(graph, v);
    cevo_slot *noise = CEVO_NEW(cevo_slot, count), *next = noise;
    for (cevo_slot v = 0; v < graph->n; v++)
        for (size_t i = noise_share(graph, v); i > 0; i--) *next++ = v;
    return (cevo_contrast){noise, count, cevo_skipgram_for(cevo_vector_lanes()),
                           cevo_targets_new((size_t)contexts + CEVO_NEGATIVES)};
}

void cevo_contrast_clear(cevo_contrast *contrast)
{
    g_clear_pointer(&contrast->noise, g_free);
    cevo_targets_clear(&contrast->targets);
}

static cevo_slot draw_noise(const cevo_contrast *contrast, uint64_t *state)
{
    return contrast->noise[cevo_below(state, contrast->noise_count)];
}

void cevo_contrast_prefetch(const cevo_contrast *contrast, const cevo_model *model, uint64_t state)
{
    for (int i = 0; i < CEVO_NEGATIVES; i++)
        cevo_prefetch_row(model, model->outputs, draw_noise(contrast, &state));
}

void cevo_contrast_train(const cevo_contrast *contrast, const cevo_model *model, cevo_slot input,
                         int contexts, uint64_t *state, float rate)
{
    const cevo_targets *targets = &contrast->targets;
    int count = 0;
    for (; count < contexts; count++) targets->trials[count] = targets->successes[count] = 1;
    for (int i = 0; i < CEVO_NEGATIVES; i++) {
        targets->rows[count] = draw_noise(contrast, state);
        targets->trials[count] = (float)contexts;
        targets->successes[count] = 0;
        count += targets->rows[count] != input; /* in first-order LINE it is its own output */
    }
    contrast->step(model, input, targets, count, rate);
}
