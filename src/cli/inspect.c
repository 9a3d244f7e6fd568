#include "cli/commands.h"
#include "windows/windows.h"

int cevo_inspect(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    g_auto(cevo_stream) stream = {0};
    g_auto(cevo_windows) windows = {0};
    if (cevo_stream_read(world, settings, &stream, err)) return err->code;
    return cevo_windows_plan(world, &stream, settings, &windows, err);
}
