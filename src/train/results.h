/* What training produces, on the root rank. */
#pragma once

#include "kernels/scores.h"
#include "store/writer.h"
#include "train/classifier.h"
#include "train/history.h"

typedef char cevo_name[16];

typedef struct {
    cevo_name method, event;
    int32_t snapshot, community;
    float probability;
    int8_t actual;
} cevo_prediction_row;

typedef struct {
    cevo_name method, protocol, event;
    int64_t rows;
    double scores[CEVO_SCORES], low[CEVO_SCORES], high[CEVO_SCORES];
    double size_scores[CEVO_SCORES], base_scores[CEVO_SCORES]; /* of the two baselines */
    int64_t cases, all_rows, all_cases;
    char *note;
} cevo_score_row;

typedef struct {
    cevo_name method;
    int32_t snapshot, community;
    int64_t track;
    int32_t size;
    float probability[CEVO_MOST_TARGETS];
    char *leaders;
    int32_t partner;
    char *base_rate_only;
} cevo_forecast_row;

typedef struct {
    cevo_name method;
    int32_t snapshot, community;
    cevo_name event;
    char *feature;
    float contribution;
    char *reason;
} cevo_reason_row;

typedef struct {
    cevo_name method, event;
    char *family, *feature;
    double importance;
} cevo_importance_row;

typedef struct {
    cevo_name method, event, classifier; /* "base rate" where there is no model */
    int64_t rows;
    double rate;
} cevo_fit_row;

extern const cevo_schema cevo_fit_schema;

typedef struct {
    cevo_name method, event;
    const cevo_classifier *classifier;
    GBytes *bytes;
} cevo_saved_model;

/* Each list holds the rows of that name. */
typedef struct {
    GArray *predictions, *scores, *forecast, *reasons, *importance, *fits, *models;
    GStringChunk *text; /* owns the rows' strings */
} cevo_results;

cevo_results cevo_results_new(void);

/* A copy of the formatted text that lives as long as the results. */
char *cevo_results_text(cevo_results *results, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For a writer of one rank. */
void cevo_results_write(const cevo_results *results, cevo_writer *writer);

void cevo_results_clear(cevo_results *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_results, cevo_results_clear)
