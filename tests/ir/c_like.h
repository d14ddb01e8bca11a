// Makes a paired program use the parts of the core that only C's passes produce. In the text:
//
// - every `new` has STORAGE_MALLOC, and no struct is nested in a class;
// - `x.release()` frees the object x;
// - on a line with /*stack*/, each `new`, `free` and `release()` has STORAGE_STACK;
// - on a line with /*skip*/, no constant is assigned;
// - a method whose name starts with `fn_` is a free function;
// - the locals whose names start with `out` are further results;
// - `destroy` is a destructor, and `Exit` is a final exception.
#pragma once

#include "ir/claim.h"

void make_c_like(Program *program, SubtypeClaim *claim);
