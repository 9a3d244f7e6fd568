/* The user's own communities, from their files. */
#pragma once

#include "base/error.h"
#include "kernels/graph.h"

typedef struct {
    uint64_t snapshot;
    uint64_t community; /* the same for the members of one community in a snapshot */
    cevo_node node;
} cevo_listed_member;

/* Local. Appends the members in a CSV of snapshot,community,node, or in a folder with a file a
 * snapshot and a community a line. There are `snapshots` windows. */
int cevo_communities_read(const char *path, uint64_t seed, int32_t snapshots, GArray *members,
                          cevo_error *err);
