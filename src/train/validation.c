#include "train/validation.h"

#include "kernels/sort.h"
#include "mpi/deal.h"
#include "mpi/mail.h"
#include "train/baseline.h"
#include "train/lesson.h"

#include <math.h>

/* One fit. Jobs are in order of design, protocol and fold, so that neighbours share their rows. */
typedef struct {
    int design, protocol, fold, target;
    double cost;
} job;

/* Who made a probability: the method, or one of its baselines. */
enum { BY_METHOD, BY_SIZE, BY_RATE, FORECASTERS };

/* One tested row. */
typedef struct {
    uint64_t order; /* the line of the scores table, and then the fold */
    int64_t row;
    float probability[FORECASTERS];
    bool called;
} outcome;

static uint64_t line_of(const cevo_validation *validation, job of)
{
    return ((uint64_t)of.design * validation->protocols->len + of.protocol) * CEVO_MOST_TARGETS +
           of.target;
}

double cevo_fit_cost(const cevo_design *design, int64_t rows, cevo_census census)
{
    if (!census.enough) return 0;
    /* Trees for a rare event turn pure sooner. */
    double rate = (double)census.cases / (double)census.rows;
    return (double)MIN(rows, cevo_lesson_capacity(design)) * design->method->classifier->cost *
           (0.5 + sqrt(rate * (1 - rate)));
}

static void add_jobs(cevo_validation *validation, int design_index)
{
    const cevo_design *design = &validation->designs[design_index];
    cevo_census censuses[CEVO_MOST_TARGETS];
    for (int t = 0; t < design->history->targets; t++) censuses[t] = cevo_census_of(design, t);
    for (guint p = 0; p < validation->protocols->len; p++) {
        const cevo_protocol *protocol = validation->protocols->pdata[p];
        for (int f = 0; f < protocol->fold_count(design); f++) {
            cevo_fold fold = protocol->fold(design, f);
            for (int t = 0; t < design->history->targets; t++) {
                job next = {design_index, (int)p, f, t,
                            cevo_fit_cost(design, fold.train->len, censuses[t])};
                if (censuses[t].enough && fold.test->len)
                    g_array_append_val(validation->jobs, next);
            }
            g_array_unref(fold.train);
            g_array_unref(fold.test);
        }
    }
}

cevo_validation cevo_validation_plan(cevo_team world, const cevo_design *designs, int design_count,
                                     const GPtrArray *protocols, double root_work)
{
    cevo_validation validation = {world,     designs,        design_count,
                                  protocols, CEVO_LIST(job), .outcomes = CEVO_LIST(outcome)};
    for (int design = 0; design < design_count; design++) add_jobs(&validation, design);
    guint count = validation.jobs->len;
    g_autofree double *costs = CEVO_NEW(double, count), *loads = CEVO_NEW(double, world.size);
    for (guint i = 0; i < count; i++) costs[i] = CEVO_ITEMS(job, validation.jobs)[i].cost;
    loads[0] = root_work;
    validation.owners = CEVO_NEW(int, count);
    cevo_deal_to_ranks(costs, count, loads, world.size, validation.owners);
    validation.work = loads[world.rank];
    return validation;
}

static void test_model(cevo_validation *validation, job what, cevo_lesson *lesson,
                       cevo_sample *test)
{
    g_auto(cevo_predictor) model = cevo_lesson_fit(lesson, what.target);
    double threshold = cevo_lesson_threshold(lesson, &model);
    g_autofree float *probabilities = CEVO_NEW(float, test->x.rows);
    cevo_sample_aim(lesson->design, test, what.target);
    cevo_predictor_apply(&model, test->x, probabilities);
    g_autofree float *from_size = CEVO_NEW(float, test->x.rows);
    cevo_predict_from_size(lesson->design->history, what.target, lesson->sample.rows, test->rows,
                           from_size);
    for (int64_t i = 0; i < test->x.rows; i++) {
        outcome tested = {line_of(validation, what) << 32 | what.fold,
                          CEVO_ITEMS(int64_t, test->rows)[i],
                          {probabilities[i], from_size[i], (float)model.rate},
                          probabilities[i] >= threshold};
        g_array_append_val(validation->outcomes, tested);
    }
}

