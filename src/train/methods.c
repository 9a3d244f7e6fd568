#include "train/methods.h"

static const cevo_method methods[] = {
    {"fused",
     "Ours: shape, the timing of contacts, and rehearsals of the next snapshot; boosted trees.",
     "core,structural,sequential,behaviour,activity,rehearsal", &cevo_boosted},
    {"mcep", "Roles and mesoscopic factors along a chain; logistic regression.",
     "overall,roles,mesoscopic", &cevo_logistic, .chained = true},
    {"mfpsf", "Four families of features and an embedding; a random forest.",
     "core,structural,sequential,behaviour,potential", &cevo_forest},
};

const cevo_catalogue cevo_method_table = CEVO_CATALOGUE("method", methods);
