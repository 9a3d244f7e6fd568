/* Which community each one would likeliest merge with. */
#pragma once

#include "kernels/graph.h"

typedef struct {
    int32_t community; /* -1 where it touches no other */
    int64_t ties;      /* its edges to the partner's other members, plus the members they share */
} cevo_partner;

/* Each group's partner is the one with the most ties for its size, ties / sqrt(size); the lower
 * wins a tie. The caller frees the result. */
cevo_partner *cevo_find_partners(const cevo_graph *graph, const cevo_groups *groups);

/* The reverse index: group v of the result lists the groups that slot v is in, rising. */
cevo_groups cevo_groups_by_member(const cevo_groups *groups, cevo_slot n);
