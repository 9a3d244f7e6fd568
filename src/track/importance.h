/* How much each member matters to its community, for GED and for naming leaders. */
#pragma once

#include "base/lookup.h"
#include "kernels/graph.h"
#include "mpi/team.h"

typedef struct {
    const char *name, *about;
    /* On the community's own subgraph. The values need not sum to 1. */
    void (*weigh)(const cevo_graph *inside, double *importance);
} cevo_importance;

extern const cevo_catalogue cevo_importance_table;

/* Collective. A value beside each of groups->members; a community's values sum to 1.
 * The caller frees them. */
double *cevo_weigh_members(cevo_team team, const cevo_importance *measure, const cevo_graph *graph,
                           const cevo_groups *groups);
