/* Finding communities. A detector is one file here and one row in detectors.c. */
#pragma once

#include "base/settings.h"
#include "kernels/graph.h"

/* Local. The graph has at least one edge, and the groups need not be tidy. */
typedef cevo_groups cevo_detector_function(const cevo_graph *graph, const cevo_settings *settings);

typedef struct {
    const char *name, *about;
    cevo_detector_function *find;
    int cost;              /* about how long a rehearsal takes with it, against lfm */
    cevo_slot most_degree; /* where its time grows with the square of a degree; or 0 */
} cevo_detector;

extern const cevo_catalogue cevo_detector_table;

/* Local. Fails if a node of this snapshot has more partners than the detector can take. */
int cevo_detector_check(const cevo_detector *detector, const cevo_graph *graph, int32_t snapshot,
                        cevo_error *err);

/* Local. Tidy communities, which depend on nothing but the graph and the settings. */
cevo_groups cevo_detect(const cevo_detector *detector, const cevo_graph *graph,
                        const cevo_settings *settings);

cevo_detector_function cevo_find_cpm, cevo_find_greedy, cevo_find_leiden, cevo_find_louvain;
