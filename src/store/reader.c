#include "store/reader.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

int cevo_reader_damaged(const cevo_reader *reader, const char *path)
{
    return cevo_fail(reader->err, CEVO_BAD_INPUT, "%s is damaged: cannot read its %s", reader->name,
                     path);
}

static void explain_failure_to_open(const char *path, const char *name, cevo_error *err)
{
    if (access(path, R_OK) != 0)
        cevo_fail(err, CEVO_BAD_INPUT, "cannot read %s: %s", name, g_strerror(errno));
    else if (H5Fis_hdf5(path) > 0)
        cevo_fail(err, CEVO_BAD_INPUT, "%s is cut off or damaged; copy it again", name);
    else
        cevo_fail(err, CEVO_BAD_INPUT, "%s is not an HDF5 file; give the output of 'cevo run'",
                  name);
}

cevo_reader cevo_reader_open(const char *path, const char *name, cevo_error *err)
{
    g_auto(cevo_handle) access = cevo_hdf5_access();
    cevo_reader reader = {H5Fopen(path, H5F_ACC_RDONLY, access), name, err};
    if (reader.file < 0) {
        explain_failure_to_open(path, name, err);
        return reader;
    }
    cevo_reader probe = {reader.file, name, &(cevo_error){0}};
    g_auto(GStrv) format = cevo_read_texts(&probe, "/", "format");
    if (!format || g_strcmp0(format[0], "cevo") != 0) {
        cevo_fail(err, CEVO_BAD_INPUT, "%s is an HDF5 file, but not one that cevo wrote", name);
        return reader;
    }
    double version = cevo_read_number(&reader, "format_version");
    if (version > CEVO_FORMAT_VERSION)
        cevo_fail(err, CEVO_BAD_INPUT,
                  "%s has format version %g, and this cevo reads up to %d; use a later version",
                  name, version, CEVO_FORMAT_VERSION);
    return reader;
}

void cevo_reader_clear(cevo_reader *reader)
{
    if (reader->name) cevo_handle_release(reader->file);
    reader->name = NULL;
}

bool cevo_reader_has(const cevo_reader *reader, const char *path)
{
    return H5Lexists(reader->file, path, H5P_DEFAULT) > 0;
}

static herr_t add_child(hid_t group, const char *name, const H5L_info_t *info, void *names)
{
    (void)group, (void)info;
    g_strv_builder_add(names, name);
    return 0;
}

GStrv cevo_read_children(const cevo_reader *reader, const char *group)
{
    g_auto(cevo_handle) opened = H5Gopen2(reader->file, group, H5P_DEFAULT);
    g_auto(cevo_handle) properties = H5Gget_create_plist(opened);
    unsigned ordered = 0;
    H5Pget_link_creation_order(properties, &ordered);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (H5Literate(opened, ordered ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, NULL,
                   add_child, names) < 0)
        cevo_reader_damaged(reader, group);
    return g_strv_builder_end(names);
}

/* HDF5 allocates the strings that it reads, and gives NULL for an empty one. */
static void adopt_strings(char **strings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *read = strings[i];
        strings[i] = g_strdup(read ? read : "");
        H5free_memory(read);
    }
}

GStrv cevo_read_texts(const cevo_reader *reader, const char *path, const char *attribute)
{
    g_auto(cevo_handle) opened =
        H5Aopen_by_name(reader->file, path, attribute, H5P_DEFAULT, H5P_DEFAULT);
    if (opened < 0) return NULL;
    g_auto(cevo_handle) space = H5Aget_space(opened), type = cevo_hdf5_type(CEVO_STRING, 0);
    size_t count = MAX(H5Sget_simple_extent_npoints(space), 1);
    GStrv texts = CEVO_NEW(char *, count + 1);
    if (H5Aread(opened, type, texts) < 0) {
        cevo_reader_damaged(reader, attribute);
        memset(texts, 0, count * sizeof *texts);
    }
    adopt_strings(texts, count);
    return texts;
}

double cevo_read_number(const cevo_reader *reader, const char *attribute)
{
    g_auto(cevo_handle) opened = H5Aopen(reader->file, attribute, H5P_DEFAULT);
    g_auto(cevo_handle) space = H5Aget_space(opened);
    double number = 0;
    if (H5Sget_simple_extent_npoints(space) != 1 || H5Aread(opened, H5T_NATIVE_DOUBLE, &number) < 0)
        cevo_reader_damaged(reader, attribute);
    return number;
}

int cevo_read_settings(const cevo_reader *reader, cevo_settings *settings)
{
    g_auto(GStrv) deck = cevo_read_texts(reader, "/", "settings");
    if (!deck) return cevo_reader_damaged(reader, "settings");
    g_autofree char *name = g_strconcat("the settings in ", reader->name, NULL);
    return cevo_settings_apply_deck(settings, deck[0], strlen(deck[0]), name, ".", reader->err);
}

