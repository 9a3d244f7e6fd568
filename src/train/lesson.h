/* Fitting a method's models, one a target, on some rows. Local. */
#pragma once

#include "train/design.h"

typedef struct {
    const cevo_classifier *classifier;
    void *fitted; /* NULL for a model that gives every row the base rate */
    double rate;
} cevo_predictor;

/* With fewer than two rows of a class, it is the base rate. */
cevo_predictor cevo_predictor_fit(const cevo_design *design, cevo_training *training,
                                  const bool *labels, uint64_t key);

/* The probability from which it expects the highest F1 on these rows. */
double cevo_predictor_threshold(const cevo_predictor *model, cevo_matrix all);

void cevo_predictor_apply(const cevo_predictor *model, cevo_matrix x, float *probabilities);
void cevo_predictor_clear(cevo_predictor *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_predictor, cevo_predictor_clear)

/* Finds the column, if any, that is already a probability of the target. */
void cevo_training_aim(cevo_training *training, const cevo_design *design, int target);

/* Drops what the classifier kept between fits. */
void cevo_training_forget(cevo_training *training);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_training, cevo_training_forget)

typedef struct {
    const cevo_design *design;
    cevo_sample sample;
    cevo_training training;
    bool *labels; /* of the last target aimed at */
} cevo_lesson;

/* The most rows that fit in --train-memory. */
int64_t cevo_lesson_capacity(const cevo_design *design);

/* Takes the rising `rows` over, and samples them if there are too many. */
cevo_lesson cevo_lesson_open(const cevo_design *design, GArray *rows);

/* Sets the labels, and the columns that depend on the target. */
void cevo_lesson_aim(cevo_lesson *lesson, int target);

/* Aims and fits. The model depends only on the rows, the method, the target and the settings. */
cevo_predictor cevo_lesson_fit(cevo_lesson *lesson, int target);

void cevo_lesson_clear(cevo_lesson *lesson);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_lesson, cevo_lesson_clear)
