/* Overlapping communities by local fitness (Lancichinetti, Fortunato and Kertesz 2009). */
#pragma once

#include "kernels/graph.h"

/* Grows a community from each node not yet covered, in slot order, by the fitness
 * k_in / (k_in + k_out)^resolution, with the graph's weights if it has any.
 * The best neighbour joins, then members leave, the worst first, while each move strictly gains.
 * The seed stays, and a tie goes to the lower slot. Where a seed began with a hub of over 4,096
 * neighbours and ended without it, later seeds with the same neighbours start from its companions.
 * With equal weights that is, ties aside, where they would have ended.
 * The groups are not tidied: members are in any order, and small or repeated groups remain. */
cevo_groups cevo_lfm(const cevo_graph *graph, double resolution);
