#include "store/checkpoints.h"

#include "kernels/random.h"
#include "read/communities.h"
#include "store/origin.h"
#include "store/readback.h"
#include "store/record.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    int32_t snapshot;
    int64_t key, words;
} index_row;

typedef struct {
    int64_t word;
} data_row;

static const cevo_column index_columns[] = {
    CEVO_SNAPSHOT_COLUMN(index_row),
    CEVO_COLUMN(index_row, key, "A hash of the versions, the settings and the rows behind it."),
    CEVO_COLUMN(index_row, words, "How many rows of /checkpoints/data are its own."),
};
static const cevo_schema index_schema = CEVO_SCHEMA("checkpoints/index", index_row, index_columns,
                                                    "What --resume can reuse of each snapshot.");

static const cevo_column data_columns[] = {
    CEVO_COLUMN(data_row, word, "Only for the version of cevo that wrote it.")};
static const cevo_schema data_schema = CEVO_SCHEMA("checkpoints/data", data_row, data_columns,
                                                   "What --resume needs besides the other tables.");

static uint64_t key_of_recipe(const cevo_workshop *workshop)
{
    /* The windows stand for their bounds, and a job that ran out of memory may try with less. */
    cevo_settings settings = *workshop->settings;
    settings.start = settings.end = NULL;
    settings.train_memory = 0;
    g_autofree char *deck = cevo_settings_to_deck(&settings), *libraries = cevo_library_versions();
    g_autoptr(GString) text = g_string_new(CEVO_VERSION);
    g_string_append_printf(text, " %s %s %d %d", libraries, deck, settings.timeless,
                           settings.communities != NULL);
    for (int b = 0; b < workshop->bench_count; b++) {
        const GPtrArray *names = workshop->benches[b].columns.names;
        for (guint c = 0; c < names->len; c++)
            g_string_append_printf(text, " %s", (char *)names->pdata[c]);
    }
    return cevo_key_of_text(0, text->str, text->len);
}

/* Sums of hashes, so that neither the order of the rows nor the ranks matter. */
static uint64_t *make_keys(const cevo_workshop *workshop, const cevo_imported *imported)
{
    const cevo_stream *stream = workshop->batch->stream;
    const cevo_windows *windows = workshop->batch->windows;
    uint64_t *keys = CEVO_NEW(uint64_t, windows->count), sum = 0;
    int64_t row = 0;
    for (int32_t k = 0; k < windows->count; keys[k++] = sum) {
        for (; row < stream->count && stream->contacts[row].time < windows->at[k].end; row++) {
            uint64_t hash = cevo_checksum(0, &stream->contacts[row], sizeof(cevo_contact));
            sum +=
                stream->weights ? cevo_checksum(hash, &stream->weights[row], sizeof(double)) : hash;
        }
    }
    for (guint m = 0; imported->members && m < imported->members->len; m++) {
        const cevo_listed_member *member = &CEVO_ITEMS(cevo_listed_member, imported->members)[m];
        keys[member->snapshot] += cevo_checksum(1, member, sizeof *member);
    }
    cevo_team_reduce(workshop->batch->world, keys, windows->count, MPI_UINT64_T, MPI_SUM);

    uint64_t recipe = key_of_recipe(workshop);
    for (int32_t k = 0; k < windows->count; k++) {
        double place[] = {k, windows->at[0].start, windows->at[k].start, windows->at[k].end};
        keys[k] = cevo_checksum(cevo_key(recipe, keys[k]), place, sizeof place);
    }
    return keys;
}

static char *path_of(const cevo_checkpoints *checkpoints, int32_t snapshot)
{
    g_autofree char *name =
        g_strdup_printf("%d-%016" PRIx64, snapshot, checkpoints->keys[snapshot]);
    return cevo_output_aside(checkpoints->output, name);
}

static void find_stored(cevo_checkpoints *checkpoints, int32_t count)
{
    const cevo_reader *run = &checkpoints->earlier;
    if (checkpoints->ignored->code || !cevo_reader_has(run, index_schema.name)) return;
    cevo_range rows = cevo_all_rows(run, index_schema.name);
    g_autofree index_row *index = cevo_read_table(run, &index_schema, rows);
    int64_t at = 0, words = cevo_all_rows(run, data_schema.name).end;
    for (int32_t k = 0; k < MIN(count, rows.end); at += index[k++].words) {
        if (index[k].words < 0 || index[k].words > words - at) return;
        if ((uint64_t)index[k].key == checkpoints->keys[k])
            checkpoints->stored[k] = (cevo_range){at, at + index[k].words};
    }
}

