/* For MCEP's ablations: the mesoscopic family, on a sheet whose roles are the global ones. */
#include "features/family.h"

extern const cevo_family cevo_mesoscopic_family;

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    cevo_mesoscopic_family.name_columns(settings, columns);
}

static void compute(const cevo_task *task)
{
    cevo_block roles = *cevo_sheet_find(task->sheet, CEVO_EACH_COMMUNITY, "global_roles");
    roles.column.name = "roles";
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, &roles);
    cevo_task renamed = *task;
    renamed.sheet = &(cevo_sheet){task->snapshot, task->settings, blocks};
    cevo_mesoscopic_family.compute(&renamed);
}

const cevo_family cevo_global_mesoscopic_family = {
    "MCEP's ablations: mesoscopic factors of the global roles.", "global_roles", name_columns,
    compute};
