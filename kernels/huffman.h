/* Huffman's code, as paths through a binary tree. */
#pragma once

#include "kernels/graph.h"

/* Leaf v's path from the root is turns[offsets[v] .. offsets[v + 1]), and a turn is twice a fork's
 * number plus the branch taken. The n - 1 forks are numbered by falling count, from the root. */
typedef struct {
    int64_t *offsets;
    uint32_t *turns;
    int longest;
} cevo_huffman;

/* For n >= 1 positive counts. Ties go by slot. */
cevo_huffman cevo_huffman_new(const int64_t *counts, cevo_slot n);
void cevo_huffman_clear(cevo_huffman *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_huffman, cevo_huffman_clear)
