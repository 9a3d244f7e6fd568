/* What the libFuzzer targets share. */
#pragma once

#include "kernels/arrays.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory with these bytes, which the next call replaces. */
static inline const char *file_with(const uint8_t *data, size_t size)
{
    static char path[32];
    static int descriptor = -1;
    if (descriptor >= 0) close(descriptor);
    descriptor = memfd_create("input", 0);
    g_assert_cmpint(write(descriptor, data, size), ==, size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return path;
}
