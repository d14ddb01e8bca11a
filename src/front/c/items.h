// The client's items. A `void *` that never holds an address of the file's own can only be copied,
// compared and handed back, which makes it data.
#pragma once

#include "ir/program.h"

// Whether one of these functions takes a `void *`.
bool functions_take_items(const GPtrArray *functions);

// Retypes one side: the functions and the fields of the program from these positions on. A `free`
// of an item becomes a STATEMENT_DESTROY.
void find_items(Program *program, guint first_function, guint first_field,
                const GPtrArray *operations);