cevo_checkpoints cevo_checkpoints_open(cevo_workshop *workshop, const cevo_imported *imported,
                                       const cevo_output *output, const char *origin)
{
    cevo_team world = workshop->batch->world;
    int32_t count = workshop->batch->windows->count;
    cevo_checkpoints checkpoints = {workshop,
                                    output,
                                    origin,
                                    make_keys(workshop, imported),
                                    CEVO_NEW(bool, count),
                                    CEVO_NEW(cevo_range, count),
                                    .ignored = CEVO_NEW(cevo_error, 1)};
    if (!workshop->settings->resume) return checkpoints;
    checkpoints.earlier = cevo_reader_open(output->path, output->path, checkpoints.ignored);
    find_stored(&checkpoints, count);
    for (int32_t k = world.rank; k < count; k += world.size) {
        g_autofree char *path = path_of(&checkpoints, k);
        checkpoints.found[k] = checkpoints.stored[k].end || access(path, R_OK) == 0;
    }
    cevo_team_merge(world, checkpoints.found, count * sizeof(bool));
    return checkpoints;
}

static GVariant *load_file(const cevo_checkpoints *checkpoints, int32_t snapshot)
{
    g_autofree char *path = path_of(checkpoints, snapshot);
    char *contents;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, NULL)) return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    return cevo_capsule_open(bytes, checkpoints->keys[snapshot], NULL, snapshot);
}

static GVariant *load_stored(const cevo_checkpoints *checkpoints, int32_t snapshot)
{
    cevo_range rows = checkpoints->stored[snapshot];
    if (!rows.end) return NULL;
    g_autoptr(GBytes) bytes =
        g_bytes_new_take(cevo_read_table(&checkpoints->earlier, &data_schema, rows),
                         (rows.end - rows.first) * sizeof(data_row));
    return cevo_capsule_open(bytes, checkpoints->keys[snapshot], &checkpoints->earlier, snapshot);
}

bool cevo_checkpoint_restore(cevo_checkpoints *checkpoints, int i)
{
    const cevo_snapshot *snapshot = &checkpoints->workshop->batch->mine[i];
    if (!checkpoints->found[snapshot->index]) return false;
    g_autoptr(GVariant) capsule = load_file(checkpoints, snapshot->index);
    if (!capsule) capsule = load_stored(checkpoints, snapshot->index);
    if (cevo_team_sum(snapshot->team, !capsule)) return false;
    cevo_capsule_restore(capsule, checkpoints->workshop, i);
    checkpoints->reused += snapshot->team.rank == 0;
    return true;
}

void cevo_checkpoint_save(cevo_checkpoints *checkpoints, int i)
{
    const cevo_batch *batch = checkpoints->workshop->batch;
    int32_t snapshot = batch->mine[i].index;
    if (batch->mine[i].team.rank != 0) return;
    g_autoptr(GBytes) bytes =
        cevo_capsule_pack(checkpoints->workshop, i, checkpoints->keys[snapshot], true);
    ssize_t size = (ssize_t)g_bytes_get_size(bytes);
    /* Other ranks may be saving too, and the output needs the room more. */
    if (!cevo_output_has_room(checkpoints->output, size * batch->world.size)) return;
    if (batch->world.rank == 0 && !checkpoints->saved)
        cevo_origin_save(checkpoints->output, checkpoints->origin);
    checkpoints->saved = true;
    /* Neither renamed nor flushed: one that is cut off fails its checksum. */
    g_autofree char *path = path_of(checkpoints, snapshot);
    g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), size, G_FILE_SET_CONTENTS_NONE,
                             0666, NULL);
}

void cevo_checkpoints_record(const cevo_checkpoints *checkpoints, cevo_writer *writer)
{
    const cevo_batch *batch = checkpoints->workshop->batch;
    int length = batch->end - batch->first;
    g_autoptr(GArray) index = CEVO_LIST(index_row), data = CEVO_LIST(data_row);
    g_autofree int64_t *rows = CEVO_NEW(int64_t, length), *words = CEVO_NEW(int64_t, length);
    for (int i = 0; i < batch->count && batch->mine[i].team.rank == 0; i++) {
        int32_t snapshot = batch->mine[i].index;
        uint64_t key = checkpoints->keys[snapshot];
        g_autoptr(GBytes) bytes = cevo_capsule_pack(checkpoints->workshop, i, key, false);
        index_row row = {snapshot, (int64_t)key,
                         (int64_t)(g_bytes_get_size(bytes) / sizeof(data_row))};
        g_array_append_val(index, row);
        g_array_append_vals(data, g_bytes_get_data(bytes, NULL), row.words);
        rows[snapshot - batch->first] = 1;
        words[snapshot - batch->first] = row.words;
    }
    cevo_write_segments(writer, &index_schema, index->data, rows, length);
    cevo_write_segments(writer, &data_schema, data->data, words, length);
}

void cevo_checkpoints_clear(cevo_checkpoints *checkpoints)
{
    cevo_reader_clear(&checkpoints->earlier);
    g_free(checkpoints->keys);
    g_free(checkpoints->found);
    g_free(checkpoints->stored);
    g_free(checkpoints->ignored);
    *checkpoints = (cevo_checkpoints){0};
}