cevo_shape cevo_read_shape(const cevo_reader *reader, const char *column)
{
    g_auto(cevo_handle) dataset = H5Dopen2(reader->file, column, H5P_DEFAULT);
    g_auto(cevo_handle) type = H5Dget_type(dataset);
    cevo_shape shape = {.type = CEVO_INT64, .size = sizeof(int64_t)};
    if (!cevo_hdf5_shape(dataset, &shape.rows, &shape.width)) cevo_reader_damaged(reader, column);
    if (H5Tget_class(type) == H5T_FLOAT) {
        shape.size = H5Tget_size(type) == sizeof(float) ? sizeof(float) : sizeof(double);
        shape.type = shape.size == sizeof(float) ? CEVO_FLOAT32 : CEVO_FLOAT64;
    } else if (H5Tget_class(type) == H5T_STRING) {
        shape.size = H5Tget_size(type);
        shape.type = H5Tis_variable_str(type) > 0 ? CEVO_STRING : CEVO_LABEL;
    }
    return shape;
}

void cevo_read_column(const cevo_reader *reader, const char *column, cevo_shape as, cevo_range rows,
                      void *values)
{
    g_auto(cevo_handle) dataset = H5Dopen2(reader->file, column, H5P_DEFAULT);
    g_auto(cevo_handle) type = cevo_hdf5_type(as.type, as.size);
    int64_t count = rows.end - rows.first;
    if (cevo_hdf5_read_rows(dataset, type, rows.first, count, as.width, values) >= 0) return;
    cevo_reader_damaged(reader, column);
    memset(values, 0, count * as.width * as.size);
}

void *cevo_read_table(const cevo_reader *reader, const cevo_schema *schema, cevo_range rows)
{
    int64_t count = rows.end - rows.first;
    char *table = cevo_allocate(count, schema->row_size);
    for (size_t c = 0; c < schema->column_count; c++) {
        const cevo_column *column = &schema->columns[c];
        g_autofree char *path = g_strconcat(schema->name, "/", column->name, NULL);
        g_autofree char *values = cevo_allocate(count, column->size);
        cevo_read_column(reader, path, (cevo_shape){0, 1, column->type, column->size}, rows,
                         values);
        for (int64_t i = 0; i < count; i++)
            memcpy(table + i * schema->row_size + column->offset, values + i * column->size,
                   column->size);
    }
    return table;
}

cevo_range cevo_all_rows(const cevo_reader *reader, const char *table)
{
    g_auto(GStrv) columns = cevo_read_children(reader, table);
    g_autofree char *path = g_strconcat(table, "/", columns[0], NULL);
    return (cevo_range){0, cevo_read_shape(reader, path).rows};
}

static int64_t first_row_from(const cevo_reader *reader, const char *table, int64_t snapshot)
{
    g_autofree char *path = g_strconcat(table, "/snapshot", NULL);
    cevo_range open = cevo_all_rows(reader, table);
    while (open.first < open.end) {
        int64_t middle = (open.first + open.end) / 2, found;
        cevo_read_column(reader, path, (cevo_shape){0, 1, CEVO_INT64, sizeof found},
                         (cevo_range){middle, middle + 1}, &found);
        open = found < snapshot ? (cevo_range){middle + 1, open.end}
                                : (cevo_range){open.first, middle};
    }
    return open.first;
}

cevo_range cevo_snapshot_rows(const cevo_reader *reader, const char *table, int32_t snapshot)
{
    int64_t first = first_row_from(reader, table, snapshot);
    int64_t end = first_row_from(reader, table, snapshot + 1);
    return (cevo_range){first, MAX(first, end)};
}

GPtrArray *cevo_read_names(const cevo_reader *reader, const int64_t *numbers, size_t count)
{
    GPtrArray *names = g_ptr_array_new_full(count, g_free);
    g_ptr_array_set_size(names, (int)count);
    if (count == 0) return names;
    g_auto(cevo_handle) dataset = H5Dopen2(reader->file, "nodes/name", H5P_DEFAULT);
    g_auto(cevo_handle) space = H5Dget_space(dataset), type = cevo_hdf5_type(CEVO_STRING, 0);
    g_auto(cevo_handle) memory = H5Screate_simple(1, &(hsize_t){count}, NULL);
    if (H5Sget_simple_extent_ndims(space) != 1 ||
        (numbers &&
         H5Sselect_elements(space, H5S_SELECT_SET, count, (const hsize_t *)numbers) < 0) ||
        H5Dread(dataset, type, memory, space, H5P_DEFAULT, names->pdata) < 0) {
        cevo_reader_damaged(reader, "nodes/name");
        memset(names->pdata, 0, count * sizeof *names->pdata);
    }
    adopt_strings((char **)names->pdata, count);
    return names;
}
