/* The five node features, computed when a family first asks for them, and stored with the members.
 * The first call is collective on the snapshot's team. */
#pragma once

#include "features/sheet.h"

typedef double cevo_node_features[CEVO_CENTRALITIES];

/* Names ten columns: the means of the local features, then of the global ones, over `whose`. */
void cevo_columns_add_node_means(cevo_columns *columns, const char *prefix, const char *whose);

/* On each community's own subgraph, beside communities.members. */
const cevo_node_features *cevo_local_features(cevo_sheet *sheet);

/* On the whole snapshot, by slot. */
const cevo_node_features *cevo_global_features(cevo_sheet *sheet);

/* What both papers measure on a community. */
typedef struct {
    double size, inner_edges, outer_edges, density, cohesion;
    cevo_node_features local_mean;
} cevo_community_shape;

/* Local, given the local features. */
cevo_community_shape cevo_shape_of(const cevo_snapshot *snapshot, const cevo_node_features *local,
                                   int32_t community);
