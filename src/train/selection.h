/* The stored features that a method takes from one community, as --families spells them: FAMILY or
 * FAMILY.FEATURE, and after either :change or :rate, to compare it with the parent's.
 * Local; failures go to the reader. */
#pragma once

#include "store/reader.h"

typedef enum { CEVO_AS_STORED, CEVO_CHANGE, CEVO_RATE_OF_CHANGE } cevo_comparison;

typedef struct {
    int family, column; /* in `families`, and in its stored matrix */
    cevo_comparison comparison;
} cevo_pick;

typedef struct {
    GPtrArray *families; /* the paths of their matrices */
    GArray *picks;
    GPtrArray *names, *meanings; /* of the picks */
    bool compares;               /* some pick needs the parent */
} cevo_selection;

/* Each feature of the list once, but none that the run's input did not allow. `method` is whose
 * list it is, or NULL for the user's. Clear it whether or not the reader fails. */
cevo_selection cevo_select(const cevo_reader *reader, const char *list, const char *method);

/* The difference from the parent's value, or that over the size of the parent's value. The rate of
 * a change from 0 is 0. */
float cevo_compare_with_parent(cevo_comparison comparison, float own, float parents);

void cevo_selection_clear(cevo_selection *selection);
