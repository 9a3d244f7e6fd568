#include "train/validation.h"

#include "kernels/sort.h"
#include "mpi/deal.h"
#include "mpi/mail.h"
#include "train/baseline.h"
#include "train/shuffling.h"

#include <math.h>

/* One forward fit, or one repeat of a shuffled protocol, whose number is then the `fold`. Jobs are
 * in order of design, protocol and fold, so that neighbours share their rows. */
typedef struct {
    int design, protocol, fold, target;
    double cost;
} job;

/* One tested row. */
typedef struct {
    uint64_t order; /* the line of the scores table, and then the fold */
    int64_t row;
    float probability[CEVO_FORECASTERS];
    bool called;
} outcome;

typedef struct {
    uint64_t order; /* likewise */
    cevo_trial result;
} trial;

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

/* `next` names the design and the protocol. */
static void add_forward_jobs(cevo_validation *validation, job next, const cevo_census *censuses)
{
    const cevo_design *design = &validation->designs[next.design];
    for (next.fold = 0; next.fold < cevo_forward_fold_count(design); next.fold++) {
        cevo_fold fold = cevo_forward_fold(design, next.fold);
        for (next.target = 0; next.target < design->history->targets; next.target++) {
            next.cost = cevo_fit_cost(design, fold.train->len, censuses[next.target]);
            if (censuses[next.target].enough && fold.test->len)
                g_array_append_val(validation->jobs, next);
        }
        g_array_unref(fold.train);
        g_array_unref(fold.test);
    }
}

static void add_shuffled_jobs(cevo_validation *validation, job next, const cevo_census *censuses)
{
    const cevo_design *design = &validation->designs[next.design];
    const cevo_protocol *protocol = validation->protocols->pdata[next.protocol];
    for (next.fold = 0; next.fold < design->settings->repeats; next.fold++) {
        for (next.target = 0; next.target < design->history->targets; next.target++) {
            cevo_census fitted = censuses[next.target];
            fitted.enough = fitted.enough_to_shuffle;
            if (protocol->balances_first) {
                fitted.cases = MAX(fitted.cases, fitted.rows - fitted.cases);
                fitted.rows = 2 * fitted.cases;
            }
            next.cost = (design->settings->folds - 1) * cevo_fit_cost(design, fitted.rows, fitted);
            if (fitted.enough) g_array_append_val(validation->jobs, next);
        }
    }
}

static void add_jobs(cevo_validation *validation, int design_index)
{
    const cevo_design *design = &validation->designs[design_index];
    cevo_census censuses[CEVO_MOST_TARGETS] = {0};
    for (int t = 0; t < design->history->targets; t++) censuses[t] = cevo_census_of(design, t);
    for (job next = {design_index}; next.protocol < (int)validation->protocols->len;
         next.protocol++) {
        const cevo_protocol *protocol = validation->protocols->pdata[next.protocol];
        (protocol->shuffles ? add_shuffled_jobs : add_forward_jobs)(validation, next, censuses);
    }
}

