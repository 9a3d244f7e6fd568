/* --help, made from the tables of commands, settings, detectors and methods. */
#pragma once

#include "cli/commands.h"

/* Local. For one command, or for cevo as a whole where `command` is NULL. */
void cevo_print_help(const cevo_command *command);

/* The table of the setting's name, whose rows start with a name and a line about it; or an empty
 * one. */
const cevo_catalogue *cevo_setting_choices(const cevo_setting *setting);

typedef void cevo_entry_printer(int indent, const char *term, const char *explanation);

/* Prints an entry for the option, and one further in for each of its choices. */
void cevo_explain_setting(const cevo_setting *setting, cevo_entry_printer *print);
