/* Files as blocks of whole lines. Everything here is local. */
#pragma once

#include "base/error.h"
#include "kernels/arrays.h"

enum { CEVO_LONGEST_LINE = 4 << 20 };

typedef struct {
    const char *name; /* for messages */
    GString *block;   /* whole lines, each with its line end */
    int64_t offset;   /* of the block in the unpacked text */
    int64_t size;     /* of a file that can be read in ranges; otherwise 0 */
    bool ended;       /* no block follows this one */

    int descriptor;
    struct archive *archive;
    GString *rest;
    int64_t position, stop;
} cevo_source;

/* Opens a plain or packed file, or standard input for "-", and reads the first block, which must be
 * text. Borrows `path`. Close the source whether or not this fails. */
int cevo_source_open(cevo_source *source, const char *path, cevo_error *err);

/* Opens the lines of a plain file that begin in bytes (first, end], or [0, end], and reads the
 * first block. */
int cevo_source_open_range(cevo_source *source, const char *path, int64_t first, int64_t end,
                           cevo_error *err);

/* Reads the next block. A line past the limit is cut a little beyond it, and ends the source. */
int cevo_source_next(cevo_source *source, cevo_error *err);

void cevo_source_close(cevo_source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_source, cevo_source_close)

const char *cevo_source_name(const char *path);

/* Appends the paths of a folder's data files, with 2 before 10. `paths` owns them. */
int cevo_folder_list(const char *folder, GPtrArray *paths, cevo_error *err);
