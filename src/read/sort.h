#pragma once

#include "kernels/arrays.h"

/* Local. Sorts records of up to four 64-bit words by one of those words, unsigned, in place and in
 * about linear time. `beside`, unless NULL, holds a value a record and is reordered with them. */
void cevo_sort_records(void *records, size_t count, size_t record_size, size_t key_offset,
                       double *beside);
