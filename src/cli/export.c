#include "cli/commands.h"
#include "store/csv.h"

static int export_table(const char *path, const char *table, bool raw, cevo_error *err)
{
    g_auto(cevo_reader) run = cevo_reader_open(path, path, err);
    if (err->code) return err->code;
    g_auto(GStrv) groups = cevo_read_children(&run, "/");
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (char **group = groups; *group; group++)
        if (!g_str_equal(*group, "models")) g_ptr_array_add(tables, *group);
    if (g_str_equal(table, "embeddings") && !cevo_reader_has(&run, table))
        return cevo_fail(err, CEVO_BAD_INPUT, "%s was made without --keep-embeddings", path);
    if (!cevo_lookup(&(cevo_catalogue){"table", tables->pdata, tables->len, sizeof(char *)}, table,
                     err))
        return err->code;
    return cevo_csv_write(&run, table, raw, stdout);
}

int cevo_export(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    if (world.rank == 0)
        export_table(settings->operands[0], settings->operands[1], settings->raw, err);
    return cevo_agree(world, err);
}
