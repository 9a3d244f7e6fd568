#include "train/history.h"

const char *cevo_target_name(int target)
{
    return target == CEVO_ALIVE ? "alive" : cevo_event_name(target);
}

/* False if the table contradicts itself. */
static bool index_rows(cevo_history *history)
{
    int64_t row = 0;
    for (int32_t snapshot = 0; snapshot < history->snapshots; snapshot++) {
        for (; row < history->count && history->rows[row].snapshot == snapshot; row++) {
            const cevo_event_row *at = &history->rows[row];
            history->parents[row] = -1;
            if (at->community != row - history->starts[snapshot]) return false;
            if (at->parent < 0) continue;
            if (at->parent_snapshot < 0 || at->parent_snapshot >= snapshot) return false;
            history->parents[row] = history->starts[at->parent_snapshot] + at->parent;
            if (history->parents[row] >= history->starts[at->parent_snapshot + 1]) return false;
        }
        history->starts[snapshot + 1] = row;
    }
    return row == history->count && history->snapshots > 0;
}

/* The events of the track's community `horizon - 1` snapshots on, and whether the track gets any
 * further. A track that has ended by then has no event. `heirs` is 0 where a track ends. */
static int16_t outcome_of(const cevo_history *history, const int64_t *heirs, int64_t row,
                          int horizon)
{
    const cevo_event_row *rows = history->rows;
    int32_t then = rows[row].snapshot + horizon - 1;
    while (rows[row].snapshot < then && heirs[row]) row = heirs[row];
    if (rows[row].snapshot != then) return (int16_t)((rows[row].snapshot > then) << CEVO_ALIVE);
    if (rows[row].happened[0] < 0) return -1;
    int outcome = (heirs[row] != 0) << CEVO_ALIVE;
    for (int event = 0; event < CEVO_EVENTS; event++)
        outcome |= (rows[row].happened[event] > 0) << event;
    return (int16_t)outcome;
}

cevo_history cevo_history_load(const cevo_reader *reader, const cevo_settings *settings)
{
    cevo_range all = cevo_all_rows(reader, "events");
    int32_t snapshots = (int32_t)cevo_all_rows(reader, "snapshots").end;
    cevo_history history = {
        .count = all.end,
        .rows = cevo_read_table(reader, &cevo_event_schema, all),
        .parents = CEVO_NEW(int64_t, all.end),
        .outcomes = CEVO_NEW(int16_t, all.end),
        .snapshots = snapshots,
        .starts = CEVO_NEW(int64_t, snapshots + 1),
        .delay = settings->horizon + settings->gap,
        .targets = settings->horizon > 1 ? CEVO_MOST_TARGETS : CEVO_EVENTS,
    };
    if (!index_rows(&history)) cevo_reader_damaged(reader, "events");
    if (reader->err->code) return history;

    g_autofree int64_t *heirs = CEVO_NEW(int64_t, history.count);
    for (int64_t row = 0; row < history.count; row++) {
        int64_t parent = history.parents[row];
        if (parent >= 0 && history.rows[parent].track == history.rows[row].track)
            heirs[parent] = row;
    }
    /* Some later labels are known early, but using only those would favour quick outcomes. */
    int64_t labelled = history.starts[cevo_labelled_snapshots(&history)];
    for (int64_t row = 0; row < history.count; row++)
        history.outcomes[row] =
            (int16_t)(row < labelled ? outcome_of(&history, heirs, row, settings->horizon) : -1);
    return history;
}

int64_t cevo_count_cases(const cevo_history *history, const GArray *rows, int target)
{
    int64_t cases = 0;
    for (guint i = 0; i < rows->len; i++)
        cases += cevo_outcome(history, CEVO_ITEMS(int64_t, rows)[i], target);
    return cases;
}

void cevo_history_clear(cevo_history *history)
{
    g_free(history->rows);
    g_free(history->parents);
    g_free(history->outcomes);
    g_free(history->starts);
    *history = (cevo_history){0};
}
