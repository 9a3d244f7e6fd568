/* The fused method's classifier: gradient-boosted trees on the log loss. */
#include "train/trees.h"

#include <math.h>

static void *fit(cevo_training *training, const bool *labels, uint64_t key)
{
    void *model = cevo_trees_begin(training, labels, key, "binary:logistic");
    cevo_trees_set(model, "max_depth", 4);
    cevo_trees_set(model, "eta", 0.08);
    cevo_trees_set(model, "lambda", 10);
    cevo_trees_set(model, "subsample", 0.7);
    cevo_trees_set(model, "colsample_bynode", 0.3);
    cevo_trees_set(model, "min_child_weight", 3);
    cevo_trees_grow(model, training, training->settings->trees);
    return model;
}

const cevo_classifier cevo_boosted = {
    .name = "boosted",
    .cost = 6,
    .saved_type = CEVO_BYTE,
    .saved_as = CEVO_TREES_SAVED_AS,
    fit,
    cevo_trees_predict,
    cevo_trees_explain_exactly,
    cevo_trees_weigh,
    cevo_trees_save,
    cevo_trees_load,
    cevo_trees_free,
};
