/* Which community each one would likeliest merge with. */
#pragma once

#include "kernels/graph.h"

/* A node in more groups than this tells none of them apart, and would cost their square. */
enum { CEVO_MOST_GROUPS_OF_A_TIE = 256 };

/* Each group's partner is the one with the most ties for its size, ties / sqrt(size), or -1 where
 * it has none; the lower wins a draw. Ties are its edges to the partner's other members, plus the
 * members they share. The caller frees the result. */
int32_t *cevo_find_partners(const cevo_graph *graph, const cevo_groups *groups);
