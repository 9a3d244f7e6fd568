/* For MCEP's CLINE baseline. */
#include "kernels/line.h"
#include "features/embedding.h"

static void compute(const cevo_task *task)
{
    const cevo_snapshot *s = task->snapshot;
    float *vectors = cevo_node_vectors(task);
    cevo_embed_by_line(&s->graph, s->nodes, cevo_walk_options_of(task->settings),
                       cevo_team_share(&s->team), vectors);
    cevo_embedding_pool(task, vectors);
}

const cevo_family cevo_line_family = {
    "CLINE: the mean of the members' LINE vectors, and their spread.", NULL, cevo_embedding_columns,
    compute, cevo_embedding_align};
