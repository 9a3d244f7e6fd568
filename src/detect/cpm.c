#include "detect/detectors.h"
#include "kernels/percolation.h"

cevo_groups cevo_find_cpm(const cevo_graph *graph, const cevo_settings *settings)
{
    (void)settings;
    return cevo_percolate_triangles(graph);
}
