#include "kernels/skipgram.h"

#include "kernels/random.h"

#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* Zeroed, aligned, and inside *memory, which the caller frees. Rows are visited at random, so a
 * large array asks for large pages. */
static float *allocate_floats(size_t count, void **memory)
{
    size_t bytes = count * sizeof(float),
           alignment = bytes < 4 * HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    *memory = cevo_allocate(bytes + alignment, 1);
    float *start = (float *)((char *)*memory + -(uintptr_t)*memory % alignment);
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE) madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return start;
}

cevo_model cevo_model_new(const cevo_node *nodes, cevo_slot n, size_t outputs, int dimensions)
{
    size_t stride = (size_t)(dimensions + CEVO_ROW_UNIT - 1) / CEVO_ROW_UNIT * CEVO_ROW_UNIT;
    size_t rows = n + outputs;
    void *memory;
    float *inputs = allocate_floats(rows * stride, &memory);
    for (cevo_slot v = 0; v < n; v++) {
        uint64_t state = cevo_key(nodes[v], UINT64_MAX);
        for (int d = 0; d < dimensions; d++)
            inputs[v * stride + d] = (float)((2 * cevo_uniform(&state) - 1) / dimensions);
    }
    return (cevo_model){inputs, inputs + n * stride, rows, stride, memory};
}

void cevo_model_clear(cevo_model *model)
{
    g_free(model->memory);
    *model = (cevo_model){0};
}

cevo_targets cevo_targets_new(size_t most)
{
    size_t room = (most / CEVO_TARGET_SLACK + 2) * CEVO_TARGET_SLACK;
    void *memory;
    float *start = allocate_floats(4 * room, &memory);
    return (cevo_targets){(int32_t *)start, start + room, start + 2 * room, start + 3 * room,
                          memory};
}

void cevo_targets_clear(cevo_targets *targets)
{
    g_free(targets->memory);
    *targets = (cevo_targets){0};
}

cevo_skipgram_step *cevo_skipgram_for(int lanes)
{
    return lanes == 16 ? cevo_skipgram_16 : lanes == 8 ? cevo_skipgram_8 : cevo_skipgram_4;
}
