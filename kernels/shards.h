/* Stochastic gradient descent that several processes can share, with the same bits at any number.
 * In each round every shard trains the same model on its own examples, and their changes merge. */
#pragma once

#include "kernels/share.h"
#include "kernels/skipgram.h"

/* Trains the model on the examples first, first + stride, ... below `end`. */
typedef void cevo_trainer(void *context, const cevo_model *model, int64_t first, int64_t stride,
                          int64_t end);

/* 1 below 20,000 nodes, then twice as many for four times the nodes, up to 64. */
int cevo_shard_count(cevo_slot n);

/* Trains on examples 0 .. examples - 1, and leaves the same model in every part. */
void cevo_train_in_shards(const cevo_model *model, int shards, int64_t examples,
                          cevo_trainer *train, void *context, cevo_share share);
