/* From node vectors to community features, for any family that embeds the snapshot. A row is the
 * mean of the members' vectors, and their mean distance from it. Separately trained snapshots have
 * unrelated axes, so each is first rotated onto the one before. */
#pragma once

#include "features/workshop.h"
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

/* A family's name_columns. */
void cevo_embedding_columns(const cevo_settings *settings, cevo_columns *columns);

/* For its compute: fills the rows from vectors[n][dimensions], and takes them over. */
void cevo_embedding_pool(const cevo_task *task, float *vectors);

/* Its connect. */
void cevo_embedding_align(const cevo_workshop *workshop, cevo_bench *bench);
