/* MF-PSF's structural features (its Table 2). */
#include "features/family.h"
#include "features/node_features.h"

static const cevo_term terms[] = {
    {"size_ratio", "share of the network's nodes"},
    {"edge_ratio", "share of the network's ties"},
    {"density", "share of members' pairs in contact"},
    {"cohesion", "how much denser it is inside than towards the outside"},
    {"clustering", "share of a member's partners who know each other"},
    {"inner_degree", "partners a member has inside"},
    {"outer_degree", "partners a member has outside"},
    {"size", "number of members"},
    {"closeness_mean", "members' nearness to each other"},
    {"degree_mean", "share of the others that a member is in contact with"},
    {"betweenness_mean", "members' reliance on go-betweens"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    cevo_columns_add_terms(columns, terms, G_N_ELEMENTS(terms));
}

static void compute(const cevo_task *task)
{
    const cevo_graph *graph = &task->snapshot->graph;
    const cevo_node_features *local = cevo_local_features(task->sheet);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        cevo_community_shape shape = cevo_shape_of(task->snapshot, local, c);
        double n = shape.size;
        const double values[G_N_ELEMENTS(terms)] = {
            n / graph->n,
            shape.inner_edges / (double)cevo_edge_count(graph),
            shape.density,
            shape.cohesion,
            shape.local_mean[CEVO_CLUSTERING],
            shape.local_mean[CEVO_DEGREE],
            shape.outer_edges / n,
            n,
            shape.local_mean[CEVO_CLOSENESS],
            shape.local_mean[CEVO_DEGREE] / (n - 1),
            shape.local_mean[CEVO_BETWEENNESS] * 2 / ((n - 1) * (n - 2)),
        };
        for (int f = 0; f < task->width; f++) cevo_row(task, c)[f] = (float)values[f];
    }
}

const cevo_family cevo_structural_family = {"MF-PSF: the community's size and shape.", NULL,
                                            name_columns, compute};
