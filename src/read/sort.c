/* American flag sort (McIlroy, Bostic and McIlroy 1993), on the range that the keys span. */
#include "read/sort.h"

enum { MOST_BITS = 10, FEW = 16 };

typedef uint64_t word __attribute__((may_alias));

typedef struct {
    word *words;
    size_t stride, key;
    double *beside;
} table;

static inline uint64_t key_at(table records, size_t i)
{
    return records.words[i * records.stride + records.key];
}

static inline void swap(table records, size_t i, size_t j)
{
    word *a = records.words + i * records.stride, *b = records.words + j * records.stride;
    for (size_t w = 0; w < 4 && w < records.stride; w++) {
        uint64_t held = a[w];
        a[w] = b[w];
        b[w] = held;
    }
    if (!records.beside) return;
    double held = records.beside[i];
    records.beside[i] = records.beside[j];
    records.beside[j] = held;
}

static inline void insert_each(table records, size_t first, size_t end)
{
    for (size_t i = first + 1; i < end; i++)
        for (size_t j = i; j > first && key_at(records, j) < key_at(records, j - 1); j--)
            swap(records, j, j - 1);
}

static int bit_length(uint64_t value)
{
    return 64 - __builtin_clzll(value | 1);
}

static void sort(table records, size_t first, size_t end)
{
    uint64_t least = UINT64_MAX, most = 0;
    bool sorted = true;
    for (size_t i = first; i < end; i++) {
        sorted &= key_at(records, i) >= most;
        least = MIN(least, key_at(records, i));
        most = MAX(most, key_at(records, i));
    }
    if (sorted) return;
    int shift = MAX(bit_length(most - least) - MIN(bit_length(end - first), MOST_BITS), 0);
    size_t buckets = ((most - least) >> shift) + 1, next[1 << MOST_BITS], ends[1 << MOST_BITS];
    memset(ends, 0, buckets * sizeof *ends);
    for (size_t i = first; i < end; i++) ends[(key_at(records, i) - least) >> shift]++;
    for (size_t b = 0, at = first; b < buckets; b++) {
        next[b] = at;
        ends[b] = at += ends[b];
    }
    /* A sweep sends each record home without waiting to see what comes back in its place. */
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t b = 0; b < buckets; b++) {
            moved |= next[b] < ends[b];
            for (size_t i = next[b]; i < ends[b]; i++)
                swap(records, i, next[(key_at(records, i) - least) >> shift]++);
        }
    }
    for (size_t b = 0; b < buckets; first = ends[b++]) {
        if (ends[b] - first > FEW)
            sort(records, first, ends[b]);
        else
            insert_each(records, first, ends[b]);
    }
}

void cevo_sort_records(void *records, size_t count, size_t record_size, size_t key_offset,
                       double *beside)
{
    sort((table){records, record_size / sizeof(word), key_offset / sizeof(word), beside}, 0, count);
}
