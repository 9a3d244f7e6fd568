#include "kernels/sort.h"

#include "kernels/arrays.h"
#include "kernels/dispatch.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 24 };

CEVO_INLINE uint64_t *item(void *items, size_t i, size_t words)
{
    return (uint64_t *)items + i * words;
}

CEVO_INLINE void copy(uint64_t *to, const uint64_t *from, size_t words)
{
    memcpy(to, from, words * sizeof *to);
}

CEVO_INLINE void insertion_sort(void *items, uint64_t *spare, size_t count, size_t words)
{
    for (size_t i = 1; i < count; i++) {
        size_t at = i;
        if (*item(items, i - 1, words) <= *item(items, i, words)) continue;
        copy(spare, item(items, i, words), words);
        for (; at > 0 && *item(items, at - 1, words) > *spare; at--)
            copy(item(items, at, words), item(items, at - 1, words), words);
        copy(item(items, at, words), spare, words);
    }
}

/* By the highest digit in which the keys differ, so hashes need two or three passes, not eight. */
static void radix_sort(void *items, void *spare, size_t count, size_t words)
{
    if (count <= FEW) {
        insertion_sort(items, spare, count, words);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) differing |= *item(items, i, words) ^ *item(items, 0, words);
    if (!differing) return;
    int shift = MAX(64 - __builtin_clzll(differing) - DIGIT_BITS, 0);

    size_t ends[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) ends[(*item(items, i, words) >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) ends[digit + 1] += ends[digit];
    for (size_t i = 0; i < count; i++) {
        size_t to = ends[(*item(items, i, words) >> shift) % DIGITS]++;
        copy(item(spare, to, words), item(items, i, words), words);
    }
    copy(items, spare, count * words);
    for (size_t digit = 0, first = 0; digit < DIGITS; first = ends[digit++])
        if (ends[digit] - first > 1)
            radix_sort(item(items, first, words), spare, ends[digit] - first, words);
}

void cevo_sort_by_key(void *items, size_t count, size_t item_size)
{
    g_autofree void *spare = g_malloc_n(count + 1, item_size);
    radix_sort(items, spare, count, item_size / sizeof(uint64_t));
}
