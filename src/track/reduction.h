/* Overlaps as a reduction across ranks: each counts in its share of the nodes, and the sums go to
 * the later community's owner. */
#pragma once

#include "track/tracker.h"

/* Collective. Adds the batch's memberships to the tracker's, and returns the overlaps of the
 * batch's communities that this rank owns with earlier ones, as positions in tracker->lineages. */
GArray *cevo_reduce_overlaps(cevo_tracker *tracker, const cevo_batch *batch);
