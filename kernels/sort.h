#pragma once

#include <stddef.h>

/* Sorts items whose first field is a uint64_t key, stably and in linear time. */
void cevo_sort_by_key(void *items, size_t count, size_t item_size);
