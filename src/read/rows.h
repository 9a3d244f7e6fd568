/* Blocks of lines to contacts. Local. */
#pragma once

#include "read/dictionary.h"
#include "read/layout.h"
#include "read/stream.h"

/* The first line at which this rank met something. */
typedef struct {
    bool met;
    int64_t block, line; /* the block's offset, and the lines above it in that block */
    char text[384];
} cevo_remark;

typedef struct {
    int64_t offset, lines;
} cevo_block_size;

/* A contact whose time depends on how the whole column is spelt. */
typedef struct {
    int64_t contact;
    double value[CEVO_READINGS];
} cevo_doubt;

typedef struct {
    uint64_t seed;
    cevo_layout layout; /* of the current file */
    double snapshot;    /* its time, if it has no time column */
    int reading;        /* the one that the user chose, or -1 */

    cevo_contact *contacts;
    double *weights;
    int64_t count, room, comments;
    cevo_dictionary dictionary;
    GArray *doubts;

    GArray *blocks; /* of the current file */
    cevo_remark fault, doubt, against[CEVO_READINGS];
} cevo_parser;

cevo_parser cevo_parser_new(uint64_t seed);

/* Adds the rows of a block, which it may overwrite. Stops at a fault, and then returns false. */
bool cevo_parser_take(cevo_parser *parser, GString *block, int64_t offset);

void cevo_parser_clear(cevo_parser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_parser, cevo_parser_clear)

/* Why `name` cannot be a node's, or NULL. */
const char *cevo_name_fault(cevo_field name);
