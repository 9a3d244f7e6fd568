/* What the Pavlopoulou baseline measures beyond the structural family. */
#include "features/family.h"
#include "features/node_features.h"
#include "kernels/diameter.h"

enum { CUT, PATH_LENGTH, DIAMETER, COLUMNS };

static const cevo_term terms[COLUMNS] = {
    {"normalised_cut", "share of members' ties that lead outside"},
    {"path_length", "steps between two members, on average"},
    {"diameter", "steps between the two furthest members"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    cevo_columns_add_terms(columns, terms, COLUMNS);
}

static void compute(const cevo_task *task)
{
    const cevo_snapshot *s = task->snapshot;
    const cevo_node_features *local = cevo_local_features(task->sheet);
    g_autofree cevo_slot *scratch = CEVO_NEW(cevo_slot, s->graph.n);
    CEVO_MY_COMMUNITIES (c, s) {
        cevo_community_shape shape = cevo_shape_of(s, local, c);
        g_auto(cevo_graph) inside = cevo_graph_induce(
            &s->graph, cevo_group_members(&s->communities, c), (cevo_slot)shape.size, scratch);
        cevo_extent extent = cevo_extent_of(&inside);
        /* A path of d steps adds d - 1 to the sum of the betweenness. */
        double steps = shape.size * shape.local_mean[CEVO_BETWEENNESS] + (double)extent.pairs;
        float *row = cevo_row(task, c);
        row[CUT] = (float)(shape.outer_edges / MAX(2 * shape.inner_edges + shape.outer_edges, 1));
        row[PATH_LENGTH] = (float)(steps / (double)MAX(extent.pairs, 1));
        row[DIAMETER] = (float)extent.diameter;
    }
}

const cevo_family cevo_extent_family = {"Pavlopoulou: the community's cut and its distances.", NULL,
                                        name_columns, compute};
