#include "train/results.h"

#define METHOD_COLUMN(row) CEVO_COLUMN(row, method, "The method.")
#define EVENT_COLUMN(row) CEVO_COLUMN(row, event, "What is predicted.")

static const cevo_column predictions[] = {
    METHOD_COLUMN(cevo_prediction_row),
    EVENT_COLUMN(cevo_prediction_row),
    CEVO_SNAPSHOT_COLUMN(cevo_prediction_row),
    CEVO_COMMUNITY_COLUMN(cevo_prediction_row),
    CEVO_COLUMN(cevo_prediction_row, probability, "From a model of earlier snapshots only."),
    CEVO_COLUMN(cevo_prediction_row, actual, "1 if it happened."),
};
static const cevo_schema prediction_schema = CEVO_SCHEMA(
    "predictions", cevo_prediction_row, predictions, "The forward protocol's test blocks.");

#define SCORE(name, score, about) CEVO_COLUMN_AS(name, cevo_score_row, scores[score], about)
#define BOUND(name, field) \
    CEVO_COLUMN_AS(name, cevo_score_row, field, "Of a 95% interval, from resampling snapshots.")
#define INTERVAL(name, score) BOUND(name "_low", low[score]), BOUND(name "_high", high[score])

static const cevo_column scores[] = {
    METHOD_COLUMN(cevo_score_row),
    CEVO_COLUMN(cevo_score_row, protocol, "How rows were divided into training and test."),
    EVENT_COLUMN(cevo_score_row),
    CEVO_COLUMN(cevo_score_row, rows, "The rows tested; under paper and control, with SMOTE's."),
    SCORE("rate", CEVO_RATE, "The share of them in which the event happened."),
    SCORE("accuracy", CEVO_ACCURACY, "Calling the event above a probability of one half."),
    SCORE("f1", CEVO_F1,
          "At the threshold chosen on the training rows; under paper and control, at one "
          "half."),
    SCORE("auc", CEVO_AUC, "The area under the ROC curve."),
    SCORE("ap", CEVO_AP, "Average precision."),
    SCORE("skill", CEVO_SKILL, "(ap - rate) / (1 - rate): 0 for guessing, 1 for perfect."),
    SCORE("brier", CEVO_BRIER, "The mean squared error of the probabilities."),
    INTERVAL("accuracy", CEVO_ACCURACY),
    INTERVAL("f1", CEVO_F1),
    INTERVAL("auc", CEVO_AUC),
    INTERVAL("ap", CEVO_AP),
    INTERVAL("skill", CEVO_SKILL),
    INTERVAL("brier", CEVO_BRIER),
    SCORE("ece", CEVO_ECE, "Expected calibration error, in ten bins of equal width."),
    CEVO_COLUMN_AS("size_skill", cevo_score_row, size_scores[CEVO_SKILL],
                   "The skill of a model on size alone."),
    CEVO_COLUMN_AS("size_brier", cevo_score_row, size_scores[CEVO_BRIER], "Its Brier score."),
    CEVO_COLUMN_AS("base_brier", cevo_score_row, base_scores[CEVO_BRIER],
                   "The Brier score of always forecasting the training rows' rate."),
    CEVO_COLUMN(cevo_score_row, cases, "The rows tested in which the event happened."),
    CEVO_COLUMN(cevo_score_row, all_rows, "All labelled rows."),
    CEVO_COLUMN(cevo_score_row, all_cases, "Those in which the event happened."),
    CEVO_COLUMN(cevo_score_row, note, "Why there are no scores, where there are none."),
};
static const cevo_schema score_schema =
    CEVO_SCHEMA("scores", cevo_score_row, scores, "How well each event was predicted.");

#define CHANCE(name, target) \
    CEVO_COLUMN_AS(name, cevo_forecast_row, probability[target], "The probability of this event.")

static const cevo_column forecast[] = {
    METHOD_COLUMN(cevo_forecast_row),
    CEVO_SNAPSHOT_COLUMN(cevo_forecast_row),
    CEVO_COMMUNITY_COLUMN(cevo_forecast_row),
    CEVO_COLUMN(cevo_forecast_row, track, "As in /events."),
    CEVO_COLUMN(cevo_forecast_row, size, "Its members."),
    CHANCE("continue", CEVO_CONTINUE),
    CHANCE("dissolve", CEVO_DISSOLVE),
    CHANCE("grow", CEVO_GROW),
    CHANCE("merge", CEVO_MERGE),
    CHANCE("shrink", CEVO_SHRINK),
    CHANCE("split", CEVO_SPLIT),
    CEVO_COLUMN(cevo_forecast_row, leaders, "Its three most important members, joined by '; '."),
    CEVO_COLUMN(cevo_forecast_row, partner,
                "The community that it would likeliest merge with; -1 if it touches none."),
    CEVO_COLUMN_AS("alive", cevo_forecast_row, probability[CEVO_ALIVE],
                   "The probability that the track is alive at a horizon past 1."),
    CEVO_COLUMN(cevo_forecast_row, base_rate_only,
                "The events with too few cases for a model, whose probability is the base rate."),
};
static const cevo_schema forecast_schema =
    CEVO_SCHEMA("forecast", cevo_forecast_row, forecast,
                "What will happen to the last snapshot's communities.");

