#include "windows/batch.h"

#include "mpi/mail.h"
#include "mpi/stages.h"

/* What one rank takes on in a batch, unless a single snapshot is larger. */
enum { ROWS_A_RANK = 1 << 17, SNAPSHOTS_A_RANK = 16 };
enum { LEAST_LOOKBACK = 3, ROWS_REMEMBERED = 1 << 18 };
/* What even an empty snapshot costs, in rows. */
enum { FIXED_COST = 50 };
/* What is left of the cost of a snapshot that has a checkpoint. */
#define REUSED_SHARE 0.05

static double cost(const cevo_batch *batch, int32_t snapshot)
{
    double rows = (double)batch->windows->at[snapshot].rows + FIXED_COST;
    return batch->reused && batch->reused[snapshot] ? REUSED_SHARE * rows : rows;
}

static double cost_between(const cevo_batch *batch, int32_t first, int32_t end)
{
    double sum = 0;
    for (int32_t snapshot = first; snapshot < end; snapshot++) sum += cost(batch, snapshot);
    return sum;
}

static int32_t batch_length(const cevo_batch *batch)
{
    int64_t ranks = batch->world.size, rows = 0;
    int32_t left = batch->windows->count - batch->first, length = 0;
    while (length < left && length < SNAPSHOTS_A_RANK * ranks &&
           (length < ranks || rows < ROWS_A_RANK * ranks))
        rows += batch->windows->at[batch->first + length++].rows;
    /* A short batch of like snapshots is only fair if every rank gets as many. */
    return length > ranks && length < 4 * ranks ? length - length % ranks : length;
}

static cevo_team form_teams(cevo_batch *batch)
{
    int32_t length = batch->end - batch->first;
    g_autofree double *costs = CEVO_NEW(double, length);
    for (int32_t i = 0; i < length; i++) costs[i] = cost(batch, batch->first + i);
    cevo_crew *crews = batch->crews + batch->first;
    cevo_deal_to_crews(costs, length, batch->world.size, crews);

    batch->mine = CEVO_NEW(cevo_snapshot, length);
    for (int32_t index = batch->first; index < batch->end; index++)
        if (cevo_crew_has(batch->crews[index], batch->world.rank))
            batch->mine[batch->count++] = (cevo_snapshot){index, batch->windows->at[index]};
    MPI_Comm comm;
    const char *interrupted = cevo_team_meet(batch->world);
    MPI_Comm_split(batch->world.comm, batch->crews[batch->mine[0].index].first, batch->world.rank,
                   &comm);
    cevo_stage(interrupted);
    return cevo_team_of(comm);
}

static cevo_window next_window(const cevo_batch *batch, int32_t index)
{
    const cevo_windows *windows = batch->windows;
    if (index + 1 == windows->count) return (cevo_window){windows->next_start, windows->next_end};
    return (cevo_window){windows->at[index + 1].start, windows->at[index + 1].end};
}

/* Where a snapshot's history begins: at an earlier window's start, and never earlier than the last
 * snapshot's. A long history helps a small network, and a large one could not afford it. */
static double since(const cevo_batch *batch, int32_t index)
{
    const cevo_window *at = batch->windows->at;
    double step = next_window(batch, 0).start - at[0].start, rows = 0;
    double advance = MIN(step / (at[0].end - at[0].start), 1); /* in windows a snapshot */
    int32_t first = index;
    for (; first > 0; first--) {
        double windows = 1 + (index - first + 1) * advance - 0.01;
        rows += (double)at[first].rows * advance;
        if (windows > batch->lookback || (windows > LEAST_LOOKBACK && rows > ROWS_REMEMBERED))
            break;
    }
    return at[first].start;
}

double cevo_batch_history(const cevo_batch *batch, int32_t index)
{
    const cevo_window *at = batch->windows->at;
    double rows = 0, oldest = since(batch, index), reached = at[index].end;
    for (int32_t k = index; k >= 0 && at[k].start >= oldest; reached = at[k--].start)
        rows += (double)at[k].rows * MIN((reached - at[k].start) / (at[k].end - at[k].start), 1);
    return rows;
}

/* `items` holds something for each contact. Overlapping windows ask for the same contacts, which
 * are sent once. A stretch of time lies on few ranks, so they send each member of a team only a
 * part, and the members swap theirs. */
static GArray *fetch(const cevo_batch *batch, cevo_team team, const void *items, size_t item_size)
{
    cevo_mail mail = cevo_mail_open(batch->world, item_size);
    g_autofree int64_t *sent = CEVO_NEW(int64_t, batch->world.size);
    for (int32_t index = batch->first; index < batch->end; index++) {
        cevo_window window = batch->windows->at[index];
        cevo_range rows = cevo_stream_between(batch->stream, since(batch, index), window.end);
        cevo_crew crew = batch->crews[index];
        int64_t first = MAX(rows.first, sent[crew.first]);
        for (cevo_team member = {.size = crew.size}; member.rank < crew.size; member.rank++) {
            cevo_range part = cevo_team_slice(member, rows.end - first);
            cevo_mail_add(&mail, crew.first + member.rank,
                          (const char *)items + (first + part.first) * item_size,
                          part.end - part.first);
        }
        sent[crew.first] = rows.end;
    }
    g_autoptr(GArray) received = cevo_mail_deliver(&mail, NULL);
    return team.size == 1 ? g_steal_pointer(&received) : cevo_team_gather(team, received);
}

