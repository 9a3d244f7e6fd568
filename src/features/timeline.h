/* When each pair was in contact, from --lookback windows ago until the snapshot's end. Local.
 * Time is an age: the steps from a contact to the end, so always above 0. */
#pragma once

#include "features/sheet.h"

typedef struct cevo_timeline {
    /* Every node and pair in contact in that time. The graph has slots of its own. */
    cevo_node *nodes;
    cevo_graph graph;
    cevo_slot *slots;     /* for each of the snapshot's slots */
    int64_t *pair_of_arc; /* beside graph.neighbours */

    /* Pair p's contacts are starts[p] .. starts[p + 1] - 1, youngest first. */
    int64_t pair_count, *starts;
    cevo_pair *pairs; /* rising, with u < v */
    float *ages;
    double *weights; /* NULL without a column of them */

    /* The ages at which these began. */
    float history, window, staying; /* the last is what the next window shares; 0 for nothing */
} cevo_timeline;

/* Built when a family first asks for it. */
const cevo_timeline *cevo_timeline_of(cevo_sheet *sheet);

/* Pair p's contacts with young < age <= old. */
cevo_range cevo_contacts_aged(const cevo_timeline *timeline, int64_t pair, float young, float old);

void cevo_timeline_free(cevo_timeline *timeline);
