#include "store/capsule.h"

#include "store/readback.h"
#include "store/record.h"

/* A block is its kind, name, description, column names and glosses, checksum and values. */
#define BLOCK "(yssasastay)"
/* `PAST` is what each bench kept of the snapshot. */
#define CAPSULE "(ayayaydamaya" BLOCK ")"
enum { OFFSETS, MEMBERS, IMPORTANCE, SAMPLING_ERROR, PAST, BLOCKS };

typedef struct {
    uint64_t size, checksum;
} header;

/* Borrows the values. */
static GVariant *wrap(const void *values, size_t size)
{
    return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, values, size, TRUE, NULL, NULL);
}

static GVariant *wrap_texts(const GPtrArray *texts)
{
    return g_variant_new_strv(texts ? (const char **)texts->pdata : NULL, texts ? texts->len : 0);
}

/* The bench whose rows these are, or NULL for another block. */
static cevo_bench *bench_of(const cevo_workshop *workshop, cevo_block_kind kind, const char *name)
{
    for (int b = 0; b < workshop->bench_count && kind == CEVO_EACH_COMMUNITY; b++)
        if (g_str_equal(workshop->benches[b].name, name)) return &workshop->benches[b];
    return NULL;
}

static GVariant *pack_block(const cevo_workshop *workshop, const cevo_block *block, bool whole)
{
    const cevo_column *column = &block->column;
    const cevo_bench *bench = bench_of(workshop, block->kind, column->name);
    bool blank = bench && !bench->family->compute, changes = bench && bench->family->connect;
    size_t size = blank ? 0 : block->rows * column->size * cevo_column_width(column);
    return g_variant_new(
        "(yss@as@ast@ay)", block->kind, column->name, column->about,
        wrap_texts(bench ? NULL : column->parts), wrap_texts(bench ? NULL : column->glosses),
        cevo_checksum(0, block->values, size), wrap(block->values, whole || changes ? size : 0));
}

static GVariant *pack_past(const cevo_workshop *workshop, int32_t snapshot)
{
    GVariantBuilder past = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("amay"));
    for (int b = 0; b < workshop->bench_count; b++) {
        GBytes *kept = cevo_bench_recall(&workshop->benches[b], snapshot);
        g_variant_builder_add(&past, "m@ay",
                              kept ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, kept, TRUE)
                                   : NULL);
    }
    return g_variant_builder_end(&past);
}

GBytes *cevo_capsule_pack(const cevo_workshop *workshop, int i, uint64_t key, bool whole)
{
    const cevo_sheet *sheet = &workshop->sheets[i];
    const cevo_snapshot *s = sheet->snapshot;
    GVariantBuilder blocks = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" BLOCK));
    for (guint b = 0; b < sheet->blocks->len; b++)
        g_variant_builder_add_value(&blocks, pack_block(workshop, sheet->blocks->pdata[b], whole));
    g_autoptr(GVariant) capsule = g_variant_ref_sink(
        g_variant_new("(@ay@ay@ayd@amaya" BLOCK ")",
                      wrap(s->communities.offsets, (s->communities.count + 1) * sizeof(int64_t)),
                      wrap(s->communities.members, cevo_membership_count(s) * sizeof(cevo_slot)),
                      wrap(s->importance, cevo_membership_count(s) * sizeof(double)),
                      sheet->sampling_error, pack_past(workshop, s->index), &blocks));

    size_t size = g_variant_get_size(capsule), padded = sizeof(header) + (size + 7) / 8 * 8;
    header *head = cevo_allocate(padded, 1);
    g_variant_store(capsule, head + 1);
    *head = (header){size, cevo_checksum(key, head + 1, size)};
    return g_bytes_new_take(head, padded);
}

static GVariant *read_values(const cevo_reader *run, cevo_block_kind kind, const char *name,
                             int32_t snapshot)
{
    g_autofree char *column = g_strconcat(cevo_table_of(kind), "/", name, NULL);
    cevo_shape shape = cevo_read_shape(run, column);
    bool floats = shape.type == CEVO_FLOAT32;
    shape = (cevo_shape){0, shape.width, floats ? CEVO_FLOAT32 : CEVO_INT8, floats ? 4 : 1};
    cevo_range rows = cevo_snapshot_rows(run, cevo_table_of(kind), snapshot);
    size_t size = (rows.end - rows.first) * shape.width * shape.size;
    void *values = cevo_allocate(size, 1);
    cevo_read_column(run, column, shape, rows, values);
    return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, values, size, TRUE, g_free, values);
}

static bool matches(GVariant *values, uint64_t checksum)
{
    return cevo_checksum(0, g_variant_get_data(values), g_variant_get_size(values)) == checksum;
}

