/* The user's own communities, in place of a detector. */
#pragma once

#include "windows/batch.h"

typedef struct {
    GArray *members; /* of the snapshots whose index is this rank's modulo the ranks, in order */
    guint dealt;
    int64_t absent, small; /* members and communities dropped by the teams that this rank leads */
} cevo_imported;

/* Collective. Reads settings->communities. Clear the result whether or not it fails. */
int cevo_imported_read(cevo_team world, const cevo_settings *settings, const cevo_stream *stream,
                       int32_t snapshots, cevo_imported *imported, cevo_error *err);

/* Collective, for each batch in turn. Gives its snapshots their tidy communities, without the
 * members that have no edge in the window. After the last batch, logs what was dropped. */
void cevo_imported_apply(cevo_imported *imported, cevo_batch *batch, int min_size);

void cevo_imported_clear(cevo_imported *imported);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_imported, cevo_imported_clear)
