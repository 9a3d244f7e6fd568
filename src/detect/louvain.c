#include "detect/detectors.h"
#include "detect/igraph_bridge.h"

cevo_groups cevo_find_louvain(const cevo_graph *graph, const cevo_settings *settings)
{
    cevo_igraph bridge = cevo_igraph_open(graph, settings->seed);
    igraph_community_multilevel(&bridge.graph, &bridge.weights, settings->resolution,
                                &bridge.membership, NULL, NULL);
    return cevo_igraph_close(&bridge);
}
