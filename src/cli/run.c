/* The commands that end in a forecast: run, evaluate and predict. */
#include "base/log.h"
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "cli/summary.h"
#include "features/embedding.h"
#include "mpi/stages.h"
#include "store/origin.h"
#include "store/record.h"
#include "train/train.h"
#include "windows/coverage.h"

#include <stdio.h>

/* What becomes of a file of features. */
typedef struct {
    const char *features, *name;
    const cevo_reader *models; /* a run whose models are applied; NULL to train new ones */
    cevo_output *output;       /* NULL to store nothing */
} ending;

static int store_results(cevo_team world, const cevo_settings *settings,
                         const cevo_results *results, const GArray *uses, const GArray *times,
                         cevo_output *output, cevo_error *err)
{
    if (world.rank == 0) {
        cevo_writer writer = cevo_writer_reopen(cevo_team_of(MPI_COMM_SELF), output, err);
        cevo_record_provenance(&writer, settings, world.size);
        cevo_results_write(results, &writer);
        cevo_write(&writer, &cevo_timing_schema, times->data, times->len);
        cevo_write(&writer, &cevo_usage_schema, uses->data, uses->len);
        cevo_writer_close(&writer);
    }
    return cevo_agree(world, err) ? err->code : cevo_output_publish(world, output, err);
}

static int conclude(cevo_team world, const cevo_settings *settings, ending end, cevo_error *err)
{
    g_auto(cevo_reader) reader = cevo_reader_open(end.features, end.name, err);
    g_auto(cevo_history) history = cevo_history_load(&reader, settings);
    g_auto(cevo_results) results = cevo_results_new();
    if (cevo_agree(world, err)) return err->code;
    if (!end.models)
        cevo_train(world, &reader, settings, &history, &results);
    else if (world.rank == 0)
        cevo_apply_models(end.models, &reader, settings, &history, &results);
    g_autoptr(GArray) uses = cevo_stage_uses(world), times = cevo_stage_times(uses, world.size);
    g_autofree char *summary = NULL;
    if (world.rank == 0 && !err->code) summary = cevo_summarise(&reader, &history, &results, times);
    cevo_reader_clear(&reader);

    if (cevo_agree(world, err)) return err->code;
    if (end.output && store_results(world, settings, &results, uses, times, end.output, err))
        return err->code;
    if (summary) fputs(summary, stdout);
    fflush(stdout);
    if (end.output) cevo_log("wrote %s", end.output->path);
    return CEVO_OK;
}

static bool has_embedding(const cevo_reader *run)
{
    const cevo_family_entry *entries = cevo_family_table.rows;
    for (size_t i = 0; i < cevo_family_table.count; i++) {
        g_autofree char *path = g_strconcat("features/", entries[i].name, NULL);
        if (entries[i].family->connect == cevo_embedding_align && cevo_reader_has(run, path))
            return true;
    }
    return false;
}

/* Collective. A stored --end would hide newer edges, so it holds only for the same ones. A stored
 * --start holds for any edges that reach back to the stored first window. So does the origin of a
 * run with an embedding, whose axes are that window's. */
static void inherit_coverage(cevo_team world, const cevo_reader *run, const cevo_stream *stream,
                             cevo_settings *settings)
{
    cevo_settings stored = cevo_settings_default();
    cevo_read_settings(run, &stored);
    g_auto(GStrv) checksum = cevo_read_texts(run, "/", "input_checksum");
    bool same = checksum && g_str_equal(checksum[0], stream->checksum);
    g_autofree cevo_snapshot_row *first =
        cevo_read_table(run, &cevo_snapshot_schema, (cevo_range){0, 1});
    bool continued = cevo_rows_between(world, stream, first->start, first->end) > 0;
    if (!settings->start && (same || continued)) settings->start = stored.start;
    if (!settings->start && !same && continued && has_embedding(run))
        settings->start = cevo_origin_start(run);
    if (!settings->end && same) settings->end = stored.end;
}

static int from_edges(cevo_team world, cevo_settings *settings, const cevo_reader *models,
                      cevo_error *err)
{
    cevo_pipeline_check(settings, err);
    if (cevo_agree(world, err)) return err->code;
    g_auto(cevo_output) output = {0};
    if (cevo_output_reserve(world, settings->output, settings, &output, err)) return err->code;
    if (models) settings->operands++;
    cevo_log("cevo %s on %d rank%s", CEVO_VERSION, world.size, world.size > 1 ? "s" : "");

    cevo_stage("read");
    g_auto(cevo_stream) stream = {0};
    if (cevo_stream_read(world, settings, &stream, err)) return err->code;
    if (models) inherit_coverage(world, models, &stream, settings);
    if (cevo_pipeline_run(world, &stream, settings, &output, err)) return err->code;
    cevo_stream_clear(&stream);
    return conclude(world, settings, (ending){output.partial, output.path, models, &output}, err);
}

int cevo_run(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    return from_edges(world, settings, NULL, err);
}

int cevo_predict(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    g_auto(cevo_reader) run = cevo_reader_open(settings->operands[0], settings->operands[0], err);
    if (!err->code && !cevo_reader_has(&run, "models"))
        cevo_fail(err, CEVO_BAD_INPUT, "%s holds no model", run.name);
    return from_edges(world, settings, &run, err);
}

/* Local. Everything in a run that training does not make. */
static void copy_features(const char *from, const cevo_output *output, cevo_error *err)
{
    static const char *const tables[] = {"nodes", "snapshots", "edges",    "members",
                                         "links", "events",    "features", "embeddings"};
    static const char *const texts[] = {"input", "input_checksum", "left_out", "origin"};
    g_auto(cevo_reader) run = cevo_reader_open(from, from, err);
    cevo_writer writer = cevo_writer_create(cevo_team_of(MPI_COMM_SELF), output, err);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (cevo_reader_has(&run, tables[i])) cevo_write_copy(&writer, run.file, tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_auto(GStrv) text = cevo_read_texts(&run, "/", texts[i]);
        if (text) cevo_write_text(&writer, texts[i], text[0]);
    }
    cevo_write_number(&writer, "input_rows", cevo_read_number(&run, "input_rows"));
    cevo_write_number(&writer, "ticks_a_second", cevo_read_number(&run, "ticks_a_second"));
    cevo_writer_close(&writer);
}

int cevo_evaluate(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    const char *run = settings->operands[0];
    g_auto(cevo_output) output = {0};
    if (!settings->output) return conclude(world, settings, (ending){run, run}, err);
    if (cevo_output_reserve(world, settings->output, settings, &output, err)) return err->code;
    if (world.rank == 0) copy_features(run, &output, err);
    if (cevo_agree(world, err)) return err->code;
    return conclude(world, settings, (ending){output.partial, run, NULL, &output}, err);
}
