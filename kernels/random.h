/* Keyed randomness. A stream starts from a key that says what it is about (a node, a walk, a fit),
 * so no draw depends on the rank, the order of lines or the number of a snapshot. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CEVO_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

/* The output function of SplitMix64 (Steele, Lea and Flood 2014): a bijection. */
static inline uint64_t cevo_scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/* The key for one part of what `key` stands for. */
static inline uint64_t cevo_key(uint64_t key, uint64_t part)
{
    return cevo_scramble(cevo_scramble(key + CEVO_GOLDEN) ^ part);
}

/* The same for text, on either byte order. */
static inline uint64_t cevo_key_of_text(uint64_t key, const char *text, size_t length)
{
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        for (size_t i = at; i < length && i < at + 8; i++) word = word << 8 | (uint8_t)text[i];
        key = cevo_key(key, word);
    }
    return cevo_key(key, length);
}

/* A stream's state is any key. */
static inline uint64_t cevo_random(uint64_t *state)
{
    return cevo_scramble(*state += CEVO_GOLDEN);
}

/* In [0, 1). */
static inline double cevo_uniform(uint64_t *state)
{
    return (double)(cevo_random(state) >> 11) * 0x1p-53;
}

/* Maps a key to [0, bound), keeping the keys' order. */
static inline uint64_t cevo_scale(uint64_t key, uint64_t bound)
{
    return (uint64_t)(((unsigned __int128)key * bound) >> 64);
}

/* In [0, bound). */
static inline uint64_t cevo_below(uint64_t *state, uint64_t bound)
{
    return cevo_scale(cevo_random(state), bound);
}
