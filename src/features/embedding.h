/* From node vectors to community features, for any family that embeds the snapshot. A row is the
 * mean of the members' vectors, and their mean distance from it. Separately trained snapshots have
 * unrelated axes, so each is first rotated onto the one before. */
#pragma once

#include "features/workshop.h"

/* A family's name_columns. */
void cevo_embedding_columns(const cevo_settings *settings, cevo_columns *columns);

/* For its compute: fills the rows from vectors[n][dimensions], and takes them over. */
void cevo_embedding_pool(const cevo_task *task, float *vectors);

/* Its connect. */
void cevo_embedding_align(const cevo_workshop *workshop, cevo_bench *bench);
