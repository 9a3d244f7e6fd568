/* The nodes that could join a growing community, or those that could leave it, and the search for
 * the best of these moves. A long list of moves is indexed, so that no step reads all of it. */
#pragma once

#include "kernels/graph.h"

#include <math.h>

/* k_in and k_in + k_out of a community, or what a move adds to them. */
typedef struct {
    double inner, volume;
} cevo_mass;

/* At a high resolution this is a root of the fitness, which orders alike and cannot overflow. */
static inline double cevo_fitness(cevo_mass mass, double resolution)
{
    if (resolution > 8) return pow(mass.inner, 1 / resolution) / mass.volume;
    return mass.inner / (resolution == 1 ? mass.volume : pow(mass.volume, resolution));
}

typedef struct cevo_move_index cevo_move_index;

typedef struct {
    cevo_slot n;
    const double *strength; /* by node; borrowed */
    double sign, resolution;
    cevo_slot count, *nodes;
    double *inner, *volume; /* beside nodes */
    cevo_slot *place;       /* by node: its position in nodes plus one, or 0 */
    bool indexed;
    cevo_move_index *index; /* made when first needed */
} cevo_moves;

/* No moves yet. `sign` is 1 for joining and -1 for leaving. */
cevo_moves cevo_moves_new(cevo_slot n, const double *strength, double sign, double resolution);

/* For cevo_moves_set alone. */
void cevo_moves_reindex(cevo_moves *moves, cevo_slot v, double inner);

/* Adds or updates v's move. `link` is the weight of its edges into the community. */
static inline void cevo_moves_set(cevo_moves *moves, cevo_slot v, double link)
{
    cevo_slot place = moves->place[v];
    moves->count += !place;
    moves->place[v] = place = place ? place : moves->count;
    moves->nodes[place - 1] = v;
    moves->inner[place - 1] = 2 * moves->sign * link;
    moves->volume[place - 1] = moves->sign * moves->strength[v];
    if (moves->indexed) cevo_moves_reindex(moves, v, moves->inner[place - 1]);
}

/* v must have a move. */
void cevo_moves_remove(cevo_moves *moves, cevo_slot v);
void cevo_moves_empty(cevo_moves *moves);

/* The node whose move leaves the highest fitness, the lower slot in a tie, or -1 unless that is
 * strictly above `fitness`. */
cevo_slot cevo_moves_best(cevo_moves *moves, cevo_mass community, double fitness);

void cevo_moves_clear(cevo_moves *moves);
