/* One file of an edge list, shared among the ranks. */
#pragma once

#include "read/rows.h"

/* A remark, as all ranks agree on it. */
typedef struct {
    int64_t order; /* rises with the file and then the line; 0 if no rank made the remark */
    char place[1024], text[384]; /* "edges.txt:12" */
} cevo_finding;

typedef struct {
    int64_t files;
    cevo_finding doubt, against[CEVO_READINGS];
} cevo_findings;

/* Collective. Adds this rank's share of the file's rows to the parser, and leaves the layout there.
 * An error names the first faulty line. */
int cevo_file_read(cevo_team world, const char *path, bool is_snapshot,
                   const cevo_settings *settings, cevo_parser *parser, cevo_findings *findings,
                   cevo_error *err);
