/* --help, made from the tables of commands, settings, detectors and methods. */
#pragma once

#include "cli/commands.h"

/* Local. For one command, or for cevo as a whole where `command` is NULL. */
void cevo_print_help(const cevo_command *command);
