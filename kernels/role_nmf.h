/* GLRE's factorisation. With one attribution matrix R, |local - R H|^2 + |global - R W|^2 is
 * |X - R G|^2 for X = [local global] and G = [H W], and the paper's updates are Lee and Seung's. */
#pragma once

#include "kernels/graph.h"

enum { CEVO_MOST_ROLES = 16, CEVO_ROLE_INPUTS = 10 };

typedef struct {
    float at[CEVO_ROLE_INPUTS];
} cevo_role_input;

/* Gives each of n rows the role that explains most of it, and returns the loss. Equal rows get
 * equal roles. The start is drawn from `key`, and X is non-negative. */
double cevo_role_nmf(const cevo_role_input *x, cevo_slot n, int roles, int iterations, uint64_t key,
                     int8_t *role);
