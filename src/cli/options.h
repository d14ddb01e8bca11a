// Reads a command line by a command's option table.
#pragma once

#include "cli/command.h"

typedef struct CommandLine {
  Invocation invocation;
  void *settings;
  bool help;
  GHashTable *lists; // from the address of a list field to the GPtrArray behind it
} CommandLine;

// `arguments` follow the command's name, end with NULL, and must outlive the result.
// Returns NULL after printing a usage error.
CommandLine *command_line_parse(const Command *command, char *const *arguments);
void command_line_free(CommandLine *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandLine, command_line_free)

// Every Option that the command takes: its own, then the shared ones.
GPtrArray *options_of(const Command *command);

// The value as --help shows it, such as "N" or "auto|always|never"; NULL for a flag.
char *option_value_name(const Option *option);
