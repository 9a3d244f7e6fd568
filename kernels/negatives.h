/* Skip-gram with negative sampling (Mikolov et al. 2013), for node2vec and LINE. */
#pragma once

#include "kernels/skipgram.h"

/* The noise nodes for each true context. */
enum { CEVO_NEGATIVES = 5 };

typedef struct {
    cevo_slot *noise; /* each node, about in proportion to its degree^(3/4) */
    size_t noise_count;
    cevo_skipgram_step *step;
    cevo_targets targets; /* the caller lists a step's contexts in `rows` */
} cevo_contrast;

/* For steps of at most `contexts`, on a graph with an edge. */
cevo_contrast cevo_contrast_new(const cevo_graph *graph, int contexts);
void cevo_contrast_clear(cevo_contrast *contrast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_contrast, cevo_contrast_clear)

/* Draws the input towards the outputs of the listed contexts, and away from those of noise nodes
 * from the stream `state`. The contexts share one draw of noise, which counts once for each. */
void cevo_contrast_train(const cevo_contrast *contrast, const cevo_model *model, cevo_slot input,
                         int contexts, uint64_t *state, float rate);

/* Starts to fetch the noise that a step will draw from `state`. */
void cevo_contrast_prefetch(const cevo_contrast *contrast, const cevo_model *model, uint64_t state);
