#include "store/writer.h"

#include "store/readback.h"

enum { LEAST_CHUNK_BYTES = 1 << 15, MOST_CHUNK_BYTES = 1 << 22 };

/* Where this rank's rows go, counted from the end of the table. */
typedef struct {
    const int64_t *counts;
    int64_t *starts;
    int segments;
    int64_t mine, total;
} placement;

static hid_t checked(cevo_writer *writer, hid_t result)
{
    if (result < 0)
        cevo_fail(writer->err, CEVO_FAILED, "cannot write %s; is the disk or the quota full?",
                  writer->output->path);
    return result;
}

/* Collective. HDF5 can hang or crash once a write has failed, so it is best never to try. */
static bool has_room(cevo_writer *writer, int64_t bytes)
{
    if (writer->team.rank == 0 && !cevo_output_has_room(writer->output, bytes))
        cevo_fail(writer->err, CEVO_FAILED, "cannot write %s: the disk is full",
                  writer->output->path);
    return !cevo_agree(writer->team, writer->err);
}

static cevo_writer open_writer(cevo_team team, const cevo_output *output, bool create,
                               cevo_error *err)
{
    cevo_writer writer = {team, output, err, H5I_INVALID_HID, cevo_readback_new()};
    if (!has_room(&writer, 0)) return writer;
    g_auto(cevo_handle) access = cevo_hdf5_access();
    if (team.size > 1) H5Pset_fapl_mpio(access, team.comm, MPI_INFO_NULL);
    writer.file =
        checked(&writer, create ? H5Fcreate(output->partial, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                                : H5Fopen(output->partial, H5F_ACC_RDWR, access));
    cevo_agree(team, err);
    return writer;
}

cevo_writer cevo_writer_create(cevo_team team, const cevo_output *output, cevo_error *err)
{
    cevo_writer writer = open_writer(team, output, true, err);
    cevo_write_text(&writer, "format", "cevo");
    cevo_write_number(&writer, "format_version", CEVO_FORMAT_VERSION);
    return writer;
}

cevo_writer cevo_writer_reopen(cevo_team team, const cevo_output *output, cevo_error *err)
{
    return open_writer(team, output, false, err);
}

/* A single value where `count` is 0. */
static void attach(cevo_writer *writer, hid_t object, const char *name, cevo_type type,
                   const void *values, hsize_t count)
{
    g_auto(cevo_handle) stored = cevo_hdf5_type(type, 0);
    g_auto(cevo_handle) space = H5Screate_simple(count > 0, &count, NULL);
    g_auto(cevo_handle) attribute =
        H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT);
    checked(writer, H5Awrite(attribute, stored, values));
}

void cevo_write_text(cevo_writer *writer, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (has_room(writer, 0)) attach(writer, writer->file, name, CEVO_STRING, &valid, 0);
}

void cevo_write_number(cevo_writer *writer, const char *name, double number)
{
    if (has_room(writer, 0)) attach(writer, writer->file, name, CEVO_FLOAT64, &number, 0);
}

void cevo_write_copy(cevo_writer *writer, hid_t from, const char *group)
{
    if (has_room(writer, 0))
        checked(writer, H5Ocopy(from, group, writer->file, group, H5P_DEFAULT, H5P_DEFAULT));
}

