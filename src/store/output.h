/* An output is written under a temporary name, and gets its own only once it is whole. */
#pragma once

#include "base/settings.h"
#include "mpi/team.h"

typedef struct {
    const char *path;
    char *partial; /* the name to write to; NULL before it is reserved and after it is published */
    bool force, owner;
} cevo_output;

/* Collective. Fails now, not after the work, if `path` cannot be written, is one of the inputs, or
 * exists without --force. */
int cevo_output_reserve(cevo_team team, const char *path, const cevo_settings *settings,
                        cevo_output *output, cevo_error *err);

/* Collective. Flushes the file to disk and renames it. */
int cevo_output_publish(cevo_team team, cevo_output *output, cevo_error *err);

/* Local. Removes the file unless it was published. */
void cevo_output_clear(cevo_output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_output, cevo_output_clear)
