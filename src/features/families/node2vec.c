/* For MCEP's Cnode2vec baseline. */
#include "kernels/node2vec.h"
#include "features/embedding.h"

static void compute(const cevo_task *task)
{
    const cevo_snapshot *s = task->snapshot;
    float *vectors = cevo_node_vectors(task);
    cevo_node2vec(&s->graph, s->nodes, cevo_walk_options_of(task->settings),
                  (cevo_walk_bias){task->settings->walk_p, task->settings->walk_q},
                  cevo_team_share(&s->team), vectors);
    cevo_embedding_pool(task, vectors);
}

const cevo_family cevo_node2vec_family = {
    "Cnode2vec: the mean of the members' node2vec vectors, and their spread.", NULL,
    cevo_embedding_columns, compute, cevo_embedding_align};
