#pragma once

#include "read/stream.h"

/* Local. Orders the contacts and their weights by time. It works in place, unlike cevo_sort_by_key,
 * because they are the largest thing that a rank holds. */
void cevo_stream_sort(cevo_stream *stream);
