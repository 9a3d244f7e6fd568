/* Snapshots are worked on a few at a time, so that memory does not grow with their number. */
#pragma once

#include "mpi/deal.h"
#include "windows/snapshot.h"

/* Consecutive snapshots, dealt to teams. Start from a batch with only the first three fields. */
typedef struct {
    cevo_team world;
    const cevo_stream *stream;
    const cevo_windows *windows;

    int32_t first, end;
    double past_cost, whole_cost;
    cevo_crew *crews; /* who holds or held each snapshot before `end` */
    int count;        /* the snapshots of this rank's team: at least one */
    cevo_snapshot *mine;

    int lookback;       /* the windows of contacts that each snapshot needs, if more than its own */
    const bool *reused; /* by snapshot, or NULL: those that will cost little */
    GArray *contacts, *weights;
} cevo_batch;

/* Collective. Moves on to the next snapshots and builds their graphs; false after the last. */
bool cevo_batch_next(cevo_batch *batch);

/* Local. About how many rows a snapshot looks back on, its own included. */
double cevo_batch_history(const cevo_batch *batch, int32_t index);

/* Local. The share of the whole run's cost that is behind us, once this rank has finished `done` of
 * its snapshots. */
double cevo_batch_progress(const cevo_batch *batch, int done);

/* Collective. `kept` maps a snapshot's index to GBytes that its whole team put there. Copies them
 * so that each team also has those of the `depth` snapshots before each of its own, and drops
 * those too old to be asked for. */
void cevo_batch_relay(const cevo_batch *batch, GHashTable *kept, int depth);

void cevo_batch_clear(cevo_batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_batch, cevo_batch_clear)
