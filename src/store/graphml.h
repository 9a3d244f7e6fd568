/* Graphs as GraphML, for Gephi, Cytoscape and igraph. Both functions are local. */
#pragma once

#include "store/reader.h"

#include <stdio.h>

/* A vertex for each row of /events, with its columns, and an arc for each row of /links. */
int cevo_graphml_evolution(const cevo_reader *reader, FILE *out);

/* One snapshot's nodes and edges. A node's `community` is the largest that it is in, and
 * `communities` lists them all. A snapshot of -1 is the last. */
int cevo_graphml_snapshot(const cevo_reader *reader, int32_t snapshot, FILE *out);
