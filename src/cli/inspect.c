#include "cli/commands.h"

int cevo_inspect(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    (void)world, (void)settings;
    return cevo_fail(err, CEVO_FAILED, "inspect is not built yet");
}
