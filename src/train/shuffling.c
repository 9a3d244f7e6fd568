#include "train/shuffling.h"

#include "kernels/random.h"
#include "kernels/smote.h"
#include "train/baseline.h"

#include <math.h>

/* Labelled rows. */
typedef struct {
    cevo_matrix x;
    bool *labels;
    GArray *rows; /* of the history; NULL once SMOTE has made some */
} pile;

static pile pile_new(int64_t room, int columns)
{
    return (pile){{0, columns, CEVO_NEW(float, room *columns)}, CEVO_NEW(bool, room)};
}

static void pile_clear(pile *some)
{
    g_free(some->x.values);
    g_free(some->labels);
    if (some->rows) g_array_unref(some->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pile, pile_clear)

static void deal(const pile *from, int64_t i, pile *to)
{
    memcpy(cevo_matrix_row(to->x, to->x.rows), cevo_matrix_row(from->x, i),
           from->x.columns * sizeof(float));
    to->labels[to->x.rows++] = from->labels[i];
    if (to->rows) g_array_append_val(to->rows, CEVO_ITEMS(int64_t, from->rows)[i]);
}

/* 0 .. count - 1 in random order. The caller frees them. */
static int64_t *permutation(int64_t count, uint64_t key)
{
    int64_t *order = CEVO_NEW(int64_t, count);
    for (int64_t i = 0; i < count; i++) {
        uint64_t place = cevo_below(&key, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}

static int64_t count_cases(const pile *some)
{
    int64_t cases = 0;
    for (int64_t i = 0; i < some->x.rows; i++) cases += some->labels[i];
    return cases;
}

/* The rare class, then the other, then SMOTE's rows up to as many of each. */
static pile balanced(const pile *real, int neighbours, uint64_t key)
{
    int64_t rows = real->x.rows, cases = count_cases(real), few = MIN(cases, rows - cases);
    int64_t made = neighbours && few > 1 ? rows - 2 * few : 0;
    bool rare = few == cases;
    pile all = pile_new(rows + made, real->x.columns);
    for (int pass = 0; pass < 2; pass++)
        for (int64_t i = 0; i < rows; i++)
            if ((real->labels[i] != rare) == pass) deal(real, i, &all);
    g_autofree cevo_blend *blends = CEVO_NEW(cevo_blend, made);
    cevo_smote(all.x.values, (int32_t)few, all.x.columns, neighbours, key, blends, made);
    for (const cevo_blend *blend = blends; blend < blends + made; blend++) {
        float *row = cevo_matrix_row(all.x, all.x.rows);
        const float *towards = cevo_matrix_row(all.x, blend->towards);
        deal(&all, blend->from, &all);
        for (int j = 0; j < all.x.columns; j++) row[j] += blend->share * (towards[j] - row[j]);
    }
    return all;
}

/* Each row's fold. The cases go round the folds in random order, and then the other rows. */
static int *stratify(const pile *some, int folds, uint64_t key)
{
    g_autofree int64_t *order = permutation(some->x.rows, key);
    int *fold_of = CEVO_NEW(int, some->x.rows);
    int64_t next[2] = {count_cases(some), 0};
    for (int64_t i = 0; i < some->x.rows; i++)
        fold_of[order[i]] = (int)(next[some->labels[order[i]]]++ % folds);
    return fold_of;
}

/* Adds the test rows to each forecaster's cases. The baselines need real rows. */
static void test_fold(const cevo_design *design, int target, const pile *train, const pile *test,
                      uint64_t key, GArray **cases)
{
    g_auto(cevo_training) training = {design->settings, train->x};
    cevo_training_aim(&training, design, target);
    g_auto(cevo_predictor) model = cevo_predictor_fit(design, &training, train->labels, key);
    /* The papers' classes are balanced, and they call an event above one half. */
    double threshold = train->rows ? cevo_predictor_threshold(&model, train->x) : nextafter(0.5, 1);
    g_autofree float *probabilities = CEVO_NEW(float, test->x.rows);
    for (int by = 0; by < (train->rows ? CEVO_FORECASTERS : 1); by++) {
        if (by == CEVO_BY_SIZE)
            cevo_predict_from_size(design->history, target, train->rows, test->rows, probabilities);
        else
            cevo_predictor_apply(by == CEVO_BY_METHOD ? &model
                                                      : &(cevo_predictor){.rate = model.rate},
                                 test->x, probabilities);
        for (int64_t i = 0; i < test->x.rows; i++) {
            cevo_case tested = {0, probabilities[i], 0, test->labels[i],
                                probabilities[i] >= threshold};
            g_array_append_val(cases[by], tested);
        }
    }
}

static cevo_trial cross_validate(const cevo_design *design, int target, const pile *all,
                                 uint64_t key)
{
    int folds = design->settings->folds;
    g_autofree int *fold_of = stratify(all, folds, key);
    /* Boosting holds back its last rows. Real ones are in order of time, but SMOTE's by class. */
    g_autofree int64_t *mixed = permutation(all->x.rows, cevo_scramble(key));
    GArray *cases[CEVO_FORECASTERS];
    for (int by = 0; by < CEVO_FORECASTERS; by++) cases[by] = CEVO_LIST(cevo_case);
    for (int fold = 0; fold < MIN(folds, all->x.rows); fold++) {
        g_auto(pile) train = pile_new(all->x.rows, all->x.columns);
        g_auto(pile) test = pile_new(all->x.rows / folds + 1, all->x.columns);
        if (all->rows) {
            train.rows = CEVO_LIST(int64_t);
            test.rows = CEVO_LIST(int64_t);
        }
        for (int64_t i = 0; i < all->x.rows; i++) {
            int64_t row = all->rows ? i : mixed[i];
            deal(all, row, fold_of[row] == fold ? &test : &train);
        }
        test_fold(design, target, &train, &test, cevo_key(key, fold), cases);
    }
    cevo_trial trial = {all->x.rows, count_cases(all)};
    for (int by = 0; by < CEVO_FORECASTERS; by++) {
        g_autoptr(GArray) tested = cases[by];
        cevo_rank_cases(CEVO_ITEMS(cevo_case, tested), tested->len);
        if (!cevo_score_cases(CEVO_ITEMS(cevo_case, tested), tested->len, NULL, trial.scores[by]))
            for (int s = 0; s < CEVO_SCORES; s++) trial.scores[by][s] = NAN;
    }
    return trial;
}

cevo_trial cevo_shuffled_trial(cevo_lesson *lesson, const cevo_protocol *protocol, int target,
                               int repeat)
{
    enum { FOLDS, LABELS, SMOTE };
    const cevo_design *design = lesson->design;
    uint64_t key = cevo_key(cevo_key(design->settings->seed, target), repeat);
    cevo_lesson_aim(lesson, target);
    pile real = {lesson->sample.x, lesson->labels, lesson->sample.rows};
    if (!protocol->balances_first)
        return cross_validate(design, target, &real, cevo_key(key, FOLDS));

    g_autofree bool *scrambled = CEVO_NEW(bool, real.x.rows);
    if (protocol->scrambles_labels) {
        g_autofree int64_t *order = permutation(real.x.rows, cevo_key(key, LABELS));
        for (int64_t i = 0; i < real.x.rows; i++) scrambled[i] = real.labels[order[i]];
        real.labels = scrambled;
    }
    g_auto(pile) all = balanced(&real, design->settings->smote_neighbours, cevo_key(key, SMOTE));
    return cross_validate(design, target, &all, cevo_key(key, FOLDS));
}
