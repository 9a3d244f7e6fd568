/* What became of every community: the labels. Local. */
#pragma once

#include "store/reader.h"
#include "store/tables.h"

/* A target is what one model predicts: a cevo_event or, past a horizon of 1, being alive. */
enum { CEVO_ALIVE = CEVO_EVENTS, CEVO_MOST_TARGETS };

const char *cevo_target_name(int target);

/* A row is a community, as in the events and features tables. */
typedef struct {
    int64_t count;
    cevo_event_row *rows;
    int64_t *parents;  /* as rows; -1 for none */
    int16_t *outcomes; /* a bit for each target; -1 where unknown */

    int32_t snapshots;
    int64_t *starts; /* each snapshot's first row, and then the count */
    int delay;       /* a label is known this many snapshots later */
    int targets;
} cevo_history;

/* Clear it whether or not the reader fails. */
cevo_history cevo_history_load(const cevo_reader *reader, const cevo_settings *settings);

/* The leading snapshots whose labels are all known. */
static inline int32_t cevo_labelled_snapshots(const cevo_history *history)
{
    return MAX(history->snapshots - history->delay, 0);
}

static inline bool cevo_outcome(const cevo_history *history, int64_t row, int target)
{
    return history->outcomes[row] >> target & 1;
}

/* How many of `rows`, an array of int64_t, have the target. */
int64_t cevo_count_cases(const cevo_history *history, const GArray *rows, int target);

void cevo_history_clear(cevo_history *history);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_history, cevo_history_clear)
