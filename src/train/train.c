#include "train/train.h"

#include "base/log.h"
#include "mpi/stages.h"
#include "train/forecast.h"
#include "train/pca.h"
#include "train/portraits.h"
#include "train/validation.h"

#include <math.h>

typedef struct {
    double done, total;
} progress;

static void advance(double cost, void *context)
{
    progress *p = context;
    p->done += cost;
    if (cost > 0) cevo_progress("training", MIN(p->done / p->total, 0.999));
}

static GArray *open_designs(const cevo_reader *reader, const cevo_settings *settings,
                            const cevo_history *history)
{
    g_autoptr(GPtrArray) methods =
        cevo_lookup_list(&cevo_method_table, settings->method, reader->err);
    GArray *designs = CEVO_LIST(cevo_design);
    g_array_set_clear_func(designs, (GDestroyNotify)cevo_design_clear);
    for (guint m = 0; m < methods->len; m++) {
        cevo_design design = cevo_design_open(reader, settings, history, methods->pdata[m]);
        g_array_append_val(designs, design);
    }
    return designs;
}

static double final_cost(const cevo_design *design, int target)
{
    cevo_census census = cevo_census_of(design, target);
    return cevo_fit_cost(design, census.rows, census);
}

static void keep_axes(const cevo_design *design, int target, void *model, cevo_results *results)
{
    cevo_saved_model axes = {.classifier = &cevo_pca_axes, .bytes = cevo_pca_save_axes(model)};
    CEVO_SET_LABEL(axes.method, design->method->name);
    g_snprintf(axes.event, sizeof axes.event, "%s_pca", cevo_target_name(target));
    g_array_append_val(results->models, axes);
}

static void fit_and_forecast(const cevo_design *design, const GArray *portraits, progress *p,
                             cevo_results *results)
{
    GArray *rows = cevo_design_rows(design, 0, cevo_labelled_snapshots(design->history));
    if (rows->len > cevo_lesson_capacity(design))
        cevo_log("%s trains on a sample of %ld of its %u rows; --train-memory allows more",
                 design->method->name, (long)cevo_lesson_capacity(design), rows->len);
    g_auto(cevo_lesson) lesson = cevo_lesson_open(design, rows);
    g_auto(cevo_forecaster) forecaster = cevo_forecaster_open(design, portraits, results);
    for (int target = 0; target < design->history->targets; target++) {
        cevo_census census = cevo_census_of(design, target);
        double rate = census.rows ? (double)census.cases / (double)census.rows : NAN;
        g_auto(cevo_predictor) model =
            census.enough ? cevo_lesson_fit(&lesson, target) : (cevo_predictor){.rate = rate};
        cevo_forecaster_add(&forecaster, target, &model, lesson.sample.x.rows);
        if (model.fitted && design->settings->pca) keep_axes(design, target, model.fitted, results);
        advance(final_cost(design, target), p);
    }
}

int cevo_train(cevo_team world, const cevo_reader *reader, const cevo_settings *settings,
               const cevo_history *history, cevo_results *results)
{
    cevo_error *err = reader->err;
    cevo_stage("validation");
    g_autoptr(GPtrArray) protocols = cevo_chosen_protocols(settings, err);
    g_autoptr(GArray) all = open_designs(reader, settings, history);
    if (cevo_agree(world, err) || all->len == 0) return err->code;

    const cevo_design *designs = CEVO_ITEMS(cevo_design, all);
    double root_work = 0;
    for (guint d = 0; d < all->len; d++)
        for (int target = 0; target < history->targets; target++)
            root_work += final_cost(&designs[d], target);
    g_auto(cevo_validation) validation =
        cevo_validation_plan(world, designs, (int)all->len, protocols, root_work);
    progress p = {0, validation.work};
    cevo_progress("training", 0);
    cevo_validation_run(&validation, advance, &p);
    if (world.rank == 0) {
        cevo_stage("training");
        g_autoptr(GArray) portraits = cevo_portray_latest(reader, history, results);
        for (guint d = 0; d < all->len; d++) fit_and_forecast(&designs[d], portraits, &p, results);
    }
    cevo_stage("validation");
    cevo_validation_collect(&validation, results);
    cevo_progress("training", 1);
    return cevo_agree(world, err);
}

static GBytes *read_saved(const cevo_reader *source, const char *path,
                          const cevo_classifier *classifier)
{
    cevo_shape shape = {cevo_read_shape(source, path).rows, 1, classifier->saved_type,
                        cevo_saved_size(classifier)};
    void *values = cevo_allocate(shape.rows, shape.size);
    cevo_read_column(source, path, shape, (cevo_range){0, shape.rows}, values);
    return g_bytes_new_take(values, shape.rows * shape.size);
}

static cevo_predictor load_model(const cevo_reader *source, const cevo_design *design,
                                 const cevo_fit_row *fit)
{
    const cevo_classifier *classifier = design->method->classifier;
    cevo_predictor model = {classifier, NULL, fit->rate};
    if (!g_str_equal(fit->classifier, classifier->name)) return model;
    g_autofree char *path = g_strdup_printf("models/%s/%s", fit->method, fit->event);
    g_autoptr(GBytes) saved = read_saved(source, path, classifier);
    if (design->settings->pca) {
        g_autofree char *beside = g_strconcat(path, "_pca", NULL);
        g_autoptr(GBytes) axes = read_saved(source, beside, &cevo_pca_axes);
        model.fitted = cevo_pca_load(design->classifier, axes, saved, (int)design->names->len);
    } else {
        model.fitted = classifier->load(saved, (int)design->names->len);
    }
    if (!model.fitted)
        cevo_fail(
            source->err, CEVO_BAD_INPUT,
            "%s in %s does not fit these features; give the same kind of input as for that run, "
            "and --communities only if it had them",
            path, source->name);
    return model;
}

int cevo_apply_models(const cevo_reader *source, const cevo_reader *reader,
                      const cevo_settings *settings, const cevo_history *history,
                      cevo_results *results)
{
    cevo_stage("forecast");
    g_autoptr(GArray) designs = open_designs(reader, settings, history);
    cevo_range stored = cevo_all_rows(source, "fits");
    g_autofree cevo_fit_row *fits = cevo_read_table(source, &cevo_fit_schema, stored);
    if (stored.end != (int64_t)designs->len * history->targets) cevo_reader_damaged(source, "fits");
    if (reader->err->code) return reader->err->code;

    g_autoptr(GArray) portraits = cevo_portray_latest(reader, history, results);
    const cevo_fit_row *fit = fits;
    for (guint d = 0; d < designs->len; d++) {
        const cevo_design *design = CEVO_ITEMS(cevo_design, designs) + d;
        g_auto(cevo_forecaster) forecaster = cevo_forecaster_open(design, portraits, results);
        for (int target = 0; target < history->targets; target++, fit++) {
            g_auto(cevo_predictor) model = load_model(source, design, fit);
            cevo_forecaster_add(&forecaster, target, &model, fit->rows);
        }
    }
    return reader->err->code;
}
