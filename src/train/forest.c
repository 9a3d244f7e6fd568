/* MF-PSF's classifier, a random forest: one round of parallel trees with squared error on the 0/1
 * label. One logistic round could not give a probability near 0 or 1. */
#include "train/trees.h"

#include <math.h>

static void *fit(cevo_training *training, const bool *labels, uint64_t key)
{
    int leaf = training->settings->leaf;
    void *model = cevo_trees_begin(training, labels, NULL, key, "reg:squarederror");
    cevo_trees_set(model, "num_parallel_tree", training->settings->trees);
    cevo_trees_set(model, "max_depth", training->settings->depth);
    cevo_trees_set(model, "eta", 1);
    cevo_trees_set(model, "lambda", 0);
    cevo_trees_set(model, "subsample", 0.63); /* the distinct rows in a bootstrap sample */
    cevo_trees_set(model, "colsample_bynode", 1 / sqrt(training->x.columns));
    cevo_trees_set(model, "min_child_weight",
                   leaf ? leaf : ceil(sqrt((double)training->x.rows) / 2));
    cevo_trees_grow(model, training, 0);
    return model;
}

static void predict(void *model, cevo_matrix x, float *probabilities)
{
    cevo_trees_predict(model, x, NULL, probabilities);
}

static void explain(void *model, cevo_matrix x, float *contributions)
{
    cevo_trees_explain(model, x, CEVO_SAABAS, contributions);
}

const cevo_classifier cevo_forest = {
    .name = "forest",
    .cost = 10,
    .saved_type = CEVO_BYTE,
    .saved_as = CEVO_TREES_SAVED_AS,
    fit,
    predict,
    explain,
    cevo_trees_weigh,
    cevo_trees_save,
    cevo_trees_load,
    cevo_trees_free,
};
