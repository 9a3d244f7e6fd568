/* Fitting a method's models, one a target, on some rows. Local. */
#pragma once

#include "train/design.h"

typedef struct {
    const cevo_classifier *classifier;
    void *fitted; /* NULL for a model that gives every row the base rate */
    double rate;
} cevo_predictor;

void cevo_predictor_apply(const cevo_predictor *model, cevo_matrix x, float *probabilities);
void cevo_predictor_clear(cevo_predictor *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_predictor, cevo_predictor_clear)

typedef struct {
    const cevo_design *design;
    cevo_sample sample;
    cevo_training training;
    bool *labels; /* of the last fit */
} cevo_lesson;

/* The most rows that fit in --train-memory. */
int64_t cevo_lesson_capacity(const cevo_design *design);

/* Takes the rising `rows` over, and samples them if there are too many. */
cevo_lesson cevo_lesson_open(const cevo_design *design, GArray *rows);

/* Depends only on the rows, the method, the target and the settings. With fewer than two rows of
 * a class, it is the base rate. */
cevo_predictor cevo_lesson_fit(cevo_lesson *lesson, int target);

/* The probability from which the last fit's F1 on its training rows is highest. */
double cevo_lesson_threshold(const cevo_lesson *lesson, const cevo_predictor *model);

void cevo_lesson_clear(cevo_lesson *lesson);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_lesson, cevo_lesson_clear)
