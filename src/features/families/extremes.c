/* For the Takaffoli baseline: how members differ, and those who stand out. Leaders are at least two
 * standard deviations above the mean local closeness, and the outermost as far below it. */
#include "features/family.h"
#include "features/node_features.h"

#include <math.h>

enum { DEGREE_VARIANCE, CLOSENESS_VARIANCE, OUTERMOST, LEADERS, DEGREE, CLOSENESS, COLUMNS };

static const cevo_term terms[COLUMNS] = {
    {"degree_variance", "how much members differ in their partners inside"},
    {"closeness_variance", "how much members differ in nearness to the rest"},
    {"outermost_ratio", "share of members unusually far from the rest"},
    {"leader_ratio", "share of members unusually near to the rest"},
    {"leader_degree", "leaders' partners within the community"},
    {"leader_closeness", "leaders' nearness to the rest"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    cevo_columns_add_terms(columns, terms, COLUMNS);
}

static double variance(const cevo_node_features *members, const cevo_community_shape *shape, int f)
{
    double sum = 0;
    for (cevo_slot v = 0; v < (cevo_slot)shape->size; v++)
        sum += pow(members[v][f] - shape->local_mean[f], 2);
    return sum / shape->size;
}

static void fill_row(const cevo_node_features *members, const cevo_community_shape *shape,
                     float *row)
{
    double scatter = variance(members, shape, CEVO_CLOSENESS);
    double far = MAX(2 * sqrt(scatter) - 1e-9, 1e-9); /* equals differ by rounding alone */
    double outermost = 0, leaders = 0, degree = 0, closeness = 0;
    for (cevo_slot v = 0; v < (cevo_slot)shape->size; v++) {
        double excess = members[v][CEVO_CLOSENESS] - shape->local_mean[CEVO_CLOSENESS];
        outermost += excess <= -far;
        if (excess < far) continue;
        leaders++;
        degree += members[v][CEVO_DEGREE];
        closeness += members[v][CEVO_CLOSENESS];
    }
    row[DEGREE_VARIANCE] = (float)variance(members, shape, CEVO_DEGREE);
    row[CLOSENESS_VARIANCE] = (float)scatter;
    row[OUTERMOST] = (float)(outermost / shape->size);
    row[LEADERS] = (float)(leaders / shape->size);
    row[DEGREE] = (float)(degree / MAX(leaders, 1));
    row[CLOSENESS] = (float)(closeness / MAX(leaders, 1));
}

static void compute(const cevo_task *task)
{
    const cevo_node_features *local = cevo_local_features(task->sheet);
    CEVO_MY_COMMUNITIES (c, task->snapshot) {
        cevo_community_shape shape = cevo_shape_of(task->snapshot, local, c);
        fill_row(local + task->snapshot->communities.offsets[c], &shape, cevo_row(task, c));
    }
}

const cevo_family cevo_extremes_family = {
    "Takaffoli: the spread among members, their leaders and the outermost.", NULL, name_columns,
    compute};
