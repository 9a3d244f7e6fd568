/* Which column of an edge list is which. Local. */
#pragma once

#include "base/settings.h"
#include "read/head.h"

enum { CEVO_SOURCE, CEVO_TARGET, CEVO_TIME, CEVO_WEIGHT, CEVO_ROLES };

/* Plain bytes, so that it can be broadcast. */
typedef struct {
    char separator;
    int width;              /* 0 if the file has no row */
    int first_line;         /* the lines above the first row */
    int column[CEVO_ROLES]; /* from 0; -1 for no time or no weight */
    cevo_time_kind time_kind;
    bool may_have_hashtags;       /* the first column holds text */
    bool by_position;             /* only its place says that the time column is one */
    char titles[CEVO_ROLES][128]; /* empty without a header */

    char summary[1024], table[4096]; /* all of this in a line, and with a line a column */
    char excerpt[640];               /* the first rows */
    char suggestion[16];             /* where the user must give --columns, the likeliest */
} cevo_layout;

/* Decides from `text`, the file's first lines. A file that is one snapshot needs no time. `name` is
 * for messages. */
int cevo_layout_find(const GString *text, const char *name, bool is_snapshot,
                     const cevo_settings *settings, cevo_layout *layout, cevo_error *err);