static void build(const cevo_batch *batch, cevo_snapshot *snapshot)
{
    snapshot->since = since(batch, snapshot->index);
    snapshot->next = next_window(batch, snapshot->index);
    snapshot->contacts = batch->contacts;
    snapshot->contact_weights = batch->weights;
    g_autofree cevo_contact *inside = NULL;
    g_autofree double *weights = NULL;
    size_t count = cevo_snapshot_contacts(snapshot, snapshot->window.start, &inside, &weights);
    cevo_snapshot_build(snapshot, inside, count);
    if (weights || batch->stream->weighs_by_count)
        cevo_snapshot_weigh(snapshot, inside, weights, count);
}

static void release_snapshots(cevo_batch *batch)
{
    if (batch->count) MPI_Comm_free(&batch->mine[0].team.comm);
    for (int i = 0; i < batch->count; i++) cevo_snapshot_clear(&batch->mine[i]);
    g_clear_pointer(&batch->mine, g_free);
    g_clear_pointer(&batch->contacts, g_array_unref);
    g_clear_pointer(&batch->weights, g_array_unref);
    batch->count = 0;
}

bool cevo_batch_next(cevo_batch *batch)
{
    release_snapshots(batch);
    if (batch->end == batch->windows->count) return false;
    if (!batch->crews) {
        batch->crews = CEVO_NEW(cevo_crew, batch->windows->count);
        batch->whole_cost = cost_between(batch, 0, batch->windows->count);
    }
    batch->past_cost += cost_between(batch, batch->first, batch->end);
    batch->first = batch->end;
    batch->end += batch_length(batch);
    cevo_team team = form_teams(batch);
    const cevo_stream *stream = batch->stream;
    batch->contacts = fetch(batch, team, stream->contacts, sizeof *stream->contacts);
    batch->weights = stream->weights ? fetch(batch, team, stream->weights, sizeof(double)) : NULL;
    for (int i = 0; i < batch->count; i++) {
        batch->mine[i].team = team;
        build(batch, &batch->mine[i]);
    }
    return true;
}

double cevo_batch_progress(const cevo_batch *batch, int done)
{
    double finished = 0, all = 0;
    for (int i = 0; i < batch->count; i++) {
        all += cost(batch, batch->mine[i].index);
        if (i < done) finished = all;
    }
    double current = cost_between(batch, batch->first, batch->end);
    return (batch->past_cost + current * finished / all) / batch->whole_cost;
}

typedef struct {
    int64_t snapshot, size;
} parcel_label;

static void send_parcel(const cevo_batch *batch, int32_t from, GBytes *bytes, int depth,
                        cevo_mail *mail)
{
    g_autofree bool *sent = CEVO_NEW(bool, batch->world.size);
    parcel_label label = {from, (int64_t)g_bytes_get_size(bytes)};
    for (int32_t to = MAX(from + 1, batch->first); to <= from + depth && to < batch->end; to++) {
        cevo_crew crew = batch->crews[to];
        for (int rank = crew.first; rank < crew.first + crew.size; rank++) {
            if (sent[rank] || cevo_crew_has(batch->crews[from], rank)) continue;
            cevo_mail_add(mail, rank, &label, sizeof label);
            cevo_mail_add(mail, rank, g_bytes_get_data(bytes, NULL), label.size);
            sent[rank] = true;
        }
    }
}

static gboolean is_before(void *snapshot, void *bytes, void *oldest)
{
    (void)bytes;
    return GPOINTER_TO_INT(snapshot) < *(int32_t *)oldest;
}

void cevo_batch_relay(const cevo_batch *batch, GHashTable *kept, int depth)
{
    int32_t oldest = MAX(batch->first - depth, 0);
    g_hash_table_foreach_remove(kept, is_before, &oldest);
    cevo_mail mail = cevo_mail_open(batch->world, 1);
    for (int32_t from = oldest; from < batch->end; from++)
        if (batch->crews[from].first == batch->world.rank)
            send_parcel(batch, from, g_hash_table_lookup(kept, GINT_TO_POINTER(from)), depth,
                        &mail);

    g_autoptr(GArray) received = cevo_mail_deliver(&mail, NULL);
    parcel_label label;
    for (size_t at = 0; at < received->len; at += sizeof label + label.size) {
        memcpy(&label, received->data + at, sizeof label);
        g_hash_table_insert(kept, GINT_TO_POINTER(label.snapshot),
                            g_bytes_new(received->data + at + sizeof label, label.size));
    }
}

void cevo_batch_clear(cevo_batch *batch)
{
    release_snapshots(batch);
    g_clear_pointer(&batch->crews, g_free);
}
