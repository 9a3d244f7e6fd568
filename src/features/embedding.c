#include "features/embedding.h"

#include "kernels/procrustes.h"

#include <math.h>

static void name_axes(const cevo_settings *settings, cevo_columns *columns)
{
    for (int j = 0; j < settings->dimensions; j++) {
        g_autofree char *gloss = g_strdup_printf("position in the network, along axis %d", j);
        cevo_columns_add(columns, gloss, "x%d", j);
    }
}

void cevo_embedding_columns(const cevo_settings *settings, cevo_columns *columns)
{
    name_axes(settings, columns);
    cevo_columns_add(columns, "how scattered its members are in the network", "spread");
}

/* What travels to the next snapshot's team: the nodes, then their vectors. */
static GBytes *pack(const cevo_snapshot *snapshot, const float *vectors, int dimensions)
{
    size_t node_bytes = snapshot->graph.n * sizeof(cevo_node);
    size_t vector_bytes = sizeof(float) * snapshot->graph.n * dimensions;
    char *bytes = CEVO_NEW(char, node_bytes + vector_bytes);
    memcpy(bytes, snapshot->nodes, node_bytes);
    memcpy(bytes + node_bytes, vectors, vector_bytes);
    return g_bytes_new_take(bytes, node_bytes + vector_bytes);
}

static cevo_embedded unpack(GBytes *bytes, int dimensions)
{
    size_t size = 0;
    const cevo_node *nodes = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    cevo_slot n = (cevo_slot)(size / (sizeof(cevo_node) + dimensions * sizeof(float)));
    return (cevo_embedded){n, nodes, n ? (const float *)(nodes + n) : NULL};
}

void cevo_embedding_pool(const cevo_task *task, float *vectors)
{
    const cevo_groups *groups = &task->snapshot->communities;
    int d = task->settings->dimensions;
    g_autofree double *mean = CEVO_NEW(double, d);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        const cevo_slot *members = cevo_group_members(groups, c);
        cevo_slot size = cevo_group_size(groups, c);
        memset(mean, 0, d * sizeof *mean);
        for (cevo_slot i = 0; i < size; i++)
            for (int j = 0; j < d; j++) mean[j] += vectors[(size_t)members[i] * d + j];
        for (int j = 0; j < d; j++) cevo_row(task, c)[j] = (float)(mean[j] /= size);
        double distance = 0;
        for (cevo_slot i = 0; i < size; i++) {
            double squares = 0;
            for (int j = 0; j < d; j++)
                squares += pow(vectors[(size_t)members[i] * d + j] - mean[j], 2);
            distance += sqrt(squares);
        }
        cevo_row(task, c)[d] = (float)(distance / size);
    }
    cevo_bench_keep(task->bench, task->snapshot->index, pack(task->snapshot, vectors, d));
    g_free(vectors);
}

/* Each snapshot's rotation onto the one before, on every rank. The pairs are independent. */
static double *pairwise_rotations(const cevo_workshop *workshop, cevo_bench *bench)
{
    const cevo_batch *batch = workshop->batch;
    int d = workshop->settings->dimensions;
    size_t size = (size_t)d * d, count = size * (batch->end - batch->first);
    double *rotations = CEVO_NEW(double, count);
    cevo_batch_relay(batch, bench->past, 1);
    for (const cevo_snapshot *s = batch->mine; s < batch->mine + batch->count; s++)
        if (s->team.rank == 0)
            cevo_procrustes(unpack(cevo_bench_recall(bench, s->index), d),
                            unpack(cevo_bench_recall(bench, s->index - 1), d), d,
                            rotations + size * (s->index - batch->first));
    cevo_team_merge(batch->world, rotations, count * sizeof *rotations);
    return rotations;
}

static void rotate_task(const cevo_task *task, const double *rotation)
{
    const cevo_snapshot *snapshot = task->snapshot;
    int d = task->settings->dimensions;
    cevo_rotate(task->rows, snapshot->communities.count, task->width, d, rotation);
    if (!task->settings->keep_embeddings) return;
    g_auto(cevo_columns) axes = cevo_columns_new();
    name_axes(task->settings, &axes);
    float *kept = cevo_sheet_add(task->sheet, CEVO_EACH_NODE, task->bench->name,
                                 "The vectors behind the feature family of this name.", &axes);
    cevo_embedded own = unpack(cevo_bench_recall(task->bench, snapshot->index), d);
    if (own.n) memcpy(kept, own.vectors, sizeof(float) * own.n * d);
    cevo_rotate(kept, own.n, d, d, rotation);
}

void cevo_embedding_align(const cevo_workshop *workshop, cevo_bench *bench)
{
    const cevo_batch *batch = workshop->batch;
    int d = workshop->settings->dimensions;
    g_autofree double *rotations = pairwise_rotations(workshop, bench);
    if (!bench->state) { /* the rotation from the latest snapshot onto the first */
        bench->state = CEVO_NEW(double, d *d);
        bench->free_state = g_free;
        for (int j = 0; j < d; j++) ((double *)bench->state)[j * d + j] = 1;
    }
    const cevo_task *task = bench->tasks, *end = task + batch->count;
    for (int32_t index = batch->first; index < batch->end; index++) {
        cevo_chain_rotation(rotations + (size_t)d * d * (index - batch->first), d, bench->state);
        if (task < end && task->snapshot->index == index) rotate_task(task++, bench->state);
    }
}
