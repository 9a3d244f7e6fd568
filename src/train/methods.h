/* A method is a list of feature families and a classifier: one row in methods.c. */
#pragma once

#include "train/classifier.h"

typedef struct {
    const char *name, *about;
    const char *families; /* a comma list, as selection.h reads it */
    const cevo_classifier *classifier;
    bool chained; /* a row also holds the features of the community's ancestors */
} cevo_method;

extern const cevo_catalogue cevo_method_table, cevo_classifier_table;

/* Local. The method's classifier, or the one that --classifier names. */
const cevo_classifier *cevo_classifier_for(const cevo_method *method, const cevo_settings *settings,
                                           cevo_error *err);

/* Local. The rows of cevo_family_table that the method's features, or --families, come from. */
GPtrArray *cevo_families_for(const cevo_method *method, const cevo_settings *settings,
                             cevo_error *err);
