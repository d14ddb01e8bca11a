// Which fields can influence what a client sees.
#pragma once

#include "ir/program.h"

// The methods (Function) and all that they may call.
GPtrArray *methods_reached(const Program *program, const GPtrArray *methods);

// The set of fields whose values can reach a test, a call or a result of these methods.
GHashTable *relevant_fields(const Program *program, const GPtrArray *methods);
