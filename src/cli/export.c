#include "cli/commands.h"
#include "store/csv.h"
#include "store/graphml.h"

#define EVOLUTION "evolution-graph"
#define SNAPSHOT "snapshot-graph"

static int check_name(const cevo_reader *run, const char *name)
{
    if (g_str_equal(name, "embeddings") && !cevo_reader_has(run, name))
        return cevo_fail(run->err, CEVO_BAD_INPUT, "%s was made without --keep-embeddings",
                         run->name);
    g_auto(GStrv) groups = cevo_read_children(run, "/");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **group = groups; *group; group++)
        if (!g_str_equal(*group, "models") && !g_str_equal(*group, "checkpoints"))
            g_ptr_array_add(names, *group);
    g_ptr_array_add(names, EVOLUTION);
    g_ptr_array_add(names, SNAPSHOT);
    cevo_lookup(&(cevo_catalogue){"table", names->pdata, names->len, sizeof(char *)}, name,
                run->err);
    return run->err->code;
}

static int export_one(const cevo_settings *settings, cevo_error *err)
{
    const char *path = settings->operands[0], *name = settings->operands[1];
    g_auto(cevo_reader) run = cevo_reader_open(path, path, err);
    if (err->code || check_name(&run, name)) return err->code;
    if (g_str_equal(name, SNAPSHOT)) return cevo_graphml_snapshot(&run, settings->snapshot, stdout);
    if (settings->snapshot >= 0)
        return cevo_fail(err, CEVO_BAD_INPUT, "--snapshot is only for " SNAPSHOT);
    if (g_str_equal(name, EVOLUTION)) return cevo_graphml_evolution(&run, stdout);
    return cevo_csv_write(&run, name, settings->raw, stdout);
}

int cevo_export(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    if (world.rank == 0) export_one(settings, err);
    return cevo_agree(world, err);
}
