/* Rotating one embedding onto another. A rotation Q is [d][d], and turns a vector v into v Q. */
#pragma once

#include "kernels/graph.h"

typedef struct {
    cevo_slot n;
    const cevo_node *nodes; /* ascending */
    const float *vectors;   /* [n][d] */
} cevo_embedded;

/* The rotation that brings the nodes in both nearest from `moving` to `fixed`: the polar factor of
 * their cross-covariance plus eps I. That makes it unique with fewer than d shared nodes, and the
 * identity with none. */
void cevo_procrustes(cevo_embedded moving, cevo_embedded fixed, int d, double *rotation);

/* chain <- rotation chain */
void cevo_chain_rotation(const double *rotation, int d, double *chain);

/* Rotates the first d values of each of `count` rows. */
void cevo_rotate(float *rows, int64_t count, int stride, int d, const double *rotation);
