#include "read/stream.h"

#include "base/log.h"
#include "kernels/random.h"
#include "read/sort.h"
#include "read/source.h"
#include "read/spelling.h"

#include <inttypes.h>

/* The root lists the files, so that the ranks cannot disagree about them. */
static int list_files(cevo_team world, const cevo_settings *settings, GPtrArray *paths,
                      bool *is_folder, cevo_stream *stream, cevo_error *err)
{
    const char *const from_deck[] = {settings->input, NULL};
    const char *const *given = settings->operands[0] ? settings->operands : from_deck;
    if (!given[0])
        return cevo_fail(err, CEVO_BAD_INPUT, "name an edge list, or - for standard input");
    guint count = given == from_deck ? 1 : g_strv_length((char **)given);
    g_autofree char *several = g_strdup_printf("%s and %u more", given[0], count - 1);
    stream->source = count > 1 ? g_intern_string(several) : cevo_source_name(given[0]);

    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < count && world.rank == 0; i++) {
        if (!g_file_test(given[i], G_FILE_TEST_IS_DIR))
            g_ptr_array_add(found, g_strdup(given[i]));
        else if (count > 1)
            cevo_fail(err, CEVO_BAD_INPUT, "%s is a folder; name one folder, or files", given[i]);
        else
            *is_folder = !cevo_folder_list(given[i], found, err);
    }
    if (cevo_agree(world, err)) return err->code;
    cevo_team_broadcast(world, is_folder, sizeof *is_folder, 0);
    g_autoptr(GArray) text = CEVO_LIST(char);
    for (guint i = 0; i < found->len; i++)
        g_array_append_vals(text, found->pdata[i], strlen(found->pdata[i]) + 1);
    g_autoptr(GArray) all = cevo_team_gather(world, text);
    for (guint at = 0; at < all->len; at += strlen(all->data + at) + 1)
        g_ptr_array_add(paths, g_strdup(all->data + at));
    return CEVO_OK;
}

static int read_files(cevo_team world, const cevo_settings *settings, cevo_parser *parser,
                      cevo_findings *findings, cevo_stream *stream, cevo_error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool is_folder = false;
    if (list_files(world, settings, paths, &is_folder, stream, err)) return err->code;
    for (guint i = 0; i < paths->len; i++) {
        parser->snapshot = i;
        cevo_file_read(world, paths->pdata[i], is_folder, settings, parser, findings, err);
        if (*parser->layout.suggestion)
            stream->likely_columns = g_intern_string(parser->layout.suggestion);
        if (err->code) return err->code;
        if (!stream->layout.width) stream->layout = parser->layout;
        if (parser->layout.width && parser->layout.time_kind != stream->layout.time_kind)
            return cevo_fail(err, CEVO_BAD_INPUT,
                             "%s and the files before it mix dates and numbers",
                             (char *)paths->pdata[i]);
    }
    if (is_folder && stream->layout.column[CEVO_TIME] < 0) stream->snapshot_files = (int)paths->len;
    return CEVO_OK;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void count_and_sum(cevo_team world, cevo_stream *stream)
{
    uint64_t sums[2] = {0};
    for (int64_t i = 0; i < stream->count; i++) {
        cevo_contact contact = stream->contacts[i];
        uint64_t weight = stream->weights ? bits_of(stream->weights[i]) : 0;
        sums[0] += contact.source == contact.target;
        sums[1] += cevo_key(contact.source + CEVO_GOLDEN * (contact.target ^ weight),
                            bits_of(contact.time));
    }
    cevo_team_reduce(world, sums, 2, MPI_UINT64_T, MPI_SUM);
    stream->self_loops = (int64_t)sums[0];
    g_snprintf(stream->checksum, sizeof stream->checksum, "%016" PRIx64, sums[1]);
}

static void log_stream(const cevo_stream *stream)
{
    cevo_log("%s: %s", stream->source, stream->layout.summary);
    cevo_log("read %" PRId64 " rows and %" PRId64 " nodes; the times are %s%s%s", stream->rows,
             stream->names.total, stream->unit, stream->spelling ? ", spelt " : "",
             stream->spelling ? stream->spelling : "");
    if (stream->self_loops) cevo_log("self-loops dropped: %" PRId64, stream->self_loops);
    if (stream->twins)
        cevo_log(
            "names that are another but for how an accent is encoded, and are kept apart: %" PRId64,
            stream->twins);
    if (stream->comments) cevo_log("comments skipped among the rows: %" PRId64, stream->comments);
}

int cevo_stream_read(cevo_team world, const cevo_settings *settings, cevo_stream *stream,
                     cevo_error *err)
{
    *stream = (cevo_stream){0};
    const cevo_time_format_row *format = cevo_time_format_chosen(settings, err);
    if (!format) return err->code;
    g_auto(cevo_parser) parser = cevo_parser_new(settings->seed);
    parser.reading = format->reading;
    cevo_findings findings = {0};
    if (read_files(world, settings, &parser, &findings, stream, err)) return err->code;
    stream->rows = cevo_team_sum(world, parser.count);
    stream->comments = cevo_team_sum(world, parser.comments);
    if (!stream->rows)
        return cevo_fail(err, CEVO_BAD_INPUT, "%s is empty: it has no edges", stream->source);
    if (cevo_spelling_settle(world, format, &findings, &parser, stream, err) ||
        cevo_dictionary_divide(world, &parser.dictionary, &stream->names, err))
        return err->code;

    stream->count = parser.count;
    stream->contacts = g_renew(cevo_contact, g_steal_pointer(&parser.contacts), parser.count + 1);
    if (stream->layout.column[CEVO_WEIGHT] >= 0)
        stream->weights = g_renew(double, g_steal_pointer(&parser.weights), parser.count + 1);
    stream->weighs_by_count = settings->weight && !stream->weights;
    stream->twins = cevo_names_count_twins(world, &stream->names, settings->seed);
    count_and_sum(world, stream);
    cevo_stream_sort(stream);
    if (stream->self_loops == stream->rows)
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "%s has only self-loops, so no edges; it was read as %s", stream->source,
                         stream->layout.summary);
    log_stream(stream);
    return CEVO_OK;
}

static int64_t count_before(const cevo_stream *stream, double time)
{
    int64_t first = 0, end = stream->count;
    while (first < end) {
        int64_t middle = first + (end - first) / 2;
        if (stream->contacts[middle].time < time)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

cevo_range cevo_stream_between(const cevo_stream *stream, double start, double end)
{
    return (cevo_range){count_before(stream, start), count_before(stream, fmax(start, end))};
}

void cevo_stream_clear(cevo_stream *stream)
{
    g_free(stream->contacts);
    g_free(stream->weights);
    g_free(stream->names.nodes);
    g_free(stream->names.text);
    *stream = (cevo_stream){0};
}