void cevo_validation_run(cevo_validation *validation, void (*advance)(double cost, void *context),
                         void *context)
{
    g_auto(cevo_lesson) lesson = {0};
    g_auto(cevo_sample) test = {0};
    job held = {-1};
    for (guint i = 0; i < validation->jobs->len; i++) {
        job what = CEVO_ITEMS(job, validation->jobs)[i];
        if (validation->owners[i] != validation->world.rank) continue;
        if (what.design != held.design || what.protocol != held.protocol ||
            what.fold != held.fold) {
            const cevo_design *design = &validation->designs[what.design];
            const cevo_protocol *protocol = validation->protocols->pdata[what.protocol];
            cevo_lesson_clear(&lesson);
            cevo_sample_clear(&test);
            cevo_fold fold = protocol->fold(design, what.fold);
            lesson = cevo_lesson_open(design, fold.train);
            test = cevo_sample_read(design, fold.test);
            held = what;
        }
        test_model(validation, what, &lesson, &test);
        advance(what.cost, context);
    }
}

static void add_predictions(const cevo_design *design, int target, const outcome *tested,
                            size_t count, cevo_results *results)
{
    cevo_prediction_row row = {0};
    CEVO_SET_LABEL(row.method, design->method->name);
    CEVO_SET_LABEL(row.event, cevo_target_name(target));
    for (const outcome *at = tested; at < tested + count; at++) {
        row.snapshot = design->history->rows[at->row].snapshot;
        row.community = design->history->rows[at->row].community;
        row.probability = at->probability[BY_METHOD];
        row.actual = (int8_t)cevo_outcome(design->history, at->row, target);
        g_array_append_val(results->predictions, row);
    }
}

static cevo_case *ranked_cases(const cevo_history *history, int target, const outcome *tested,
                               size_t count, int by)
{
    cevo_case *cases = CEVO_NEW(cevo_case, count);
    for (size_t i = 0; i < count; i++)
        cases[i] = (cevo_case){0, tested[i].probability[by], history->rows[tested[i].row].snapshot,
                               cevo_outcome(history, tested[i].row, target), tested[i].called};
    cevo_rank_cases(cases, count);
    return cases;
}

static void add_scores(const cevo_design *design, const cevo_protocol *protocol, int target,
                       const outcome *tested, size_t count, cevo_results *results)
{
    cevo_census census = cevo_census_of(design, target);
    cevo_score_row row = {.rows = census.test_rows,
                          .cases = census.test_cases,
                          .all_rows = census.rows,
                          .all_cases = census.cases,
                          .note = ""};
    CEVO_SET_LABEL(row.method, design->method->name);
    CEVO_SET_LABEL(row.protocol, protocol->name);
    CEVO_SET_LABEL(row.event, cevo_target_name(target));
    double *scores[FORECASTERS] = {row.scores, row.size_scores, row.base_scores};
    for (int by = 0; by < FORECASTERS; by++) {
        g_autofree cevo_case *cases = ranked_cases(design->history, target, tested, count, by);
        if (!cevo_score_cases(cases, count, NULL, scores[by]))
            for (int s = 0; s < CEVO_SCORES; s++) scores[by][s] = NAN;
        if (by == BY_METHOD)
            cevo_score_intervals(cases, count, design->settings->seed, row.low, row.high);
    }
    if (isnan(row.scores[CEVO_SKILL]))
        row.note = cevo_results_text(
            results, "not scored: %ld of %ld rows, and %ld of %ld in the test blocks",
            (long)census.cases, (long)census.rows, (long)census.test_cases, (long)census.test_rows);
    g_array_append_val(results->scores, row);
}

void cevo_validation_collect(cevo_validation *validation, cevo_results *results)
{
    cevo_mail mail = cevo_mail_open(validation->world, sizeof(outcome));
    cevo_mail_add(&mail, 0, validation->outcomes->data, validation->outcomes->len);
    g_autoptr(GArray) all = cevo_mail_deliver(&mail, NULL);
    if (validation->world.rank != 0) return;
    const outcome *next = CEVO_ITEMS(outcome, all), *end = next + all->len;
    cevo_sort_by_key(all->data, all->len, sizeof *next);
    for (job line = {0}; line.design < validation->design_count; line.design++) {
        const cevo_design *design = &validation->designs[line.design];
        for (line.protocol = 0; line.protocol < (int)validation->protocols->len; line.protocol++) {
            const cevo_protocol *protocol = validation->protocols->pdata[line.protocol];
            for (line.target = 0; line.target < design->history->targets; line.target++) {
                const outcome *first = next;
                while (next < end && next->order >> 32 == line_of(validation, line)) next++;
                add_scores(design, protocol, line.target, first, next - first, results);
                if (g_str_equal(protocol->name, "forward"))
                    add_predictions(design, line.target, first, next - first, results);
            }
        }
    }
}

void cevo_validation_clear(cevo_validation *validation)
{
    g_clear_pointer(&validation->jobs, g_array_unref);
    g_clear_pointer(&validation->owners, g_free);
    g_clear_pointer(&validation->outcomes, g_array_unref);
}
