#pragma once

#include <stdint.h>

/* By rows. */
typedef struct {
    int64_t rows;
    int columns;
    float *values;
} cevo_matrix;

static inline float *cevo_matrix_row(cevo_matrix matrix, int64_t row)
{
    return matrix.values + row * matrix.columns;
}
