#include "train/methods.h"

#include "features/family.h"

#define TURNOVER \
    "sequential.join_ratio,sequential.left_ratio,sequential.lifespan,sequential.jaccard"

static const cevo_method methods[] = {
    {"fused",
     "Ours: shape, the timing of contacts, and rehearsals of the next snapshot; boosted trees.",
     "core,structural,sequential,behaviour,activity,rehearsal", &cevo_boosted},
    {"mcep", "Roles and mesoscopic factors along a chain; logistic regression.",
     "overall,roles,mesoscopic", &cevo_logistic, .chained = true},
    {"mfpsf", "Four families of features and an embedding; a random forest.",
     "core,structural,sequential,behaviour,potential", &cevo_forest},

    {"sgci", "MCEP's baseline: leadership, density, cohesion and size.",
     "hierarchy.leadership,structural.density,structural.cohesion,structural.size", &cevo_logistic,
     .chained = true},
    {"cfcr", "MCEP's baseline: rates of change.",
     "structural.size:rate,structural.density:rate,structural.cohesion:rate,"
     "structural.clustering:rate,structural.degree_mean:rate,"
     "structural.closeness_mean:rate,structural.betweenness_mean:rate,"
     "core.count:rate,core.degree:rate,core.closeness:rate",
     &cevo_logistic, .chained = true},
    {"patoc", "MCEP's baseline: structure, its changes, and leaders.",
     "structural.size_ratio,core.ratio,structural.density,structural.cohesion,"
     "structural.clustering,hierarchy.assortativity,structural.degree_mean,"
     "structural.closeness_mean,overall.local_eigenvector,"
     "core.degree,core.closeness,hierarchy.core_eigenvector,"
     "sequential.size_ratio_change,core.ratio:change,sequential.density_change,"
     "sequential.cohesion_change,sequential.clustering_change,"
     "hierarchy.assortativity:change,sequential.degree_mean_change,"
     "sequential.closeness_mean_change,overall.local_eigenvector:change,"
     "behaviour.pre_form,behaviour.pre_continue,behaviour.pre_merge,"
     "behaviour.pre_split",
     &cevo_logistic},
    {"cnode2vec", "MCEP's baseline: the members' node2vec vectors.", "node2vec", &cevo_logistic,
     .chained = true},
    {"cline", "MCEP's baseline: the members' LINE vectors.", "line", &cevo_logistic,
     .chained = true},
    {"mcep-gb", "MCEP with roles from the global features alone.",
     "overall,global_roles,global_mesoscopic", &cevo_logistic, .chained = true},
    {"mcep-gl", "MCEP without mesoscopic features.", "overall,roles", &cevo_logistic,
     .chained = true},
    {"mcep-g", "MCEP with global roles, and without mesoscopic features.", "overall,global_roles",
     &cevo_logistic, .chained = true},

    {"pan", "MF-PSF's baseline F_1: structure, and DeepWalk without propagation.",
     "structural,deepwalk", &cevo_forest},
    {"pavlopoulou", "MF-PSF's baseline F_2: structure and turnover along a chain.",
     "structural,extent," TURNOVER ",behaviour", &cevo_forest, .chained = true},
    {"takaffoli", "MF-PSF's baseline F_3: structure, history and influential members.",
     "structural.size,structural.density,structural.clustering,structural.cohesion,"
     "structural.degree_mean,structural.closeness_mean,extremes,"
     "sequential.size_change,sequential.density_change,sequential.clustering_change,"
     "sequential.cohesion_change,sequential.degree_mean_change,"
     "sequential.closeness_mean_change," TURNOVER ",behaviour",
     &cevo_forest},
};

const cevo_catalogue cevo_method_table = CEVO_CATALOGUE("method", methods);

typedef struct {
    const char *name, *about;
    const cevo_classifier *classifier;
} classifier_row;

static const classifier_row classifiers[] = {
    {"own", "The one that the method comes with."},
    {"logistic", "Logistic regression, with SMOTE.", &cevo_logistic},
    {"forest", "A random forest.", &cevo_forest},
    {"boosted", "Gradient-boosted trees.", &cevo_boosted},
};

const cevo_catalogue cevo_classifier_table = CEVO_CATALOGUE("classifier", classifiers);

const cevo_classifier *cevo_classifier_for(const cevo_method *method, const cevo_settings *settings,
                                           cevo_error *err)
{
    const classifier_row *row = cevo_lookup(&cevo_classifier_table, settings->classifier, err);
    return row && row->classifier ? row->classifier : method->classifier;
}

GPtrArray *cevo_families_for(const cevo_method *method, const cevo_settings *settings,
                             cevo_error *err)
{
    bool own = g_str_equal(settings->families, "own");
    g_auto(GStrv) entries = g_strsplit(own ? method->families : settings->families, ",", -1);
    for (char **entry = entries; *entry; entry++) (*entry)[strcspn(*entry, ".:")] = '\0';
    g_autofree char *families = g_strjoinv(",", entries);
    return cevo_lookup_list(&cevo_family_table, families, err);
}
