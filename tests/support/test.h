/* What every C test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kernels/graph.h"
#include "kernels/random.h"
#include "mpi/runtime.h"

#include <math.h>

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

/* cmocka 1.1.5 compares only floats. NaN fails. */
#define assert_near(actual, expected, tolerance) \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *expression,
                const char *file, int line);

/* For tests/mpi: runs the tests on every rank, and ends the job at the first failure, because the
 * other ranks would wait for the failed one for ever. */
extern cevo_team world;
#define run_on_all_ranks(tests) run_collectively(tests, G_N_ELEMENTS(tests))
int run_collectively(const struct CMUnitTest *tests, size_t count);

/* `blocks` equal blocks, in slot order, with these chances of an edge within and between them.
 * A ring within each block leaves no node alone. */
cevo_graph planted_graph(cevo_slot n, int blocks, double within, double between, uint64_t seed);

/* Ascending identities for n slots. The caller frees them. */
cevo_node *some_nodes(cevo_slot n, uint64_t seed);
