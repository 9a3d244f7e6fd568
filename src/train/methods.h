/* A method is a list of feature families and a classifier: one row in methods.c. */
#pragma once

#include "train/classifier.h"

typedef struct {
    const char *name, *about;
    const char *families; /* a comma list */
    const cevo_classifier *classifier;
    bool chained; /* a row also holds the features of the community's ancestors */
} cevo_method;

extern const cevo_catalogue cevo_method_table;
