/* The body of cevo_skipgram_step, for any width of register. The file that includes it defines
 * LANES, the attribute LEVEL that allows so many, and the function's name, STEP. */
#pragma once

#include "kernels/dispatch.h"
#include "kernels/skipgram.h"

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t bits __attribute__((vector_size(4 * LANES)));

#define EACH_OF_4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#if LANES == 4
#define EACH_LANE(f) EACH_OF_4(f, 0)
#elif LANES == 8
#define EACH_LANE(f) EACH_OF_4(f, 0), EACH_OF_4(f, 4)
#else
#define EACH_LANE(f) EACH_OF_4(f, 0), EACH_OF_4(f, 4), EACH_OF_4(f, 8), EACH_OF_4(f, 12)
#endif

/* Lane i of the result is lane f(i) of a and b laid end to end. */
#ifdef __clang__
#define PICK(a, b, f) __builtin_shufflevector(a, b, EACH_LANE(f))
#else
#define PICK(a, b, f) __builtin_shuffle(a, b, (bits){EACH_LANE(f)})
#endif

/* A quad is four lanes, within which shuffles are cheapest. */
#define EVEN_LANE(i) ((i) / 4 * 4 + (i) % 2 * 2 + (i) / 2 % 2 * LANES)
#define ODD_LANE(i) (EVEN_LANE(i) + 1)
#define EVEN_QUAD(i) ((i) / 4 * 8 + (i) % 4)
#define ODD_QUAD(i) (EVEN_QUAD(i) + 4)

LEVEL CEVO_INLINE floats add_lanes(floats a, floats b)
{
    return PICK(a, b, EVEN_LANE) + PICK(a, b, ODD_LANE);
}

LEVEL CEVO_INLINE floats add_quads(floats a, floats b)
{
    return PICK(a, b, EVEN_QUAD) + PICK(a, b, ODD_QUAD);
}

/* The empty statement keeps GCC from working out each register's address on its own. */
LEVEL CEVO_INLINE floats *row_of(floats *outputs, int32_t row, size_t width)
{
    floats *start = (floats *)((char *)outputs + row * width * sizeof(floats));
    __asm__("" : "+r"(start));
    return start;
}

LEVEL CEVO_INLINE floats product(const floats *input, const floats *output, size_t width)
{
    floats sum = input[0] * output[0];
    for (size_t k = 1; k < width; k++) sum += input[k] * output[k];
    return sum;
}

/* The dot products with four rows, each still spread over one lane of every quad. */
LEVEL CEVO_INLINE floats four_products(const floats *input, floats *outputs, const int32_t *rows,
                                       size_t width)
{
    floats sums[4];
    for (int r = 0; r < 4; r++) sums[r] = product(input, row_of(outputs, rows[r], width), width);
    return add_lanes(add_lanes(sums[0], sums[1]), add_lanes(sums[2], sums[3]));
}

/* The dot products with LANES rows, of which the first `count` matter. */
LEVEL CEVO_INLINE floats products(const floats *input, floats *outputs, const int32_t *rows,
                                  int count, size_t width)
{
    floats low = four_products(input, outputs, rows, width);
    if (LANES == 4) return low;
    low = add_quads(low, four_products(input, outputs, rows + 4, width));
    if (LANES == 8) return low;
    if (count <= 8) return add_quads(low, low);
    return add_quads(low, add_quads(four_products(input, outputs, rows + 8, width),
                                    four_products(input, outputs, rows + 12, width)));
}

/* Within 0.0003, from exp |x| as the eighth power of a cubic. Overflow gives exactly 0 or 1. */
LEVEL CEVO_INLINE floats sigmoid(floats x)
{
    bits sign = (bits)x & INT32_MIN;
    floats size = (floats)((bits)x ^ sign);
    floats power = (1 + size * (1.0F / 8)) + size * size * (1.0F / 128 + size * (1.0F / 3072));
    for (int i = 0; i < 3; i++) power *= power;
    return 0.5F + (floats)((bits)(0.5F - 1 / (1 + power)) ^ sign);
}

/* Moves four registers' worth of the input and of each output towards the other. */
LEVEL CEVO_INLINE void pull(floats *input, floats *outputs, const int32_t *rows, const float *gains,
                            int count, size_t width)
{
    floats before[4], after[4];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) before[k] = after[k] = input[k];
    for (int i = 0; i < count; i++) {
        volatile floats *output = row_of(outputs, rows[i], width); /* so that it is loaded once */
        float gain = gains[i];
        for (int k = 0; k < 4; k++) {
            floats old = output[k];
            after[k] += gain * old;
            output[k] = old + gain * before[k];
        }
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) input[k] = after[k];
}

/* `width` is a row's length in registers. The sigmoids have a loop of their own, where their long
 * latencies overlap. */
LEVEL CEVO_INLINE void step(const cevo_model *model, cevo_slot slot, cevo_targets targets,
                            int count, float rate, size_t width)
{
    floats *input = (floats *)model->inputs + slot * width, *outputs = (floats *)model->outputs;
    const floats *trials = (floats *)targets.trials, *successes = (floats *)targets.successes;
    floats *gains = (floats *)targets.gains;
    for (int i = 0; i < count; i += LANES)
        gains[i / LANES] = products(input, outputs, targets.rows + i, count - i, width);
    for (int b = 0; b * LANES < count; b++)
        gains[b] = rate * successes[b] - rate * trials[b] * sigmoid(gains[b]);
    for (size_t k = 0; k < width; k += 4)
        pull(input + k, outputs + k, targets.rows, targets.gains, count, width);
}

LEVEL void STEP(const cevo_model *model, cevo_slot input, const cevo_targets *targets, int count,
                float rate)
{
    /* A constant width unrolls the loops over a row. */
    if (model->stride == CEVO_ROW_UNIT)
        step(model, input, *targets, count, rate, CEVO_ROW_UNIT / LANES);
    else
        step(model, input, *targets, count, rate, model->stride / LANES);
}
