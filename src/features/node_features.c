#include "features/node_features.h"

#include "kernels/random.h"
#include "mpi/stages.h"

/* A community this large is searched by the whole team, not by one rank. */
enum { SHARED_SIZE = 2000 };

static const cevo_term terms[CEVO_CENTRALITIES] = {
    {"degree", "number of partners"},
    {"clustering", "share of partners who know each other"},
    {"betweenness", "brokerage between others"},
    {"closeness", "nearness to others"},
    {"eigenvector", "ties to the well connected"},
};

void cevo_columns_add_node_means(cevo_columns *columns, const char *prefix, const char *whose)
{
    static const cevo_term scopes[] = {{"local", "the community"}, {"global", "the network"}};
    for (const cevo_term *scope = scopes; scope < scopes + G_N_ELEMENTS(scopes); scope++) {
        for (const cevo_term *term = terms; term < terms + CEVO_CENTRALITIES; term++) {
            g_autofree char *gloss =
                g_strdup_printf("%s %s, within %s", whose, term->gloss, scope->gloss);
            cevo_columns_add(columns, gloss, "%s%s_%s", prefix, scope->name, term->name);
        }
    }
}

static double compute(const cevo_sheet *sheet, const cevo_graph *graph, cevo_share share,
                      double *features)
{
    const cevo_settings *settings = sheet->settings;
    cevo_sampling sampling = {settings->exact_limit, settings->sampled_sources,
                              cevo_key(settings->seed, 0)};
    return cevo_centralities(graph, sampling, share, features);
}

/* `slots` gives each membership's row in `features`, or is NULL where they are in step. */
static void store(cevo_sheet *sheet, const char *name, const char *about, const double *features,
                  const cevo_slot *slots)
{
    g_auto(cevo_columns) columns = cevo_columns_new();
    cevo_columns_add_terms(&columns, terms, CEVO_CENTRALITIES);
    float *stored = cevo_sheet_add(sheet, CEVO_EACH_MEMBER, name, about, &columns);
    for (int64_t m = 0; m < cevo_membership_count(sheet->snapshot); m++)
        for (int f = 0; f < CEVO_CENTRALITIES; f++)
            *stored++ = (float)features[(slots ? slots[m] : m) * CEVO_CENTRALITIES + f];
}

static void compute_local(cevo_sheet *sheet)
{
    const cevo_snapshot *s = sheet->snapshot;
    size_t count = cevo_membership_count(s) * CEVO_CENTRALITIES;
    sheet->local = CEVO_NEW(double, count);
    g_autofree cevo_slot *scratch = CEVO_NEW(cevo_slot, s->graph.n);
    for (int32_t c = 0; c < s->communities.count; c++) {
        cevo_slot size = cevo_group_size(&s->communities, c);
        bool shared = size >= SHARED_SIZE;
        if (!shared && c % s->team.size != s->team.rank) continue;
        g_auto(cevo_graph) inside =
            cevo_graph_induce(&s->graph, cevo_group_members(&s->communities, c), size, scratch);
        double error = compute(sheet, &inside, shared ? cevo_team_share(&s->team) : CEVO_ALONE,
                               sheet->local + s->communities.offsets[c] * CEVO_CENTRALITIES);
        sheet->sampling_error = MAX(sheet->sampling_error, error);
    }
    cevo_team_merge(s->team, sheet->local, count * sizeof(double));
    cevo_team_reduce(s->team, &sheet->sampling_error, 1, MPI_DOUBLE, MPI_MAX);
    store(sheet, "local", "Node features on the community's subgraph.", sheet->local, NULL);
}

static void compute_global(cevo_sheet *sheet)
{
    const cevo_snapshot *s = sheet->snapshot;
    sheet->global = CEVO_NEW(double, (size_t)s->graph.n *CEVO_CENTRALITIES);
    double error = compute(sheet, &s->graph, cevo_team_share(&s->team), sheet->global);
    sheet->sampling_error = MAX(sheet->sampling_error, error);
    store(sheet, "global", "Node features on the whole snapshot.", sheet->global,
          s->communities.members);
}

static const cevo_node_features *cached(cevo_sheet *sheet, double *const *features,
                                        const char *stage, void (*fill)(cevo_sheet *))
{
    if (!*features) {
        const char *interrupted = cevo_stage(stage);
        fill(sheet);
        cevo_stage(interrupted);
    }
    return (const cevo_node_features *)*features;
}

const cevo_node_features *cevo_local_features(cevo_sheet *sheet)
{
    return cached(sheet, &sheet->local, "local centrality", compute_local);
}

const cevo_node_features *cevo_global_features(cevo_sheet *sheet)
{
    return cached(sheet, &sheet->global, "global centrality", compute_global);
}

cevo_community_shape cevo_shape_of(const cevo_snapshot *snapshot, const cevo_node_features *local,
                                   int32_t community)
{
    const cevo_groups *groups = &snapshot->communities;
    double n = cevo_group_size(groups, community);
    cevo_community_shape shape = {n};
    for (int64_t m = groups->offsets[community]; m < groups->offsets[community + 1]; m++) {
        for (int f = 0; f < CEVO_CENTRALITIES; f++) shape.local_mean[f] += local[m][f];
        shape.inner_edges += local[m][CEVO_DEGREE] / 2;
        shape.outer_edges +=
            cevo_degree(&snapshot->graph, groups->members[m]) - local[m][CEVO_DEGREE];
    }
    for (int f = 0; f < CEVO_CENTRALITIES; f++) shape.local_mean[f] /= n;
    shape.density = 2 * shape.inner_edges / (n * (n - 1));
    shape.cohesion = shape.density * n * (snapshot->graph.n - n) / MAX(shape.outer_edges, 1);
    return shape;
}
