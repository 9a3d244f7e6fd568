#include "mpi/team.h"

#include "mpi/stages.h"

#include <limits.h>

enum { LONGEST_MESSAGE = 1 << 24, SPIN_MICROSECONDS = 200, LONGEST_NAP_MICROSECONDS = 2000 };
enum { SCAN_TAG = 100 };

cevo_team cevo_team_of(MPI_Comm comm)
{
    cevo_team team = {.comm = comm};
    MPI_Comm_rank(comm, &team.rank);
    MPI_Comm_size(comm, &team.size);
    return team;
}

cevo_range cevo_team_slice(cevo_team team, int64_t count)
{
    return (cevo_range){count * team.rank / team.size, count * (team.rank + 1) / team.size};
}

/* A team of one waits for nobody. */
static const char *start_waiting(cevo_team team)
{
    const char *interrupted = cevo_stage(NULL);
    cevo_stage(team.size > 1 ? "wait" : interrupted);
    return interrupted;
}

const char *cevo_team_meet(cevo_team team)
{
    const char *interrupted = start_waiting(team);
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, cevo_stage_path(), 1, MPI_DOUBLE, MPI_MAX, team.comm, &request);
    int64_t started = g_get_monotonic_time();
    int done;
    for (MPI_Test(&request, &done, MPI_STATUS_IGNORE); !done;
         MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
        int64_t waited = g_get_monotonic_time() - started;
        if (waited > SPIN_MICROSECONDS) g_usleep(MIN(waited / 16, LONGEST_NAP_MICROSECONDS));
    }
    return interrupted;
}

void cevo_team_wait(cevo_team team)
{
    if (team.size > 1) cevo_stage(cevo_team_meet(team));
}

int cevo_agree(cevo_team team, cevo_error *err)
{
    int first = err->code != CEVO_OK ? team.rank : INT_MAX;
    cevo_team_reduce(team, &first, 1, MPI_INT, MPI_MIN);
    if (first != INT_MAX) cevo_team_broadcast(team, err, sizeof *err, first);
    return err->code;
}

void cevo_team_reduce(cevo_team team, void *values, size_t count, MPI_Datatype type, MPI_Op op)
{
    int size;
    MPI_Type_size(type, &size);
    if (team.size == 1) return;
    cevo_stage_send(count * size);
    const char *interrupted = cevo_team_meet(team);
    for (size_t at = 0; at < count; at += LONGEST_MESSAGE)
        MPI_Allreduce(MPI_IN_PLACE, (char *)values + at * size,
                      (int)MIN(count - at, LONGEST_MESSAGE), type, op, team.comm);
    cevo_stage(interrupted);
}

void cevo_team_scan(cevo_team team, int64_t *values, int count)
{
    /* By doubling: Open MPI's MPI_Scan passes the sums along a chain of all ranks. */
    g_autofree int64_t *earlier = CEVO_NEW(int64_t, count);
    if (team.size == 1) return;
    cevo_stage_send(count * sizeof *values * g_bit_storage(team.size - 1));
    const char *interrupted = cevo_stage("wait");
    for (int reach = 1; reach < team.size; reach *= 2) {
        int to = team.rank + reach < team.size ? team.rank + reach : MPI_PROC_NULL;
        int from = team.rank >= reach ? team.rank - reach : MPI_PROC_NULL;
        MPI_Sendrecv(values, count, MPI_INT64_T, to, SCAN_TAG, earlier, count, MPI_INT64_T, from,
                     SCAN_TAG, team.comm, MPI_STATUS_IGNORE);
        for (int i = 0; i < count && from != MPI_PROC_NULL; i++) values[i] += earlier[i];
    }
    cevo_stage(interrupted);
}

int64_t cevo_team_sum(cevo_team team, int64_t value)
{
    cevo_team_reduce(team, &value, 1, MPI_INT64_T, MPI_SUM);
    return value;
}

void cevo_team_broadcast(cevo_team team, void *bytes, size_t size, int root)
{
    if (team.size > 1 && team.rank == root) cevo_stage_send(size);
    for (size_t at = 0; at < size; at += LONGEST_MESSAGE)
        MPI_Bcast((char *)bytes + at, (int)MIN(size - at, LONGEST_MESSAGE), MPI_BYTE, root,
                  team.comm);
}

void cevo_team_merge(cevo_team team, void *bytes, size_t size)
{
    cevo_team_reduce(team, bytes, size, MPI_BYTE, MPI_BOR);
}

GArray *cevo_team_gather(cevo_team team, GArray *items)
{
    size_t item_size = g_array_get_element_size(items);
    g_autofree int64_t *lengths = CEVO_NEW(int64_t, team.size);
    lengths[team.rank] = items->len;
    cevo_team_merge(team, lengths, team.size * sizeof *lengths);

    g_autofree int *counts = CEVO_NEW(int, team.size), *starts = CEVO_NEW(int, team.size);
    int64_t total = 0;
    for (int rank = 0; rank < team.size; total += lengths[rank++]) {
        counts[rank] = (int)lengths[rank];
        starts[rank] = (int)total;
    }
    if (total > INT_MAX) cevo_fatal("more than %d items to gather on one rank", INT_MAX);

    GArray *all = g_array_set_size(g_array_sized_new(FALSE, FALSE, item_size, total + 1), total);
    cevo_stage_send(items->len * item_size * (team.size - 1));
    MPI_Datatype item;
    MPI_Type_contiguous((int)item_size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    const char *interrupted = start_waiting(team);
    MPI_Allgatherv(items->data, (int)items->len, item, all->data, counts, starts, item, team.comm);
    cevo_stage(interrupted);
    MPI_Type_free(&item);
    return all;
}

static void sum_over_team(void *team, int64_t *values, size_t count)
{
    cevo_team_reduce(*(const cevo_team *)team, values, count, MPI_INT64_T, MPI_SUM);
}

cevo_share cevo_team_share(const cevo_team *team)
{
    return (cevo_share){team->rank, team->size, sum_over_team, (void *)team};
}
