/* What a run stores before training. Each function is collective on the writer's team. */
#pragma once

#include "features/workshop.h"
#include "store/writer.h"

/* A batch's snapshots, edges, members, links, events and features. Each rank writes its own rows.
 */
void cevo_record_batch(cevo_writer *writer, const cevo_workshop *workshop);

/* Collective on `world`, after the parallel writer has closed: only one rank may write strings, so
 * the root takes the names from each rank in turn. */
int cevo_record_names(cevo_team world, const cevo_output *output, const cevo_names *names,
                      cevo_error *err);

extern const cevo_schema cevo_usage_schema; /* of cevo_stage_use */

/* Local. The table that holds such blocks. */
const char *cevo_table_of(cevo_block_kind kind);

/* Local. The caller frees it. */
char *cevo_library_versions(void);

/* The settings, and the versions of cevo and its libraries. */
void cevo_record_provenance(cevo_writer *writer, const cevo_settings *settings, int ranks);
