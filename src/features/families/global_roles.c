/* For MCEP's ablations (its section 4.3): traditional roles, which know nothing of the community.
 * They are the roles family on a sheet whose local node features are blank. */
#include "features/family.h"
#include "features/node_features.h"

extern const cevo_family cevo_roles_family;

static cevo_columns role_columns(const cevo_settings *settings)
{
    cevo_columns all = cevo_columns_new();
    cevo_roles_family.name_columns(settings, &all);
    return all;
}

static bool is_kept(const cevo_columns *all, guint column)
{
    return !strstr(all->names->pdata[column], "_local_");
}

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    g_auto(cevo_columns) all = role_columns(settings);
    for (guint j = 0; j < all.names->len; j++)
        if (is_kept(&all, j))
            cevo_columns_add(columns, all.glosses->pdata[j], "%s", (char *)all.names->pdata[j]);
}

static void compute(const cevo_task *task)
{
    const cevo_snapshot *s = task->snapshot;
    g_auto(cevo_sheet) blank = cevo_sheet_of(s, task->settings);
    blank.local = CEVO_NEW(double, cevo_membership_count(s) * CEVO_CENTRALITIES);
    blank.global = CEVO_NEW(double, (size_t)s->graph.n *CEVO_CENTRALITIES);
    memcpy(blank.global, cevo_global_features(task->sheet),
           s->graph.n * sizeof(cevo_node_features));

    g_auto(cevo_columns) all = role_columns(task->settings);
    cevo_task whole = *task;
    whole.sheet = &blank;
    whole.rows = cevo_sheet_add(&blank, CEVO_EACH_COMMUNITY, "roles", "", &all);
    whole.width = (int)all.names->len;
    cevo_roles_family.compute(&whole);
    CEVO_MY_COMMUNITIES (c, s) {
        float *row = cevo_row(task, c);
        for (int j = 0; j < whole.width; j++)
            if (is_kept(&all, j)) *row++ = cevo_row(&whole, c)[j];
    }
}

const cevo_family cevo_global_roles_family = {
    "MCEP's ablations: roles from the global node features alone.", NULL, name_columns, compute};
