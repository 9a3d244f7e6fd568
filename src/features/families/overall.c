/* MCEP's overall community features (its section 3.1). */
#include "features/family.h"
#include "features/node_features.h"

static const cevo_term terms[] = {
    {"size", "number of members"},
    {"density", "share of members' pairs in contact"},
    {"cohesion", "how much denser it is inside than towards the outside"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    cevo_columns_add_terms(columns, terms, G_N_ELEMENTS(terms));
    cevo_columns_add_node_means(columns, "", "members'");
}

static void compute(const cevo_task *task)
{
    const cevo_node_features *local = cevo_local_features(task->sheet);
    const cevo_node_features *global = cevo_global_features(task->sheet);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        cevo_community_shape shape = cevo_shape_of(task->snapshot, local, c);
        const cevo_slot *members = cevo_group_members(&task->snapshot->communities, c);
        float *row = cevo_row(task, c);
        *row++ = (float)shape.size;
        *row++ = (float)shape.density;
        *row++ = (float)shape.cohesion;
        for (int f = 0; f < CEVO_CENTRALITIES; f++) {
            double sum = 0;
            for (cevo_slot i = 0; i < (cevo_slot)shape.size; i++) sum += global[members[i]][f];
            row[f] = (float)shape.local_mean[f];
            row[CEVO_CENTRALITIES + f] = (float)(sum / shape.size);
        }
    }
}

const cevo_family cevo_overall_family = {
    "MCEP: size, density, cohesion and the members' mean node features.", NULL, name_columns,
    compute};
