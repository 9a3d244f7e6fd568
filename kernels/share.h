/* How a kernel divides its work among processes without knowing about MPI. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Every part calls the kernel with the same input, does the pieces that are its own, and gets the
 * whole answer. Partial results are added as integers, because that sum is the same to the last
 * bit however the work was divided. */
typedef struct {
    int part, parts;
    /* Replaces values by their sum over the parts. Every part must call it. */
    void (*sum)(void *context, int64_t *values, size_t count);
    void *context;
} cevo_share;

#define CEVO_ALONE ((cevo_share){.parts = 1})

static inline void cevo_share_sum(cevo_share share, int64_t *values, size_t count)
{
    if (share.parts > 1) share.sum(share.context, values, count);
}
