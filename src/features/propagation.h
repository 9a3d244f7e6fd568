/* ProNE's spectral propagation (Zhang et al. 2019), as its authors' code has it:
 *
 *   B = A + I;  M = (1 - mu) I - rownormalise(B);  X = M^2 / 2 - I
 *   C = exp(-theta X) R, by a Chebyshev series;  Y = B (R - C)
 *   E = Y (Y'Y + eps I)^(-1/4), with rows scaled to length 1
 *
 * E is ProNE's U sqrt(S) up to a rotation, and unlike it does not depend on signs or on the order
 * of nearly equal singular values. Both functions are collective, and vectors are [n][dimensions]
 * on every rank. */
#pragma once

#include "base/settings.h"
#include "features/grid.h"
#include "kernels/graph.h"

/* Y, on PETSc. The caller clears it. */
cevo_dense cevo_spectral_filter(const cevo_grid *grid, const cevo_graph *graph,
                                const cevo_settings *settings, const float *vectors);

/* Replaces R by E. */
void cevo_propagate(cevo_team team, const cevo_graph *graph, const cevo_settings *settings,
                    float *vectors);
