#include "features/sheet.h"

cevo_columns cevo_columns_new(void)
{
    return (cevo_columns){g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func(g_free)};
}

void cevo_columns_add(cevo_columns *columns, const char *gloss, const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    g_ptr_array_add(columns->names, g_strdup_vprintf(name, arguments));
    va_end(arguments);
    g_ptr_array_add(columns->glosses, g_strdup(gloss));
}

void cevo_columns_add_terms(cevo_columns *columns, const cevo_term *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cevo_columns_add(columns, terms[i].gloss, "%s", terms[i].name);
}

void cevo_columns_clear(cevo_columns *columns)
{
    g_clear_pointer(&columns->names, g_ptr_array_unref);
    g_clear_pointer(&columns->glosses, g_ptr_array_unref);
}

static void free_block(void *pointer)
{
    cevo_block *block = pointer;
    cevo_columns_clear(&(cevo_columns){block->column.parts, block->column.glosses});
    g_free(block->values);
    g_free(block);
}

cevo_sheet cevo_sheet_of(const cevo_snapshot *snapshot, const cevo_settings *settings)
{
    return (cevo_sheet){snapshot, settings, g_ptr_array_new_with_free_func(free_block)};
}

void *cevo_sheet_add(cevo_sheet *sheet, cevo_block_kind kind, const char *name, const char *about,
                     const cevo_columns *columns)
{
    const cevo_snapshot *snapshot = sheet->snapshot;
    const int64_t rows[] = {[CEVO_EACH_COMMUNITY] = snapshot->communities.count,
                            [CEVO_EACH_MEMBER] = cevo_membership_count(snapshot),
                            [CEVO_EACH_NODE] = snapshot->graph.n};
    cevo_block block = {kind, {name, CEVO_INT8, 0, sizeof(int8_t), about}, rows[kind]};
    if (columns) {
        block.column.type = CEVO_FLOAT32;
        block.column.size = sizeof(float);
        block.column.parts = g_ptr_array_ref(columns->names);
        block.column.glosses = g_ptr_array_ref(columns->glosses);
    }
    block.values = cevo_allocate(block.rows, block.column.size * cevo_column_width(&block.column));
    g_ptr_array_add(sheet->blocks, g_memdup2(&block, sizeof block));
    return block.values;
}

const cevo_block *cevo_sheet_find(const cevo_sheet *sheet, cevo_block_kind kind, const char *name)
{
    for (guint i = 0; i < sheet->blocks->len; i++) {
        const cevo_block *block = sheet->blocks->pdata[i];
        if (block->kind == kind && g_str_equal(block->column.name, name)) return block;
    }
    cevo_fatal("a feature family uses '%s' without saying that it needs it", name);
}

void cevo_sheet_clear(cevo_sheet *sheet)
{
    g_clear_pointer(&sheet->blocks, g_ptr_array_unref);
    g_clear_pointer(&sheet->local, g_free);
    g_clear_pointer(&sheet->global, g_free);
}
