/* The commands. Each is collective and returns the code that its ranks agreed on. */
#pragma once

#include "base/settings.h"
#include "mpi/team.h"

typedef int cevo_command_function(cevo_team world, cevo_settings *settings, cevo_error *err);

typedef struct {
    const char *name, *usage, *summary;
    cevo_command_function *run;
    unsigned sections; /* a bit for each cevo_section whose settings it takes */
    int least_operands, most_operands;
    bool starts_from_run; /* its defaults are the settings stored in its first operand */
} cevo_command;

extern const cevo_catalogue cevo_command_table;

static inline bool cevo_command_takes(const cevo_command *command, const cevo_setting *setting)
{
    return command->sections & 1U << setting->section;
}

cevo_command_function cevo_run, cevo_inspect, cevo_evaluate, cevo_predict, cevo_export,
    cevo_generate;
