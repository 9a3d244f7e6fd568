/* American flag sort (McIlroy, Bostic and McIlroy 1993), on the range that the keys span. */
#include "read/sort.h"

enum { MOST_BITS = 10, FEW = 16 };

/* Rises with the time. */
static inline uint64_t key_at(const cevo_contact *contacts, size_t i)
{
    int64_t bits;
    memcpy(&bits, &contacts[i].time, sizeof bits);
    return bits ^ (bits < 0 ? -1 : INT64_MIN);
}

static inline void swap(cevo_contact *contacts, double *weights, size_t i, size_t j)
{
    cevo_contact contact = contacts[i];
    contacts[i] = contacts[j];
    contacts[j] = contact;
    if (!weights) return;
    double weight = weights[i];
    weights[i] = weights[j];
    weights[j] = weight;
}

static int bit_length(uint64_t value)
{
    return 64 - __builtin_clzll(value | 1);
}

static void sort(cevo_contact *contacts, double *weights, size_t first, size_t end)
{
    uint64_t least = UINT64_MAX, most = 0;
    bool sorted = true;
    for (size_t i = first; i < end; i++) {
        sorted &= key_at(contacts, i) >= most;
        least = MIN(least, key_at(contacts, i));
        most = MAX(most, key_at(contacts, i));
    }
    if (sorted) return;
    int shift = MAX(bit_length(most - least) - MIN(bit_length(end - first), MOST_BITS), 0);
    size_t buckets = ((most - least) >> shift) + 1, next[1 << MOST_BITS], ends[1 << MOST_BITS];
    memset(ends, 0, buckets * sizeof *ends);
    for (size_t i = first; i < end; i++) ends[(key_at(contacts, i) - least) >> shift]++;
    for (size_t b = 0, at = first; b < buckets; b++) {
        next[b] = at;
        ends[b] = at += ends[b];
    }
    /* A sweep sends each contact home without waiting to see what comes back in its place. */
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t b = 0; b < buckets; b++) {
            moved |= next[b] < ends[b];
            for (size_t i = next[b]; i < ends[b]; i++)
                swap(contacts, weights, i, next[(key_at(contacts, i) - least) >> shift]++);
        }
    }
    for (size_t b = 0; b < buckets; first = ends[b++]) {
        if (ends[b] - first > FEW) {
            sort(contacts, weights, first, ends[b]);
            continue;
        }
        for (size_t i = first + 1; i < ends[b]; i++)
            for (size_t j = i; j > first && contacts[j].time < contacts[j - 1].time; j--)
                swap(contacts, weights, j, j - 1);
    }
}

void cevo_stream_sort(cevo_stream *stream)
{
    sort(stream->contacts, stream->weights, 0, stream->count);
}