static const cevo_column reasons[] = {
    METHOD_COLUMN(cevo_reason_row),
    CEVO_SNAPSHOT_COLUMN(cevo_reason_row),
    CEVO_COMMUNITY_COLUMN(cevo_reason_row),
    EVENT_COLUMN(cevo_reason_row),
    CEVO_COLUMN(cevo_reason_row, feature, "As in /importance."),
    CEVO_COLUMN(cevo_reason_row, contribution,
                "How far it moved the forecast: in probability for a forest, else in log odds."),
    CEVO_COLUMN(cevo_reason_row, reason, "The same in words."),
};
static const cevo_schema reason_schema = CEVO_SCHEMA(
    "reasons", cevo_reason_row, reasons, "The three features that moved each forecast most.");

static const cevo_column importance[] = {
    METHOD_COLUMN(cevo_importance_row),
    EVENT_COLUMN(cevo_importance_row),
    CEVO_COLUMN(cevo_importance_row, family, "The feature's family."),
    CEVO_COLUMN(cevo_importance_row, feature, "In the order of the model's columns."),
    CEVO_COLUMN(cevo_importance_row, importance,
                "Its share of the gain, or of the absolute weights."),
};
static const cevo_schema importance_schema =
    CEVO_SCHEMA("importance", cevo_importance_row, importance, "What each stored model relies on.");

static const cevo_column fits[] = {
    METHOD_COLUMN(cevo_fit_row),
    EVENT_COLUMN(cevo_fit_row),
    CEVO_COLUMN(cevo_fit_row, classifier, "Of /models/METHOD/EVENT, or 'base rate' for none."),
    CEVO_COLUMN(cevo_fit_row, rows, "The rows that it was trained on."),
    CEVO_COLUMN(cevo_fit_row, rate, "The share of them in which the event happened."),
};
const cevo_schema cevo_fit_schema =
    CEVO_SCHEMA("fits", cevo_fit_row, fits, "The models behind the forecast.");

static void clear_model(void *model)
{
    g_bytes_unref(((cevo_saved_model *)model)->bytes);
}

cevo_results cevo_results_new(void)
{
    cevo_results results = {CEVO_LIST(cevo_prediction_row), CEVO_LIST(cevo_score_row),
                            CEVO_LIST(cevo_forecast_row),   CEVO_LIST(cevo_reason_row),
                            CEVO_LIST(cevo_importance_row), CEVO_LIST(cevo_fit_row),
                            CEVO_LIST(cevo_saved_model),    g_string_chunk_new(1 << 16)};
    g_array_set_clear_func(results.models, clear_model);
    return results;
}

char *cevo_results_text(cevo_results *results, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(results->text, text);
}

static void write_model(const cevo_saved_model *model, cevo_writer *writer)
{
    cevo_type type = model->classifier->saved_type;
    size_t size = cevo_saved_size(model->classifier);
    g_autofree char *group = g_strconcat("models/", model->method, NULL);
    cevo_column column = {model->event, type, 0, size, model->classifier->saved_as};
    cevo_schema schema = {group, "A model for each event.", size, &column, 1};
    cevo_write(writer, &schema, g_bytes_get_data(model->bytes, NULL),
               (int64_t)(g_bytes_get_size(model->bytes) / size));
}

void cevo_results_write(const cevo_results *results, cevo_writer *writer)
{
    cevo_write(writer, &prediction_schema, results->predictions->data, results->predictions->len);
    cevo_write(writer, &score_schema, results->scores->data, results->scores->len);
    cevo_write(writer, &forecast_schema, results->forecast->data, results->forecast->len);
    cevo_write(writer, &reason_schema, results->reasons->data, results->reasons->len);
    cevo_write(writer, &importance_schema, results->importance->data, results->importance->len);
    cevo_write(writer, &cevo_fit_schema, results->fits->data, results->fits->len);
    for (guint i = 0; i < results->models->len; i++)
        write_model(CEVO_ITEMS(cevo_saved_model, results->models) + i, writer);
}

void cevo_results_clear(cevo_results *results)
{
    GArray *lists[] = {results->predictions, results->scores, results->forecast, results->reasons,
                       results->importance,  results->fits,   results->models};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_array_unref(lists[i]);
    g_string_chunk_free(results->text);
}
