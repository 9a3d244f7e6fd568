#include "kernels/huffman.h"

#include <stdlib.h>

/* A leaf, whose id is its slot, or a fork, whose id is n plus its number. */
typedef struct {
    int64_t count, id;
} subtree;

static int compare_subtrees(const void *left, const void *right)
{
    const subtree *a = left, *b = right;
    return a->count != b->count ? CEVO_ORDER(a->count, b->count) : CEVO_ORDER(a->id, b->id);
}

/* The turn that leads to each id. Forks are made in order of count, so two queues replace a heap
 * (van Leeuwen 1976). */
static uint32_t *join_rarest(const int64_t *counts, int64_t n)
{
    g_autofree subtree *queue = CEVO_NEW(subtree, 2 * n);
    for (int64_t v = 0; v < n; v++) queue[v] = (subtree){counts[v], v};
    qsort(queue, n, sizeof *queue, compare_subtrees);

    uint32_t *turn_to = CEVO_NEW(uint32_t, 2 * n);
    for (int64_t made = n, leaf = 0, fork = n; made < 2 * n - 1; made++) {
        int64_t number = 2 * n - 2 - made;
        queue[made].id = n + number;
        for (int branch = 0; branch < 2; branch++) {
            bool take_leaf = leaf < n && (fork == made || queue[leaf].count <= queue[fork].count);
            subtree child = queue[take_leaf ? leaf++ : fork++];
            queue[made].count += child.count;
            turn_to[child.id] = (uint32_t)(2 * number + branch);
        }
    }
    return turn_to;
}

cevo_huffman cevo_huffman_new(const int64_t *counts, cevo_slot n)
{
    g_autofree uint32_t *turn_to = join_rarest(counts, n);
    const uint32_t *turn_to_fork = turn_to + n;
    g_autofree uint8_t *depth = CEVO_NEW(uint8_t, n);
    for (cevo_slot fork = 1; fork < n - 1; fork++) depth[fork] = depth[turn_to_fork[fork] / 2] + 1;

    cevo_huffman code = {CEVO_NEW(int64_t, n + 1)};
    for (cevo_slot v = 0; v < n; v++) {
        int length = n > 1 ? depth[turn_to[v] / 2] + 1 : 0;
        code.offsets[v + 1] = code.offsets[v] + length;
        code.longest = MAX(code.longest, length);
    }
    code.turns = CEVO_NEW(uint32_t, code.offsets[n]);
    for (cevo_slot v = 0; v < n; v++) {
        uint32_t turn = turn_to[v];
        for (int64_t at = code.offsets[v + 1]; at-- > code.offsets[v];) {
            code.turns[at] = turn;
            turn = turn_to_fork[turn / 2];
        }
    }
    return code;
}

void cevo_huffman_clear(cevo_huffman *code)
{
    g_free(code->offsets);
    g_free(code->turns);
    *code = (cevo_huffman){0};
}
