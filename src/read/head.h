/* The first lines of a table: its separator, its header and what its columns hold. Local. */
#pragma once

#include "read/times.h"

enum { CEVO_MOST_COLUMNS = 64 }; /* later ones are allowed, and never used */

typedef struct {
    char *name;          /* from the header, or NULL */
    char *example;       /* its value in the first row */
    cevo_time_kind kind; /* of most of its values */
    bool only_time;      /* most of them are dates or Unix times */
    GHashTable *values;  /* how often each occurs */
} cevo_head_column;

typedef struct {
    char separator;
    int width;        /* the fields in most rows; 0 if there is no row */
    int header_width; /* 0 if there is no header */
    int first_line;   /* the lines above the first row */
    int titles;       /* those of them that are not blank, comments or the header */
    bool konect;      /* a comment says that the third column is a weight */
    bool bipartite;   /* or that the two ends are numbered separately */
    cevo_head_column columns[CEVO_MOST_COLUMNS];
    GString *excerpt; /* the header and first rows, for a message */
} cevo_head;

/* `text` is whole lines. `is_title` recognises a column's name. */
void cevo_head_take(const GString *text, int least_width, bool is_title(const char *name),
                    cevo_head *head);

/* The share of two columns' distinct values that are in both. */
double cevo_head_overlap(const cevo_head *head, int a, int b);

void cevo_head_clear(cevo_head *head);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_head, cevo_head_clear)
