/* What the SGCI and PATOC baselines measure beyond the papers' own families. */
#include "features/family.h"
#include "features/node_features.h"

enum { LEADERSHIP, ASSORTATIVITY, CORE_EIGENVECTOR, COLUMNS };

static const cevo_term terms[COLUMNS] = {
    {"leadership", "how far its ties centre on one member"},
    {"assortativity", "how far the well connected keep to each other"},
    {"core_eigenvector", "core members' ties to the well connected"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    cevo_columns_add_terms(columns, terms, COLUMNS);
}

/* Freeman's degree centralisation: 1 for a star, 0 where all degrees are equal. */
static double leadership(const cevo_graph *inside)
{
    double n = inside->n, most = 0;
    for (cevo_slot v = 0; v < inside->n; v++) most = MAX(most, cevo_degree(inside, v));
    return (n * most - 2 * (double)cevo_edge_count(inside)) / ((n - 1) * (n - 2));
}

/* Spearman's correlation of the degrees at an edge's two ends; 0 where they are all equal. */
static double assortativity(const cevo_graph *inside)
{
    /* By degree: first how many ends have it, then their mean rank less that of all ends. */
    g_autofree double *rank = CEVO_NEW(double, inside->n);
    for (cevo_slot v = 0; v < inside->n; v++)
        rank[cevo_degree(inside, v)] += cevo_degree(inside, v);
    double below = 0, variance = 0, covariance = 0;
    for (cevo_slot degree = 0; degree < inside->n; degree++) {
        double ends = rank[degree];
        rank[degree] = below + ends / 2 - (double)cevo_edge_count(inside);
        variance += ends * rank[degree] * rank[degree];
        below += ends;
    }
    for (cevo_slot u = 0; u < inside->n; u++)
        for (int64_t arc = inside->offsets[u]; arc < inside->offsets[u + 1]; arc++)
            covariance +=
                rank[cevo_degree(inside, u)] * rank[cevo_degree(inside, inside->neighbours[arc])];
    return variance > 0 ? covariance / variance : 0;
}

static double core_eigenvector(const cevo_node_features *members, cevo_slot n, double threshold)
{
    double count = 0, sum = 0;
    for (cevo_slot v = 0; v < n; v++) {
        if (members[v][CEVO_EIGENVECTOR] < threshold - 1e-9) continue;
        count++;
        sum += members[v][CEVO_EIGENVECTOR];
    }
    return sum / MAX(count, 1);
}

static void compute(const cevo_task *task)
{
    const cevo_snapshot *s = task->snapshot;
    const cevo_groups *groups = &s->communities;
    const cevo_node_features *local = cevo_local_features(task->sheet);
    g_autofree cevo_slot *scratch = CEVO_NEW(cevo_slot, s->graph.n);
    CEVO_MY_COMMUNITIES (c, s) {
        cevo_slot n = cevo_group_size(groups, c);
        g_auto(cevo_graph) inside =
            cevo_graph_induce(&s->graph, cevo_group_members(groups, c), n, scratch);
        float *row = cevo_row(task, c);
        row[LEADERSHIP] = (float)leadership(&inside);
        row[ASSORTATIVITY] = (float)assortativity(&inside);
        row[CORE_EIGENVECTOR] =
            (float)core_eigenvector(local + groups->offsets[c], n, task->settings->core_threshold);
    }
}

const cevo_family cevo_hierarchy_family = {"SGCI and PATOC: how ties gather around a few members.",
                                           NULL, name_columns, compute};
