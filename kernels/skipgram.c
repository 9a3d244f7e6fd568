#include "kernels/skipgram.h"

#include "kernels/random.h"

enum { CACHE_LINE = 64 };

cevo_model cevo_model_new(const cevo_node *nodes, cevo_slot n, size_t outputs, int dimensions)
{
    size_t stride = (size_t)(dimensions + CEVO_ROW_UNIT - 1) / CEVO_ROW_UNIT * CEVO_ROW_UNIT;
    size_t rows = n + outputs;
    char *memory = cevo_allocate(rows * stride * sizeof(float) + CACHE_LINE, 1);
    float *inputs = (float *)(memory + -(uintptr_t)memory % CACHE_LINE);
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

cevo_skipgram_step *cevo_skipgram_for(int lanes)
{
    return lanes == 16 ? cevo_skipgram_16 : lanes == 8 ? cevo_skipgram_8 : cevo_skipgram_4;
}
