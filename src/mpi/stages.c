#include "mpi/stages.h"

static GArray *spent; /* this rank's cevo_stage_time, with its seconds in `mean` */
static const char *current;
static int64_t entered;

static cevo_stage_time *entry(GArray *times, const char *name)
{
    for (guint i = 0; i < times->len; i++) {
        cevo_stage_time *time = &CEVO_ITEMS(cevo_stage_time, times)[i];
        if (strcmp(time->stage, name) == 0) return time;
    }
    g_array_set_size(times, times->len + 1);
    cevo_stage_time *time = &CEVO_ITEMS(cevo_stage_time, times)[times->len - 1];
    g_strlcpy(time->stage, name, sizeof time->stage);
    return time;
}

const char *cevo_stage(const char *name)
{
    int64_t now = g_get_monotonic_time();
    const char *left = current;
    if (!spent) spent = CEVO_LIST(cevo_stage_time);
    if (left) entry(spent, left)->mean += (double)(now - entered) / G_USEC_PER_SEC;
    current = name;
    entered = now;
    return left;
}

static void reduce(cevo_team team, double seconds, cevo_stage_time *time)
{
    MPI_Allreduce(&seconds, &time->least, 1, MPI_DOUBLE, MPI_MIN, team.comm);
    MPI_Allreduce(&seconds, &time->mean, 1, MPI_DOUBLE, MPI_SUM, team.comm);
    MPI_Allreduce(&seconds, &time->most, 1, MPI_DOUBLE, MPI_MAX, team.comm);
    time->mean /= team.size;
}

GArray *cevo_stage_times(cevo_team team)
{
    cevo_team_wait(team);
    cevo_stage(NULL);
    g_autoptr(GArray) mine = g_array_copy(spent);
    g_autoptr(GArray) all = cevo_team_gather(team, mine);
    GArray *times = CEVO_LIST(cevo_stage_time);
    for (guint i = 0; i < all->len; i++) entry(times, CEVO_ITEMS(cevo_stage_time, all)[i].stage);

    double total = 0;
    for (guint i = 0; i < times->len; i++) {
        cevo_stage_time *time = &CEVO_ITEMS(cevo_stage_time, times)[i];
        double seconds = entry(spent, time->stage)->mean;
        reduce(team, seconds, time);
        total += seconds;
    }
    reduce(team, total, entry(times, "total"));
    return times;
}
