#include "train/lesson.h"

#include "kernels/random.h"
#include "kernels/scores.h"
#include "train/pca.h"

/* Enough training rows to choose a threshold on. */
enum { THRESHOLD_ROWS = 2048 };

void cevo_predictor_apply(const cevo_predictor *model, cevo_matrix x, float *probabilities)
{
    if (model->fitted && x.rows)
        model->classifier->predict(model->fitted, x, probabilities);
    else
        for (int64_t i = 0; i < x.rows; i++) probabilities[i] = (float)model->rate;
}

void cevo_predictor_clear(cevo_predictor *model)
{
    if (model->fitted) model->classifier->free(model->fitted);
    model->fitted = NULL;
}

int64_t cevo_lesson_capacity(const cevo_design *design)
{
    return ((int64_t)design->settings->train_memory << 20) / (int64_t)sizeof(float) /
           design->names->len;
}

/* A uniform choice of `wanted` rows, in their order. */
static void thin(GArray *rows, int64_t wanted, uint64_t key)
{
    int64_t *row = CEVO_ITEMS(int64_t, rows), kept = 0;
    for (guint i = 0; i < rows->len; i++)
        if ((int64_t)cevo_below(&key, rows->len - i) < wanted - kept) row[kept++] = row[i];
    g_array_set_size(rows, kept);
}

cevo_lesson cevo_lesson_open(const cevo_design *design, GArray *rows)
{
    thin(rows, cevo_lesson_capacity(design), design->settings->seed);
    cevo_sample sample = cevo_sample_read(design, rows);
    return (cevo_lesson){design, sample, {design->settings, sample.x}, CEVO_NEW(bool, rows->len)};
}

void cevo_training_forget(cevo_training *training)
{
    if (training->shared) training->free_shared(training->shared);
    training->shared = NULL;
}

void cevo_training_aim(cevo_training *training, const cevo_design *design, int target)
{
    g_autofree char *rehearsed = g_strconcat("rehearsal.", cevo_target_name(target), NULL);
    guint column = 0;
    training->has_guess =
        g_ptr_array_find_with_equal_func(design->names, rehearsed, g_str_equal, &column);
    training->guess_column = (int)column;
}

void cevo_lesson_aim(cevo_lesson *lesson, int target)
{
    const int64_t *rows = CEVO_ITEMS(int64_t, lesson->sample.rows);
    for (int64_t i = 0; i < lesson->sample.x.rows; i++)
        lesson->labels[i] = cevo_outcome(lesson->design->history, rows[i], target);
    if (cevo_sample_aim(lesson->design, &lesson->sample, target))
        cevo_training_forget(&lesson->training);
    cevo_training_aim(&lesson->training, lesson->design, target);
}

cevo_predictor cevo_predictor_fit(const cevo_design *design, cevo_training *training,
                                  const bool *labels, uint64_t key)
{
    int64_t count = training->x.rows, cases = 0;
    for (int64_t i = 0; i < count; i++) cases += labels[i];
    cevo_predictor model = {design->method->classifier, NULL,
                            (double)cases / (double)MAX(count, 1)};
    if (MIN(cases, count - cases) < 2 || design->reader->err->code) return model;
    model.fitted = design->settings->pca ? cevo_pca_fit(design->classifier, training, labels, key)
                                         : design->classifier->fit(training, labels, key);
    return model;
}

cevo_predictor cevo_lesson_fit(cevo_lesson *lesson, int target)
{
    const cevo_design *design = lesson->design;
    cevo_lesson_aim(lesson, target);
    const char *name = design->method->name;
    uint64_t key = cevo_key(cevo_key_of_text(design->settings->seed, name, strlen(name)), target);
    return cevo_predictor_fit(design, &lesson->training, lesson->labels, key);
}

double cevo_predictor_threshold(const cevo_predictor *model, cevo_matrix all)
{
    cevo_matrix some = {MIN(all.rows, THRESHOLD_ROWS), all.columns};
    g_autofree float *values = some.values = CEVO_NEW(float, some.rows *some.columns);
    g_autofree cevo_case *cases = CEVO_NEW(cevo_case, some.rows);
    for (int64_t i = 0; i < some.rows; i++) {
        int64_t row = i * all.rows / some.rows;
        memcpy(values + i * some.columns, cevo_matrix_row(all, row), all.columns * sizeof(float));
    }
    g_autofree float *probabilities = CEVO_NEW(float, some.rows);
    cevo_predictor_apply(model, some, probabilities);
    for (int64_t i = 0; i < some.rows; i++) cases[i].probability = probabilities[i];
    cevo_rank_cases(cases, some.rows);
    return cevo_best_threshold(cases, some.rows);
}

void cevo_lesson_clear(cevo_lesson *lesson)
{
    cevo_training_forget(&lesson->training);
    cevo_sample_clear(&lesson->sample);
    g_clear_pointer(&lesson->labels, g_free);
}
