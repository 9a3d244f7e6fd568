/* Failures are recorded locally, agreed collectively (mpi/team.h) and printed once, by main. */
#pragma once

#include <glib.h>

/* Also the exit codes. */
enum { CEVO_OK = 0, CEVO_FAILED = 1, CEVO_BAD_INPUT = 2, CEVO_STOPPED = 75 };

typedef struct {
    int code;
    char text[2048];
} cevo_error;

/* Local. Keeps the first failure and returns its code. */
int cevo_fail(cevo_error *err, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For a failure that ranks cannot agree on, because others may be blocked inside a library:
 * prints it and ends the whole job with CEVO_FAILED. */
_Noreturn void cevo_fatal(const char *format, ...) G_GNUC_PRINTF(1, 2);
