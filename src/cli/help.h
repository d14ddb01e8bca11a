// Everything that is written from the commands' tables. Lists of commands end with NULL.
#pragma once

#include "cli/command.h"

void help_format_overview(const Command *const *commands, GString *out);
void help_format_command(const Command *command, GString *out);

// The part of the man page that describes the commands, in roff.
void help_format_manual(const Command *const *commands, GString *out);
