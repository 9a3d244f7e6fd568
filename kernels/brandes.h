/* Distances and dependencies (Brandes 2001) in a folded core, from many sources at once. */
#pragma once

#include "kernels/core.h"
#include "kernels/share.h"

/* What the sources add up to at one node, for each of the twins folded into it. A pair of twins
 * from the same node counts in neither sum. */
typedef struct {
    double distance;   /* sum over sources s of strength(s) * distance(s, node) */
    double dependency; /* sum over s and t of strength(s) * weight(t) * the share of the shortest
                          paths from s to t that pass through it */
} cevo_path_sums;

/* Searches from every node whose `strength` is not 0. The strengths' sum must fit a slot.
 * Returns the sums by node, for the caller to free. They do not depend on the share. */
cevo_path_sums *cevo_brandes(const cevo_core *core, const cevo_slot *strength, cevo_share share);
