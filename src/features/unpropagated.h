/* For the baselines' embeddings, which are pooled as they are trained. */
#pragma once

#include "features/embedding.h"
#include "kernels/deepwalk.h"

static inline cevo_walk_options cevo_walk_options_of(const cevo_settings *settings)
{
    return (cevo_walk_options){settings->dimensions,  settings->walks,      settings->walk_length,
                               settings->walk_window, settings->first_rate, settings->last_rate};
}

/* Room for the vectors that cevo_embedding_pool takes over. */
static inline float *cevo_node_vectors(const cevo_task *task)
{
    return CEVO_NEW(float, (size_t)task->snapshot->graph.n * task->settings->dimensions);
}