cevo_validation cevo_validation_plan(cevo_team world, const cevo_design *designs, int design_count,
                                     const GPtrArray *protocols, double root_work)
{
    cevo_validation validation = {world,
                                  designs,
                                  design_count,
                                  protocols,
                                  CEVO_LIST(job),
                                  .outcomes = CEVO_LIST(outcome),
                                  .trials = CEVO_LIST(trial)};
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
    double threshold = cevo_predictor_threshold(&model, lesson->sample.x);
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

static void run_trial(cevo_validation *validation, job what, cevo_lesson *lesson)
{
    trial done = {line_of(validation, what) << 32 | what.fold,
                  cevo_shuffled_trial(lesson, validation->protocols->pdata[what.protocol],
                                      what.target, what.fold)};
    g_array_append_val(validation->trials, done);
}

/* A shuffled protocol takes all labelled rows, and divides them itself. */
static cevo_fold rows_for(const cevo_design *design, const cevo_protocol *protocol, int fold)
{
    if (!protocol->shuffles) return cevo_forward_fold(design, fold);
    return (cevo_fold){cevo_design_rows(design, 0, cevo_labelled_snapshots(design->history)),
                       CEVO_LIST(int64_t)};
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
        const cevo_design *design = &validation->designs[what.design];
        const cevo_protocol *protocol = validation->protocols->pdata[what.protocol];
        if (what.design != held.design || what.protocol != held.protocol ||
            (what.fold != held.fold && !protocol->shuffles)) {
            cevo_lesson_clear(&lesson);
            cevo_sample_clear(&test);
            cevo_fold fold = rows_for(design, protocol, what.fold);
            lesson = cevo_lesson_open(design, fold.train);
            test = cevo_sample_read(design, fold.test);
            held = what;
        }
        if (protocol->shuffles)
            run_trial(validation, what, &lesson);
        else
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
        row.probability = at->probability[CEVO_BY_METHOD];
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

/* With the counts, and no scores yet. */
static cevo_score_row *add_line(const cevo_design *design, const cevo_protocol *protocol,
                                int target, cevo_results *results)
{
    cevo_census census = cevo_census_of(design, target);
    cevo_score_row row = {.rows = protocol->shuffles ? census.rows : census.test_rows,
                          .cases = protocol->shuffles ? census.cases : census.test_cases,
                          .all_rows = census.rows,
                          .all_cases = census.cases,
                          .note = ""};
    CEVO_SET_LABEL(row.method, design->method->name);
    CEVO_SET_LABEL(row.protocol, protocol->name);
    CEVO_SET_LABEL(row.event, cevo_target_name(target));
    for (int s = 0; s < CEVO_SCORES; s++)
        row.scores[s] = row.size_scores[s] = row.base_scores[s] = row.low[s] = row.high[s] = NAN;
    g_array_append_val(results->scores, row);
    return CEVO_ITEMS(cevo_score_row, results->scores) + results->scores->len - 1;
}

static double *scores_by(cevo_score_row *row, int by)
{
    return (double *[CEVO_FORECASTERS]){row->scores, row->size_scores, row->base_scores}[by];
}

static void pool_outcomes(const cevo_design *design, int target, const outcome *tested,
                          size_t count, cevo_score_row *row)
{
    for (int by = 0; by < CEVO_FORECASTERS; by++) {
        g_autofree cevo_case *cases = ranked_cases(design->history, target, tested, count, by);
        cevo_score_cases(cases, count, NULL, scores_by(row, by));
        if (by == CEVO_BY_METHOD)
            cevo_score_intervals(cases, count, design->settings->seed, row->low, row->high);
    }
}

/* Repeats test the same rows, so their scatter would make a false interval. */
static void average_trials(const trial *trials, size_t count, cevo_score_row *row)
{
    if (count == 0) return;
    row->rows = trials->result.rows;
    row->cases = trials->result.cases;
    for (int by = 0; by < CEVO_FORECASTERS; by++) {
        for (int s = 0; s < CEVO_SCORES; s++) {
            double sum = 0;
            for (size_t i = 0; i < count; i++) sum += trials[i].result.scores[by][s];
            scores_by(row, by)[s] = sum / (double)count;
        }
    }
}

/* Outcomes or trials on the root, in order, and how many have been taken. */
typedef struct {
    GArray *items;
    guint taken;
} queue;

static queue gather(cevo_team world, GArray *mine)
{
    size_t size = g_array_get_element_size(mine);
    cevo_mail mail = cevo_mail_open(world, size);
    cevo_mail_add(&mail, 0, mine->data, mine->len);
    GArray *all = cevo_mail_deliver(&mail, NULL);
    cevo_sort_by_key(all->data, all->len, size);
    return (queue){all};
}

/* The next items, which belong to this line. */
static const void *take_line(queue *from, uint64_t line, size_t *count)
{
    size_t size = g_array_get_element_size(from->items);
    const char *first = from->items->data + from->taken * size;
    for (*count = 0; from->taken < from->items->len; from->taken++, ++*count)
        if (*(const uint64_t *)(first + *count * size) >> 32 != line) break;
    return first;
}

static void score_line(const cevo_validation *validation, job line, queue *outcomes, queue *trials,
                       cevo_results *results)
{
    const cevo_design *design = &validation->designs[line.design];
    const cevo_protocol *protocol = validation->protocols->pdata[line.protocol];
    cevo_score_row *row = add_line(design, protocol, line.target, results);
    size_t count;
    const void *items =
        take_line(protocol->shuffles ? trials : outcomes, line_of(validation, line), &count);
    if (protocol->shuffles) {
        average_trials(items, count, row);
    } else {
        pool_outcomes(design, line.target, items, count, row);
        add_predictions(design, line.target, items, count, results);
    }
    if (!isnan(row->scores[CEVO_SKILL])) return;
    row->note = cevo_results_text(results, "not scored: %ld of %ld rows", (long)row->all_cases,
                                  (long)row->all_rows);
    if (!protocol->shuffles)
        row->note = cevo_results_text(results, "%s, and %ld of %ld in the test blocks", row->note,
                                      (long)row->cases, (long)row->rows);
}

void cevo_validation_collect(cevo_validation *validation, cevo_results *results)
{
    queue outcomes = gather(validation->world, validation->outcomes);
    queue trials = gather(validation->world, validation->trials);
    int designs = validation->world.rank == 0 ? validation->design_count : 0;
    for (job line = {0}; line.design < designs; line.design++)
        for (line.protocol = 0; line.protocol < (int)validation->protocols->len; line.protocol++)
            for (line.target = 0; line.target < validation->designs->history->targets;
                 line.target++)
                score_line(validation, line, &outcomes, &trials, results);
    g_array_unref(outcomes.items);
    g_array_unref(trials.items);
}

void cevo_validation_clear(cevo_validation *validation)
{
    g_clear_pointer(&validation->jobs, g_array_unref);
    g_clear_pointer(&validation->owners, g_free);
    g_clear_pointer(&validation->outcomes, g_array_unref);
    g_clear_pointer(&validation->trials, g_array_unref);
}
