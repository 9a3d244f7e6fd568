/* Principal component analysis, of standardised columns. */
#pragma once

#include "kernels/arrays.h"

/* An array of axes has a row for each column of the data: these, and then its loadings. */
enum { CEVO_AXIS_MEAN, CEVO_AXIS_SCALE, CEVO_AXIS_LOADINGS };

/* The `count` <= `columns` leading axes of x[rows][columns], by falling variance. One with no
 * variance has loadings of 0. The caller frees them. */
double *cevo_principal_axes(const float *x, int64_t rows, int columns, int count);

/* Fills components[rows][count]. A row's components do not depend on the other rows. */
void cevo_project(const double *axes, const float *x, int64_t rows, int columns, int count,
                  float *components);
