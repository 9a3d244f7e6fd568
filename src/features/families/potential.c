/* MF-PSF's potential structural features (its section 4): DeepWalk, then spectral propagation. */
#include "features/embedding.h"
#include "features/propagation.h"
#include "mpi/stages.h"

static void compute(const cevo_task *task)
{
    const cevo_snapshot *snapshot = task->snapshot;
    const cevo_settings *settings = task->settings;
    float *vectors = cevo_node_vectors(task);
    const char *interrupted = cevo_stage("deepwalk");
    cevo_deepwalk(&snapshot->graph, snapshot->nodes, cevo_walk_options_of(settings),
                  cevo_team_share(&snapshot->team), vectors);
    cevo_stage("propagation");
    cevo_propagate(snapshot->team, &snapshot->graph, settings, vectors);
    cevo_stage(interrupted);
    cevo_embedding_pool(task, vectors);
}

const cevo_family cevo_potential_family = {
    "MF-PSF: the mean of the members' embeddings, and their spread.", NULL, cevo_embedding_columns,
    compute, cevo_embedding_align};
