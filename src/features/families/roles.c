/* MCEP's community roles, by GLRE (its section 3.2). */
#include "features/family.h"
#include "features/node_features.h"
#include "kernels/random.h"
#include "kernels/role_nmf.h"

#include <stdlib.h>

typedef struct {
    double mean[CEVO_ROLE_INPUTS]; /* local, then global */
    cevo_slot members;
    int factor;
} role_profile;

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    for (int role = 0; role < settings->roles; role++) {
        g_autofree char *prefix = g_strdup_printf("r%d_", role);
        g_autofree char *share = g_strdup_printf("share of members in role %d", role);
        g_autofree char *whose = g_strdup_printf("role %d's", role);
        cevo_columns_add(columns, share, "%sshare", prefix);
        cevo_columns_add_node_means(columns, prefix, whose);
    }
}

/* By falling mean local degree, then by the other means. Empty roles come last. */
static int compare_profiles(const void *left, const void *right)
{
    const role_profile *a = left, *b = right;
    if (!a->members != !b->members) return a->members ? -1 : 1;
    for (int f = 0; f < CEVO_ROLE_INPUTS; f++)
        if ((float)a->mean[f] != (float)b->mean[f]) return CEVO_ORDER(b->mean[f], a->mean[f]);
    return CEVO_ORDER(a->factor, b->factor);
}

/* Each column over its largest value, or betweenness would swamp the rest. */
static cevo_role_input *scale(const role_profile *members, cevo_slot n)
{
    cevo_role_input *x = CEVO_NEW(cevo_role_input, n);
    for (int f = 0; f < CEVO_ROLE_INPUTS; f++) {
        double largest = 0;
        for (cevo_slot i = 0; i < n; i++) largest = MAX(largest, members[i].mean[f]);
        if (largest == 0) continue;
        for (cevo_slot i = 0; i < n; i++) x[i].at[f] = (float)(members[i].mean[f] / largest);
    }
    return x;
}

/* Fills a community's row, and renumbers its members' roles from NMF's arbitrary order. */
static void summarise(const role_profile *members, cevo_slot n, int roles, int8_t *role, float *row)
{
    role_profile profiles[CEVO_MOST_ROLES] = {0};
    for (cevo_slot i = 0; i < n; i++) {
        profiles[role[i]].members++;
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) profiles[role[i]].mean[f] += members[i].mean[f];
    }
    for (int k = 0; k < roles; k++) {
        profiles[k].factor = k;
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++)
            profiles[k].mean[f] /= MAX(profiles[k].members, 1);
    }
    qsort(profiles, roles, sizeof *profiles, compare_profiles);

    int8_t renumbered[CEVO_MOST_ROLES];
    for (int k = 0; k < roles; k++) {
        renumbered[profiles[k].factor] = (int8_t)k;
        *row++ = (float)profiles[k].members / (float)n;
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) *row++ = (float)profiles[k].mean[f];
    }
    for (cevo_slot i = 0; i < n; i++) role[i] = renumbered[role[i]];
}

static void compute(const cevo_task *task)
{
    const cevo_groups *groups = &task->snapshot->communities;
    const cevo_settings *settings = task->settings;
    int8_t *role = cevo_sheet_add(task->sheet, CEVO_EACH_MEMBER, "role",
                                  "Its role, from 0, by falling mean local degree.", NULL);
    const cevo_node_features *local = cevo_local_features(task->sheet);
    const cevo_node_features *global = cevo_global_features(task->sheet);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        cevo_slot n = cevo_group_size(groups, c);
        int64_t first = groups->offsets[c];
        g_autofree role_profile *members = CEVO_NEW(role_profile, n);
        for (cevo_slot i = 0; i < n; i++) {
            memcpy(members[i].mean, local[first + i], sizeof *local);
            memcpy(members[i].mean + CEVO_CENTRALITIES, global[groups->members[first + i]],
                   sizeof *global);
        }
        g_autofree cevo_role_input *x = scale(members, n);
        cevo_role_nmf(x, n, settings->roles, settings->nmf_iterations, cevo_key(settings->seed, 0),
                      role + first);
        summarise(members, n, settings->roles, role + first, cevo_row(task, c));
    }
    cevo_team_merge(task->snapshot->team, role, cevo_membership_count(task->snapshot));
}

const cevo_family cevo_roles_family = {
    "MCEP: each role's share of the members, and its mean node features.", NULL, name_columns,
    compute};
