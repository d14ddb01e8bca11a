// The conditions of #if and #elif: C's integer expressions, with `defined`.
#pragma once

#include "syntax/macros.h"

// A malformed condition is reported, and is false. `location` is that of the directive.
bool condition_holds(Macros *macros, Lexemes condition, Location location,
                     Diagnostics *diagnostics);
