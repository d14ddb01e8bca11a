// Lowered statements as text.
#pragma once

#include "ir/program.h"

// Appends such as "n.next = $3" or "if (n == null)", without the jumps. `$3` is a temporary.
void statement_format(const Program *program, const Function *function, const Statement *statement,
                      GString *out);

// Appends a numbered line per statement, with every jump that is not to the next line.
void function_format(const Program *program, const Function *function, GString *out);
