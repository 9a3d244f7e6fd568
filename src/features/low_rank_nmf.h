/* NMF of S = U U' by multiplicative updates, without ever forming S: time and memory are linear in
 * the rows of U, which is non-negative. */
#pragma once

#include "features/grid.h"

/* Collective. Improves S ~ M F from a start whose zeros stay zero; `f` holds F', so both factors
 * are tall. */
void cevo_low_rank_nmf(const cevo_grid *grid, const cevo_dense *u, cevo_dense *m, cevo_dense *f,
                       int iterations);