/* A copy of a tuple with another last item. */
static GVariant *ending_in(GVariant *tuple, GVariant *last)
{
    GVariantBuilder copy = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_TUPLE);
    for (size_t at = 0; at + 1 < g_variant_n_children(tuple); at++) {
        g_autoptr(GVariant) item = g_variant_get_child_value(tuple, at);
        g_variant_builder_add_value(&copy, item);
    }
    g_variant_builder_add_value(&copy, last);
    return g_variant_builder_end(&copy);
}

static GVariant *complete(GVariant *capsule, const cevo_reader *run, int32_t snapshot)
{
    g_autoptr(GVariant) lean = g_variant_get_child_value(capsule, BLOCKS);
    g_auto(GVariantBuilder) blocks = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" BLOCK));
    for (size_t b = 0; b < g_variant_n_children(lean); b++) {
        g_autoptr(GVariant) block = g_variant_get_child_value(lean, b), values = NULL;
        guchar kind;
        const char *name;
        uint64_t checksum;
        g_variant_get(block, "(y&ssasast@ay)", &kind, &name, NULL, NULL, NULL, &checksum, &values);
        if (!matches(values, checksum)) {
            g_variant_unref(values);
            values = g_variant_ref_sink(read_values(run, kind, name, snapshot));
        }
        if (!matches(values, checksum)) return NULL;
        g_variant_builder_add_value(&blocks, ending_in(block, values));
    }
    return g_variant_ref_sink(ending_in(capsule, g_variant_builder_end(&blocks)));
}

GVariant *cevo_capsule_open(GBytes *bytes, uint64_t key, const cevo_reader *run, int32_t snapshot)
{
    size_t size;
    const header *head = g_bytes_get_data(bytes, &size);
    if (size < sizeof *head || head->size > size - sizeof *head ||
        head->checksum != cevo_checksum(key, head + 1, head->size))
        return NULL;
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(bytes, sizeof *head, head->size);
    g_autoptr(GVariant) capsule =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(CAPSULE), body, FALSE));
    return run ? complete(capsule, run, snapshot) : g_steal_pointer(&capsule);
}

/* `size`, unless NULL, gets the number of bytes. */
static void *copy_of(GVariant *capsule, int item, size_t *size)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(capsule, item);
    void *copy = cevo_allocate(g_variant_get_size(bytes), 1);
    g_variant_store(bytes, copy);
    if (size) *size = g_variant_get_size(bytes);
    return copy;
}

static void restore_block(GVariant *block, cevo_workshop *workshop, int i)
{
    guchar kind;
    const char *name, *about;
    g_autofree const char **names = NULL, **glosses = NULL;
    g_autoptr(GVariant) values = NULL;
    g_variant_get(block, "(y&s&s^a&s^a&st@ay)", &kind, &name, &about, &names, &glosses, NULL,
                  &values);
    g_auto(cevo_columns) own = cevo_columns_new();
    for (int c = 0; names[c]; c++) cevo_columns_add(&own, glosses[c], "%s", names[c]);
    cevo_bench *bench = bench_of(workshop, kind, name);
    const cevo_columns *columns = bench ? &bench->columns : names[0] ? &own : NULL;

    cevo_sheet *sheet = &workshop->sheets[i];
    void *rows =
        cevo_sheet_add(sheet, kind, g_intern_string(name), g_intern_string(about), columns);
    g_variant_store(values, rows);
    if (bench)
        bench->tasks[i] = (cevo_task){
            bench, sheet, sheet->snapshot, workshop->settings, rows, (int)columns->names->len};
}

void cevo_capsule_restore(GVariant *capsule, cevo_workshop *workshop, int i)
{
    cevo_snapshot *snapshot = &workshop->batch->mine[i];
    size_t size;
    cevo_groups_clear(&snapshot->communities);
    snapshot->communities.offsets = copy_of(capsule, OFFSETS, &size);
    snapshot->communities.count = (int32_t)(size / sizeof(int64_t) - 1);
    snapshot->communities.members = copy_of(capsule, MEMBERS, NULL);
    snapshot->importance = copy_of(capsule, IMPORTANCE, NULL);
    g_variant_get_child(capsule, SAMPLING_ERROR, "d", &workshop->sheets[i].sampling_error);

    g_autoptr(GVariant) past = g_variant_get_child_value(capsule, PAST);
    for (int b = 0; b < workshop->bench_count; b++) {
        g_autoptr(GVariant) maybe = g_variant_get_child_value(past, b);
        if (g_variant_n_children(maybe) == 0) continue;
        void *kept = copy_of(maybe, 0, &size);
        cevo_bench_keep(&workshop->benches[b], snapshot->index, g_bytes_new_take(kept, size));
    }
    g_autoptr(GVariant) blocks = g_variant_get_child_value(capsule, BLOCKS);
    for (size_t b = 0; b < g_variant_n_children(blocks); b++) {
        g_autoptr(GVariant) block = g_variant_get_child_value(blocks, b);
        restore_block(block, workshop, i);
    }
}
