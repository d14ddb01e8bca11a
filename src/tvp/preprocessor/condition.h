// The conditions of #if and #elif: C's integer expressions, with `defined`.
#pragma once

#include "tvp/preprocessor/macros.h"

// A malformed condition is reported, and is false. `location` is that of the directive.
bool condition_holds(Macros *macros, Lexemes condition, Location location,
                     Diagnostics *diagnostics);
