/* MF-PSF's core node features (its Table 1). The paper does not say what a core node is; ours has a
 * high local eigenvector centrality (Shahriari et al. 2016). */
#include "features/family.h"
#include "features/node_features.h"

enum { COUNT, DEGREE, RATIO, CLOSENESS, COLUMNS };

static const cevo_term terms[COLUMNS] = {
    {"count", "number of core members"},
    {"degree", "core members' partners within the community"},
    {"ratio", "share of members in the core"},
    {"closeness", "core members' nearness to the rest"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    cevo_columns_add_terms(columns, terms, COLUMNS);
}

static void compute(const cevo_task *task)
{
    const cevo_groups *groups = &task->snapshot->communities;
    const cevo_node_features *local = cevo_local_features(task->sheet);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        double count = 0, degree = 0, closeness = 0;
        for (int64_t m = groups->offsets[c]; m < groups->offsets[c + 1]; m++) {
            if (local[m][CEVO_EIGENVECTOR] < task->settings->core_threshold - 1e-9) continue;
            count++;
            degree += local[m][CEVO_DEGREE];
            closeness += local[m][CEVO_CLOSENESS];
        }
        float *row = cevo_row(task, c);
        row[COUNT] = (float)count;
        row[DEGREE] = (float)(degree / MAX(count, 1));
        row[RATIO] = (float)(count / cevo_group_size(groups, c));
        row[CLOSENESS] = (float)(closeness / MAX(count, 1));
    }
}

const cevo_family cevo_core_family = {"MF-PSF: the community's core nodes.", NULL, name_columns,
                                      compute};
