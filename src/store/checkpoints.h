/* Keeping each computed snapshot, so that --resume need not compute it again. While a run lasts, a
 * checkpoint is a file in the output's folder; a finished run holds them itself. */
#pragma once

#include "detect/imported.h"
#include "store/capsule.h"
#include "store/output.h"
#include "store/writer.h"

typedef struct {
    cevo_workshop *workshop;
    const cevo_output *output;
    const char *origin; /* from origin.h */

    /* By snapshot, and equal on all ranks. A key stands for all that the snapshot depends on. */
    uint64_t *keys;
    bool *found;
    cevo_range *stored; /* in the earlier run; empty where that does not have it */

    cevo_reader earlier; /* the output that this run replaces */
    cevo_error *ignored; /* what cannot be read is computed again */
    int64_t reused;      /* by the teams that this rank leads */
    bool saved;
} cevo_checkpoints;

/* Collective. Finds checkpoints only with --resume. Borrows its arguments. */
cevo_checkpoints cevo_checkpoints_open(cevo_workshop *workshop, const cevo_imported *imported,
                                       const cevo_output *output, const char *origin);

/* Collective on the team of batch->mine[i]. False if the snapshot has to be computed. */
bool cevo_checkpoint_restore(cevo_checkpoints *checkpoints, int i);

/* Local, once batch->mine[i] is computed. A failure costs only the checkpoint. */
void cevo_checkpoint_save(cevo_checkpoints *checkpoints, int i);

/* Collective, before the workshop connects. Adds the batch's checkpoints to the run. */
void cevo_checkpoints_record(const cevo_checkpoints *checkpoints, cevo_writer *writer);

void cevo_checkpoints_clear(cevo_checkpoints *checkpoints);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_checkpoints, cevo_checkpoints_clear)
