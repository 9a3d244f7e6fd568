/* The step of skip-gram (Mikolov et al. 2013): logistic regression of one input vector against a
 * list of output vectors. Hierarchical softmax and negative sampling differ only in that list. */
#pragma once

#include "kernels/graph.h"

/* Rows are padded with zeros to a multiple of this many floats. */
enum { CEVO_ROW_UNIT = 64 };

/* Input vectors, then output vectors, in rows of `stride` floats. */
typedef struct {
    float *inputs, *outputs;
    size_t rows, stride;
    void *memory;
} cevo_model;

/* Starts as word2vec does: n small random inputs, keyed by `nodes`, and outputs of zero. */
cevo_model cevo_model_new(const cevo_node *nodes, cevo_slot n, size_t outputs, int dimensions);
void cevo_model_clear(cevo_model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_model, cevo_model_clear)

/* `rows` is the model's inputs or outputs. */
static inline void cevo_prefetch_row(const cevo_model *model, const float *rows, cevo_slot row)
{
    enum { FLOATS_A_LINE = 16 };
    for (int d = 0; d < CEVO_ROW_UNIT; d += FLOATS_A_LINE)
        __builtin_prefetch(rows + row * model->stride + d, 1);
}

/* Output rows[i] is asked trials[i] times, and should say yes in successes[i] of them. */
typedef struct {
    int32_t *rows;
    float *trials, *successes;
    float *gains; /* scratch */
    void *memory;
} cevo_targets;

/* Room for `most` targets, and CEVO_TARGET_SLACK more. A step reads whole registers, so whatever is
 * written past the last target must name rows that exist. */
enum { CEVO_TARGET_SLACK = 16 };
cevo_targets cevo_targets_new(size_t most);
void cevo_targets_clear(cevo_targets *targets);

/* One step of gradient ascent on the likelihood of `count` targets, for the input and the outputs
 * at once. */
typedef void cevo_skipgram_step(const cevo_model *model, cevo_slot input,
                                const cevo_targets *targets, int count, float rate);

/* The step for vectors of `lanes` floats, at most cevo_vector_lanes(). */
cevo_skipgram_step *cevo_skipgram_for(int lanes);
cevo_skipgram_step cevo_skipgram_4, cevo_skipgram_8, cevo_skipgram_16;
