#include "train/forecast.h"

#include <math.h>
#include <stdlib.h>

enum { REASONS = 3 };

static int compare_floats(const void *a, const void *b)
{
    return CEVO_ORDER(*(const float *)a, *(const float *)b);
}

static float *column_medians(cevo_matrix x)
{
    float *medians = CEVO_NEW(float, x.columns);
    g_autofree float *column = CEVO_NEW(float, x.rows);
    for (int j = 0; j < x.columns; j++) {
        for (int64_t i = 0; i < x.rows; i++) column[i] = cevo_matrix_row(x, i)[j];
        qsort(column, x.rows, sizeof *column, compare_floats);
        medians[j] = column[x.rows / 2];
    }
    return medians;
}

cevo_forecaster cevo_forecaster_open(const cevo_design *design, const GArray *portraits,
                                     cevo_results *results)
{
    cevo_forecaster forecaster = {design, results, results->forecast->len};
    GArray *rows = CEVO_LIST(int64_t);
    for (guint c = 0; c < portraits->len; c++) {
        cevo_forecast_row portrait = CEVO_ITEMS(cevo_forecast_row, portraits)[c];
        CEVO_SET_LABEL(portrait.method, design->method->name);
        portrait.base_rate_only = "";
        g_array_append_val(results->forecast, portrait);
        int64_t row = design->history->count - portraits->len + c;
        g_array_append_val(rows, row);
    }
    forecaster.latest = cevo_sample_read(design, rows);
    forecaster.medians = column_medians(forecaster.latest.x);
    return forecaster;
}

static cevo_forecast_row *forecast_of(const cevo_forecaster *forecaster, int64_t community)
{
    return CEVO_ITEMS(cevo_forecast_row, forecaster->results->forecast) + forecaster->first +
           community;
}

static char *in_words(const cevo_forecaster *forecaster, int column, float value)
{
    static const char *const standing[] = {"lower than most", "typical", "higher than most"};
    const cevo_design *design = forecaster->design;
    int side = CEVO_ORDER(value, forecaster->medians[column]);
    if (design->method->classifier->compresses && column < design->chain * design->width)
        value = copysignf(expm1f(fabsf(value)), value);
    return cevo_results_text(forecaster->results,
                             fabsf(value) < 1000 ? "%s: %.3g (%s)" : "%s: %.0f (%s)",
                             (char *)design->meanings->pdata[column], value, standing[side + 1]);
}

static void add_reasons(const cevo_forecaster *forecaster, int target, const cevo_predictor *model)
{
    cevo_matrix x = forecaster->latest.x, moves = {x.rows, x.columns};
    g_autofree float *contributions = moves.values = CEVO_NEW(float, x.rows *x.columns);
    if (x.rows) model->classifier->explain(model->fitted, x, contributions);
    cevo_reason_row row = {.snapshot = forecaster->design->history->snapshots - 1};
    CEVO_SET_LABEL(row.method, forecaster->design->method->name);
    CEVO_SET_LABEL(row.event, cevo_target_name(target));
    for (row.community = 0; row.community < x.rows; row.community++) {
        float *moved = cevo_matrix_row(moves, row.community);
        for (int reason = 0; reason < REASONS; reason++) {
            int most = 0;
            for (int j = 1; j < x.columns; j++)
                if (fabsf(moved[j]) > fabsf(moved[most])) most = j;
            if (moved[most] == 0) break;
            row.feature = cevo_results_text(forecaster->results, "%s",
                                            (char *)forecaster->design->names->pdata[most]);
            row.contribution = moved[most];
            row.reason = in_words(forecaster, most, cevo_matrix_row(x, row.community)[most]);
            g_array_append_val(forecaster->results->reasons, row);
            moved[most] = 0;
        }
    }
}

static void add_importance(const cevo_forecaster *forecaster, int target,
                           const cevo_predictor *model)
{
    const GPtrArray *names = forecaster->design->names;
    g_autofree double *importance = CEVO_NEW(double, names->len);
    model->classifier->weigh(model->fitted, (int)names->len, importance);
    double total = DBL_MIN;
    for (guint j = 0; j < names->len; j++) total += importance[j];
    cevo_importance_row row = {0};
    CEVO_SET_LABEL(row.method, forecaster->design->method->name);
    CEVO_SET_LABEL(row.event, cevo_target_name(target));
    for (guint j = 0; j < names->len; j++) {
        const char *name = names->pdata[j];
        row.family = cevo_results_text(forecaster->results, "%.*s", (int)strcspn(name, "."), name);
        row.feature = cevo_results_text(forecaster->results, "%s", name);
        row.importance = importance[j] / total;
        g_array_append_val(forecaster->results->importance, row);
    }
}

static void add_model(const cevo_forecaster *forecaster, int target, const cevo_predictor *model,
                      int64_t rows)
{
    cevo_fit_row fit = {.rows = rows, .rate = model->rate};
    CEVO_SET_LABEL(fit.method, forecaster->design->method->name);
    CEVO_SET_LABEL(fit.event, cevo_target_name(target));
    CEVO_SET_LABEL(fit.classifier, model->fitted ? model->classifier->name : "base rate");
    g_array_append_val(forecaster->results->fits, fit);
    if (!model->fitted) return;
    cevo_saved_model saved = {.classifier = model->classifier,
                              .bytes = model->classifier->save(model->fitted)};
    CEVO_SET_LABEL(saved.method, fit.method);
    CEVO_SET_LABEL(saved.event, fit.event);
    g_array_append_val(forecaster->results->models, saved);
}

void cevo_forecaster_add(cevo_forecaster *forecaster, int target, const cevo_predictor *model,
                         int64_t rows)
{
    cevo_matrix x = forecaster->latest.x;
    g_autofree float *probabilities = CEVO_NEW(float, x.rows);
    cevo_sample_aim(forecaster->design, &forecaster->latest, target);
    cevo_predictor_apply(model, x, probabilities);
    for (int64_t c = 0; c < x.rows; c++) {
        cevo_forecast_row *row = forecast_of(forecaster, c);
        row->probability[target] = probabilities[c];
        if (!model->fitted)
            row->base_rate_only =
                cevo_results_text(forecaster->results, "%s%s%s", row->base_rate_only,
                                  *row->base_rate_only ? " " : "", cevo_target_name(target));
    }
    add_model(forecaster, target, model, rows);
    if (!model->fitted) return;
    add_reasons(forecaster, target, model);
    add_importance(forecaster, target, model);
}

void cevo_forecaster_clear(cevo_forecaster *forecaster)
{
    cevo_sample_clear(&forecaster->latest);
    g_clear_pointer(&forecaster->medians, g_free);
}
