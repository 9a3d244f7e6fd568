/* An output is written in a folder beside it, NAME.unfinished, and gets its own name only once it
 * is whole. The folder lasts past the job only if it holds checkpoints. */
#pragma once

#include "base/settings.h"
#include "mpi/team.h"

typedef struct {
    const char *path;
    char *partial; /* the name to write to; NULL before it is reserved and after it is published */
    char *folder, *lock_path;
    int lock; /* the owner's descriptor */
    bool replaces, owner;
} cevo_output;

/* Collective. Fails now, not after the work, if `path` cannot be written, is one of the inputs, is
 * being written by another job, or exists without --force or --resume. Removes what a killed job
 * left half written. */
int cevo_output_reserve(cevo_team team, const char *path, const cevo_settings *settings,
                        cevo_output *output, cevo_error *err);

/* Local. The path of a file in the folder, which lasts until the output is published. The caller
 * frees it. */
char *cevo_output_aside(const cevo_output *output, const char *name);

/* Local. Whether the disk has room for so many bytes, and some to spare. */
bool cevo_output_has_room(const cevo_output *output, int64_t bytes);

/* Collective. Flushes the file to disk, renames it, and removes the folder. */
int cevo_output_publish(cevo_team team, cevo_output *output, cevo_error *err);

/* Local. Removes the file unless it was published. */
void cevo_output_clear(cevo_output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_output, cevo_output_clear)
