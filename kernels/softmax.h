/* Hierarchical softmax on walks: each node learns to predict the Huffman paths of those near it. */
#pragma once

#include "kernels/skipgram.h"

typedef struct cevo_softmax cevo_softmax;

/* The output rows that a model of n nodes needs. */
size_t cevo_softmax_outputs(cevo_slot n);

/* For walks of `length` over n >= 2 nodes, which are visited in proportion to `counts`. */
cevo_softmax *cevo_softmax_new(const int64_t *counts, cevo_slot n, int length, int window);
void cevo_softmax_free(cevo_softmax *softmax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cevo_softmax, cevo_softmax_free)

/* Trains on every pair of a centre and a context in the walk. As in word2vec, each centre's window
 * is shrunk at random, here from the stream `state`. The centre is the input, as in the paper. */
void cevo_softmax_train(cevo_softmax *softmax, const cevo_model *model, const cevo_slot *walk,
                        uint64_t state, float rate);
