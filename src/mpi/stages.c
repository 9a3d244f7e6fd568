#include "mpi/stages.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/time.h>

#define TOTAL "total"

static GArray *spent; /* this rank's cevo_stage_use */
static const char *current;
static cevo_stage_use entered; /* the meters' readings */
static double path;
static int64_t sent;

static cevo_stage_use *account(const char *name)
{
    for (guint i = 0; i < spent->len; i++) {
        cevo_stage_use *use = &CEVO_ITEMS(cevo_stage_use, spent)[i];
        if (strcmp(use->stage, name) == 0) return use;
    }
    g_array_set_size(spent, spent->len + 1);
    cevo_stage_use *use = &CEVO_ITEMS(cevo_stage_use, spent)[spent->len - 1];
    g_strlcpy(use->stage, name, sizeof use->stage);
    return use;
}

static cevo_stage_use read_meters(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    struct timeval cpu;
    timeradd(&usage.ru_utime, &usage.ru_stime, &cpu);
    return (cevo_stage_use){.seconds = (double)g_get_monotonic_time() / G_USEC_PER_SEC,
                            .cpu = (double)cpu.tv_sec + (double)cpu.tv_usec / G_USEC_PER_SEC,
                            .sent = sent,
                            .memory = usage.ru_maxrss * 1024};
}

const char *cevo_stage(const char *name)
{
    cevo_stage_use now = read_meters();
    const char *left = current;
    if (!spent) spent = CEVO_LIST(cevo_stage_use);
    if (left) {
        cevo_stage_use *use = account(left);
        use->seconds += now.seconds - entered.seconds;
        use->cpu += now.cpu - entered.cpu;
        use->sent += now.sent - entered.sent;
        use->memory = now.memory;
        if (strcmp(left, "wait") != 0) path += now.cpu - entered.cpu;
        use->path = path;
    }
    current = name;
    entered = now;
    return left;
}

void cevo_stage_send(size_t bytes)
{
    sent += (int64_t)bytes;
}

double *cevo_stage_path(void)
{
    return &path;
}

GArray *cevo_stage_uses(cevo_team team)
{
    cevo_team_wait(team);
    cevo_stage(NULL);
    g_autoptr(GArray) mine = g_array_copy(spent);
    for (guint i = 0; i < mine->len; i++) CEVO_ITEMS(cevo_stage_use, mine)[i].rank = team.rank;
    return cevo_team_gather(team, mine);
}

static void add_time(GArray *times, const GArray *uses, const char *stage, int ranks)
{
    g_autofree double *seconds = CEVO_NEW(double, ranks);
    for (guint i = 0; i < uses->len; i++) {
        const cevo_stage_use *use = &CEVO_ITEMS(cevo_stage_use, uses)[i];
        if (g_str_equal(stage, TOTAL) || g_str_equal(stage, use->stage))
            seconds[use->rank] += use->seconds;
    }
    cevo_stage_time time = {.least = INFINITY};
    g_strlcpy(time.stage, stage, sizeof time.stage);
    for (int rank = 0; rank < ranks; rank++) {
        time.least = fmin(time.least, seconds[rank]);
        time.mean += seconds[rank] / ranks;
        time.most = fmax(time.most, seconds[rank]);
    }
    g_array_append_val(times, time);
}

GArray *cevo_stage_times(const GArray *uses, int ranks)
{
    GArray *times = CEVO_LIST(cevo_stage_time);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < uses->len; i++) {
        char *stage = CEVO_ITEMS(cevo_stage_use, uses)[i].stage;
        if (g_hash_table_add(seen, stage)) add_time(times, uses, stage, ranks);
    }
    add_time(times, uses, TOTAL, ranks);
    return times;
}
