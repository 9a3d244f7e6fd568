#include "base/log.h"
#include "cli/options.h"
#include "mpi/runtime.h"

#include <stdio.h>

#define SECTION(name) (1U << CEVO_##name)
#define READING (SECTION(GENERAL) | SECTION(RANDOMNESS) | SECTION(INPUT) | SECTION(WINDOWS))

static const cevo_command commands[] = {
    {"inspect", "INPUT", "How a file is read, and which windows would suit it.", NULL, READING, 0,
     G_MAXINT},
};
const cevo_catalogue cevo_command_table = CEVO_CATALOGUE("command", commands);

int main(int argc, char **argv)
{
    cevo_team world = cevo_runtime_start();
    cevo_error err = {0};
    cevo_settings settings = cevo_settings_default();
    const cevo_command *command = cevo_lookup(&cevo_command_table, argc > 1 ? argv[1] : "", &err);
    if (command) cevo_options_apply(command, argv + 1, &settings, &err);
    cevo_log_enable(world.rank == 0 && !settings.quiet);
    if (!cevo_agree(world, &err) && command) cevo_inspect(world, &settings, &err);
    if (err.code && world.rank == 0) fprintf(stderr, "cevo: error: %s\n", err.text);
    cevo_runtime_stop();
    return err.code;
}
