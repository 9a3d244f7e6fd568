#include "detect/detectors.h"

#include "kernels/lfm.h"

static cevo_groups find_lfm(const cevo_graph *graph, const cevo_settings *settings)
{
    return cevo_lfm(graph, settings->resolution);
}

static const cevo_detector detectors[] = {
    {"lfm", "Local fitness; communities may overlap, and a small change stays local.", find_lfm, 1},
    {"leiden", "Modularity, by igraph's Leiden.", cevo_find_leiden, 5},
    {"louvain", "Modularity, by igraph's Louvain.", cevo_find_louvain, 6},
    {"greedy", "Modularity, by igraph's greedy merging.", cevo_find_greedy, 16, 10000},
    {"cpm", "Clique percolation: triangles joined by shared edges; they may overlap.",
     cevo_find_cpm, 1},
};

const cevo_catalogue cevo_detector_table = CEVO_CATALOGUE("detector", detectors);

int cevo_detector_check(const cevo_detector *detector, const cevo_graph *graph, int32_t snapshot,
                        cevo_error *err)
{
    for (cevo_slot v = 0; detector->most_degree && v < graph->n; v++)
        if (cevo_degree(graph, v) > detector->most_degree)
            return cevo_fail(err, CEVO_BAD_INPUT,
                             "a node has %d partners in snapshot %d, past %s's limit of %d; use "
                             "--detector leiden, or a shorter --window",
                             cevo_degree(graph, v), snapshot, detector->name,
                             detector->most_degree);
    return err->code;
}

cevo_groups cevo_detect(const cevo_detector *detector, const cevo_graph *graph,
                        const cevo_settings *settings)
{
    if (cevo_edge_count(graph) == 0) return cevo_groups_from_labels(NULL, 0, 0);
    cevo_groups groups = detector->find(graph, settings);
    cevo_groups_tidy(&groups, settings->min_size);
    return groups;
}
