/* The stretch of time that the data cover. */
#pragma once

#include "windows/spans.h"

/* Equal on all ranks. */
typedef struct {
    double start, end;
    bool start_declared;
    cevo_span tick; /* the times' resolution; empty if they have none */
    int64_t rows;   /* between start and end */
    int64_t strays;
} cevo_coverage;

/* Collective. Leaves out stray times, where --start and --end do not say otherwise. */
int cevo_coverage_find(cevo_team world, const cevo_stream *stream, const cevo_settings *settings,
                       cevo_coverage *coverage, cevo_error *err);

/* Collective. The rows on all ranks with start <= time < end. */
int64_t cevo_rows_between(cevo_team world, const cevo_stream *stream, double start, double end);

uint64_t cevo_common_divisor(uint64_t a, uint64_t b);
