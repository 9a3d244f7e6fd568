#include "track/importance.h"

#include "kernels/pagerank.h"

static void weigh_by_position(const cevo_graph *inside, double *importance)
{
    cevo_pagerank(inside, 0.85, importance);
}

static void weigh_by_degree(const cevo_graph *inside, double *importance)
{
    for (cevo_slot v = 0; v < inside->n; v++) importance[v] = cevo_strength(inside, v);
}

static void weigh_equally(const cevo_graph *inside, double *importance)
{
    for (cevo_slot v = 0; v < inside->n; v++) importance[v] = 1;
}

static const cevo_importance measures[] = {
    {"position", "Social position: PageRank within the community.", weigh_by_position},
    {"degree", "Degree within the community.", weigh_by_degree},
    {"uniform", "All members alike.", weigh_equally},
};

const cevo_catalogue cevo_importance_table = CEVO_CATALOGUE("importance", measures);

double *cevo_weigh_members(cevo_team team, const cevo_importance *measure, const cevo_graph *graph,
                           const cevo_groups *groups)
{
    int64_t memberships = groups->offsets[groups->count];
    double *all = CEVO_NEW(double, memberships);
    g_autofree cevo_slot *scratch = CEVO_NEW(cevo_slot, graph->n);
    for (int32_t c = team.rank; c < groups->count; c += team.size) {
        cevo_slot size = cevo_group_size(groups, c);
        g_auto(cevo_graph) inside =
            cevo_graph_induce(graph, cevo_group_members(groups, c), size, scratch);
        double *importance = all + groups->offsets[c], total = 0;
        measure->weigh(&inside, importance);
        for (cevo_slot v = 0; v < size; v++) total += importance[v];
        for (cevo_slot v = 0; v < size; v++)
            importance[v] = total > 0 ? importance[v] / total : 1.0 / size;
    }
    cevo_team_merge(team, all, memberships * sizeof *all);
    return all;
}
