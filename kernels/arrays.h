/* Allocation for every part of cevo. Running out of memory ends the job (see mpi/runtime.c). */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Zeroed and never NULL, even for no items. Free with g_free or g_autofree. */
#define CEVO_NEW(type, count) ((type *)cevo_allocate((size_t)(count), sizeof(type)))

__attribute__((returns_nonnull)) static inline void *cevo_allocate(size_t count, size_t size)
{
    return g_malloc0_n(count ? count : 1, size);
}

/* An empty growable array, and its items. */
#define CEVO_LIST(type) g_array_sized_new(FALSE, TRUE, sizeof(type), 1)
#define CEVO_ITEMS(type, list) ((type *)(void *)(list)->data)

/* For comparison functions: -1, 0 or 1. */
#define CEVO_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
