/* From the command line to settings. */
#pragma once

#include "cli/commands.h"

/* Local. Applies the deck and then the options over `settings`; argv[0] is the command's name. */
int cevo_options_apply(const cevo_command *command, char **argv, cevo_settings *settings,
                       cevo_error *err);
