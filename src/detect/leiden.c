#include "detect/detectors.h"
#include "detect/igraph_bridge.h"

/* python-igraph's defaults. */
static const double RANDOMNESS = 0.01;
enum { PASSES = 2 };

cevo_groups cevo_find_leiden(const cevo_graph *graph, const cevo_settings *settings)
{
    cevo_igraph bridge = cevo_igraph_open(graph, settings->seed);
    /* With strengths as node weights and this scale, Leiden's objective is modularity. */
    igraph_vector_t strengths;
    igraph_vector_init(&strengths, 0);
    igraph_strength(&bridge.graph, &strengths, igraph_vss_all(), IGRAPH_ALL, IGRAPH_NO_LOOPS,
                    &bridge.weights);
    double resolution = settings->resolution / igraph_vector_sum(&strengths);
    igraph_integer_t count;
    igraph_community_leiden(&bridge.graph, &bridge.weights, &strengths,
#if IGRAPH_VERSION_MAJOR >= 1
                            NULL,
#endif
                            resolution, RANDOMNESS, false, PASSES, &bridge.membership, &count,
                            NULL);
    igraph_vector_destroy(&strengths);
    return cevo_igraph_close(&bridge);
}
