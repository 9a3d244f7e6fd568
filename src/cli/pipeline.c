#include "cli/pipeline.h"

#include "base/log.h"
#include "cli/footprint.h"
#include "detect/detectors.h"
#include "detect/imported.h"
#include "mpi/stages.h"
#include "store/checkpoints.h"
#include "store/origin.h"
#include "store/record.h"
#include "track/importance.h"
#include "train/protocols.h"

/* The rows that the settings name. */
typedef struct {
    const cevo_detector *detector;
    const cevo_importance *importance;
    GPtrArray *families;
} recipe;

static recipe look_up(const cevo_settings *settings, cevo_error *err)
{
    recipe chosen = {
        settings->communities ? NULL : cevo_lookup(&cevo_detector_table, settings->detector, err),
        cevo_lookup(&cevo_importance_table, settings->importance, err), g_ptr_array_new()};
    g_autoptr(GPtrArray) methods = cevo_lookup_list(&cevo_method_table, settings->method, err);
    for (guint m = 0; m < methods->len; m++) {
        const cevo_method *method = methods->pdata[m];
        g_ptr_array_extend_and_steal(chosen.families, cevo_families_for(method, settings, err));
    }
    return chosen;
}

int cevo_pipeline_check(cevo_settings *settings, cevo_error *err)
{
    if (settings->communities)
        settings->detector = "imported";
    else if (g_str_equal(settings->detector, "imported"))
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "these settings are for imported communities; give --communities");
    g_ptr_array_unref(look_up(settings, err).families);
    cevo_lookup(&cevo_tracker_table, settings->tracker, err);
    cevo_lookup(&cevo_classifier_table, settings->classifier, err);
    g_ptr_array_unref(cevo_lookup_list(&cevo_protocol_table, settings->protocol, err));
    return err->code;
}

static int check_snapshots(const recipe *chosen, const cevo_batch *batch, cevo_error *err)
{
    for (int i = 0; chosen->detector && i < batch->count; i++)
        cevo_detector_check(chosen->detector, &batch->mine[i].graph, batch->mine[i].index, err);
    return cevo_agree(batch->world, err);
}

static void compute_snapshot(const recipe *chosen, cevo_workshop *workshop, int i)
{
    cevo_snapshot *snapshot = &workshop->batch->mine[i];
    cevo_stage("detect");
    if (!workshop->settings->communities)
        snapshot->communities = cevo_detect(chosen->detector, &snapshot->graph, workshop->settings);
    cevo_stage("track");
    snapshot->importance = cevo_weigh_members(snapshot->team, chosen->importance, &snapshot->graph,
                                              &snapshot->communities);
    cevo_workshop_compute(workshop, i);
    cevo_stage("checkpoints");
}

static void describe_snapshots(const recipe *chosen, cevo_checkpoints *checkpoints)
{
    const cevo_batch *batch = checkpoints->workshop->batch;
    cevo_workshop_begin(checkpoints->workshop);
    cevo_stage("checkpoints");
    for (int i = 0; i < batch->count; i++) {
        if (!cevo_checkpoint_restore(checkpoints, i)) {
            compute_snapshot(chosen, checkpoints->workshop, i);
            cevo_checkpoint_save(checkpoints, i);
        }
        cevo_progress("features", MIN(cevo_batch_progress(batch, i + 1), 0.999));
    }
}

static void log_outcome(const cevo_checkpoints *checkpoints, double sampling_error)
{
    const cevo_batch *batch = checkpoints->workshop->batch;
    cevo_progress("features", 1);
    if (checkpoints->workshop->settings->resume)
        cevo_log("reused %d of %d snapshots", (int)cevo_team_sum(batch->world, checkpoints->reused),
                 batch->windows->count);
    cevo_team_reduce(batch->world, &sampling_error, 1, MPI_DOUBLE, MPI_MAX);
    if (sampling_error > 0)
        cevo_log("past --exact-limit, betweenness and closeness are sampled; with 95%% confidence, "
                 "betweenness is within %.2g of all pairs",
                 sampling_error);
}

static void run_batches(const cevo_stream *stream, const cevo_windows *windows, const char *origin,
                        const cevo_settings *settings, cevo_imported *imported, cevo_writer *writer)
{
    recipe chosen = look_up(settings, writer->err);
    g_autoptr(GPtrArray) families = chosen.families;
    g_auto(cevo_batch) batch = {writer->team, stream, windows};
    g_auto(cevo_tracker) tracker = {settings};
    g_auto(cevo_workshop) workshop = cevo_workshop_open(families, settings, &batch, &tracker);
    if (workshop.looks_back) batch.lookback = settings->lookback;
    cevo_footprint_check(&batch, settings, writer->err);
    cevo_write_text(writer, "left_out", workshop.left_out->str);
    cevo_stage("checkpoints");
    g_auto(cevo_checkpoints) checkpoints =
        cevo_checkpoints_open(&workshop, imported, writer->output, origin);
    batch.reused = checkpoints.found;
    double sampling_error = 0;
    cevo_progress("features", 0);
    while (!cevo_agree(writer->team, writer->err)) {
        cevo_stage("windows");
        if (!cevo_batch_next(&batch) || check_snapshots(&chosen, &batch, writer->err)) break;
        if (settings->communities) cevo_imported_apply(imported, &batch, settings->min_size);
        describe_snapshots(&chosen, &checkpoints);
        cevo_checkpoints_record(&checkpoints, writer);
        cevo_stage("track");
        cevo_track(&tracker, &batch);
        cevo_workshop_connect(&workshop);
        cevo_stage("write");
        cevo_record_batch(writer, &workshop);
        for (int i = 0; i < batch.count; i++)
            sampling_error = MAX(sampling_error, workshop.sheets[i].sampling_error);
    }
    if (!writer->err->code) log_outcome(&checkpoints, sampling_error);
}

int cevo_pipeline_run(cevo_team world, cevo_stream *stream, cevo_settings *settings,
                      const cevo_output *output, cevo_error *err)
{
    cevo_stage("windows");
    g_auto(cevo_windows) windows = {0};
    g_autofree char *origin = NULL;
    if (cevo_origin_plan(world, stream, settings, output, &windows, &origin, err)) return err->code;
    settings->timeless = stream->snapshot_files > 0;
    g_auto(cevo_imported) imported = {0};
    if (settings->communities &&
        cevo_imported_read(world, settings, stream, windows.count, &imported, err))
        return err->code;

    cevo_stage("write");
    cevo_writer writer = cevo_writer_create(world, output, err);
    cevo_write_text(&writer, "input", stream->source);
    cevo_write_text(&writer, "input_checksum", stream->checksum);
    cevo_write_number(&writer, "input_rows", (double)stream->rows);
    cevo_write_number(&writer, "ticks_a_second", windows.ticks_a_second);
    cevo_write_text(&writer, "origin", origin);
    run_batches(stream, &windows, origin, settings, &imported, &writer);
    cevo_stage("write");
    if (cevo_writer_close(&writer)) return err->code;
    return cevo_record_names(world, output, &stream->names, err);
}