static cevo_handle open_table(cevo_writer *writer, const cevo_schema *schema)
{
    hid_t table = H5Gopen2(writer->file, schema->name, H5P_DEFAULT);
    if (table >= 0) return table;
    g_auto(cevo_handle) parents = H5Pcreate(H5P_LINK_CREATE), ordered = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_create_intermediate_group(parents, true);
    H5Pset_link_creation_order(ordered, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    table = checked(writer, H5Gcreate2(writer->file, schema->name, parents, ordered, H5P_DEFAULT));
    attach(writer, table, "description", CEVO_STRING, &schema->about, 0);
    return table;
}

static cevo_handle open_column(cevo_writer *writer, hid_t table, const cevo_column *column,
                               hid_t type, int64_t first_rows)
{
    if (H5Lexists(table, column->name, H5P_DEFAULT) > 0)
        return H5Dopen2(table, column->name, H5P_DEFAULT);
    int rank = column->parts ? 2 : 1;
    hsize_t width = cevo_column_width(column);
    g_auto(cevo_handle) space =
        H5Screate_simple(rank, (hsize_t[]){0, width}, (hsize_t[]){H5S_UNLIMITED, width});
    g_auto(cevo_handle) layout = H5Pcreate(H5P_DATASET_CREATE);
    /* Every rank indexes every chunk, so a large table gets large ones. */
    int64_t row = (int64_t)(width * MAX(column->size, 8));
    int64_t bytes = CLAMP(first_rows * row / 4, LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    H5Pset_chunk(layout, rank, (hsize_t[]){bytes / row + 1, width});
    if (column->type != CEVO_STRING) H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER);
    hid_t dataset = checked(
        writer, H5Dcreate2(table, column->name, type, space, H5P_DEFAULT, layout, H5P_DEFAULT));
    attach(writer, dataset, "description", CEVO_STRING, &column->about, 0);
    if (column->is_node)
        attach(writer, dataset, "rows_of", CEVO_STRING, &(const char *){"/nodes/name"}, 0);
    if (column->parts) attach(writer, dataset, "columns", CEVO_STRING, column->parts->pdata, width);
    if (column->glosses)
        attach(writer, dataset, "meanings", CEVO_STRING, column->glosses->pdata, width);
    return dataset;
}

static void *extract(const cevo_schema *schema, const cevo_column *column, const char *rows,
                     int64_t count)
{
    size_t size = column->size * cevo_column_width(column);
    char *values = cevo_allocate(count, size);
    for (int64_t i = 0; i < count; i++)
        memcpy(values + i * size, rows + i * schema->row_size + column->offset, size);
    return values;
}

static void write_column(cevo_writer *writer, hid_t table, const cevo_schema *schema,
                         const cevo_column *column, const void *rows, const placement *place)
{
    g_auto(cevo_handle) type = cevo_hdf5_type(column->type, column->size);
    g_auto(cevo_handle) dataset = open_column(writer, table, column, type, place->total);
    int64_t before;
    int width;
    cevo_hdf5_shape(dataset, &before, &width);
    if (place->total)
        checked(writer, H5Dset_extent(dataset, (hsize_t[]){before + place->total, width}));

    g_autofree char *path = g_strconcat(schema->name, "/", column->name, NULL);
    cevo_expectation *expected = cevo_readback_expect(writer->written, path, column, before);
    expected->rows = before + place->total;
    g_autofree char *values = extract(schema, column, rows, place->mine);
    g_auto(cevo_handle) space = H5Dget_space(dataset);
    const char *run = values;
    /* Independent writes, because collective ones hide a full disk from some ranks. One a segment,
     * because HDF5 writes a union of ranges row by row. */
    for (int s = 0; s < place->segments; run += place->counts[s++] * column->size * width) {
        if (place->counts[s] == 0) continue;
        H5Sselect_none(space);
        cevo_hdf5_select_rows(space, before + place->starts[s], place->counts[s]);
        cevo_readback_add(expected, before + place->starts[s], place->counts[s], run);
        g_auto(cevo_handle) memory =
            H5Screate_simple(column->parts ? 2 : 1, (hsize_t[]){place->counts[s], width}, NULL);
        checked(writer, H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, run));
    }
}

static placement place_rows(cevo_team team, const int64_t *counts, int segments)
{
    placement place = {counts, CEVO_NEW(int64_t, segments), segments};
    g_autofree int64_t *totals = CEVO_NEW(int64_t, segments);
    memcpy(totals, counts, segments * sizeof *totals);
    cevo_team_reduce(team, totals, segments, MPI_INT64_T, MPI_SUM);
    memcpy(place.starts, counts, segments * sizeof *counts);
    cevo_team_scan(team, place.starts, segments);
    for (int s = 0; s < segments; s++) {
        place.starts[s] += place.total - counts[s];
        place.mine += counts[s];
        place.total += totals[s];
    }
    return place;
}

void cevo_write_segments(cevo_writer *writer, const cevo_schema *schema, const void *rows,
                         const int64_t *counts, int segments)
{
    placement place = place_rows(writer->team, counts, segments);
    /* The last chunks may be as good as empty. */
    if (has_room(writer, place.total * (int64_t)schema->row_size * 5 / 4)) {
        g_auto(cevo_handle) table = open_table(writer, schema);
        for (size_t c = 0; c < schema->column_count; c++)
            write_column(writer, table, schema, &schema->columns[c], rows, &place);
    }
    g_free(place.starts);
}

void cevo_write(cevo_writer *writer, const cevo_schema *schema, const void *rows, int64_t count)
{
    cevo_write_segments(writer, schema, rows, &count, 1);
}

int cevo_writer_close(cevo_writer *writer)
{
    if (writer->file >= 0) checked(writer, H5Fclose(writer->file));
    if (!cevo_agree(writer->team, writer->err) &&
        !cevo_readback_matches(writer->team, writer->output->partial, writer->written))
        cevo_fail(writer->err, CEVO_FAILED,
                  "%s did not read back as it was written; is the disk or the quota full?",
                  writer->output->path);
    g_clear_pointer(&writer->written, g_ptr_array_unref);
    return writer->err->code;
}
