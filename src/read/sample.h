/* The first lines of a table: its separator, its header and what its columns hold. Local. */
#pragma once

#include "read/times.h"

enum { CEVO_MOST_COLUMNS = 64 }; /* later ones are allowed, and never used */

typedef struct {
    char *name;          /* from the header, or NULL */
    cevo_time_kind kind; /* of most of its values */
    bool only_time;      /* most of them are dates or Unix times */
    GHashTable *values;  /* how often each occurs */
} cevo_column;

typedef struct {
    char separator;
    int width;        /* the fields in most rows; 0 if there is no row */
    int header_width; /* 0 if there is no header */
    int first_line;   /* the lines above the first row */
    int titles;       /* those of them that are not blank, comments or the header */
    bool konect;      /* a comment says that the third column is a weight */
    cevo_column columns[CEVO_MOST_COLUMNS];
    GString *excerpt; /* the header and first rows, for a message */
} cevo_sample;

/* `text` is whole lines. `is_title` recognises a column's name. */
void cevo_sample_take(const GString *text, int least_width, bool is_title(const char *name),
                      cevo_sample *sample);

/* The share of two columns' distinct values that are in both. */
double cevo_sample_overlap(const cevo_sample *sample, int a, int b);

void cevo_sample_clear(cevo_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_sample, cevo_sample_clear)
