// What a method still has to do after it has called itself. That decides how the recursion can be
// turned into a loop (see flatten_call.c).
#pragma once

#include "ir/program.h"

// Nothing: the method passes the result on.
bool is_tail_call(const Function *method, const Statement *call);

// Whether this statement is a recursive call, and not a tail call.
bool is_site(const Function *method, size_t index);

// In `n.f = call(...); return n;`, the store. NULL if something else follows the call.
const Statement *relinking_store(const Function *method, const Statement *call);
// Whether every site has that form.
bool only_relinks(const Function *method);

// The local whose node carries the activation that is suspended at this call, or NO_INDEX if one
// node is not enough to save it.
size_t carrier_of(const Function *method, const Statement *call);
bool can_suspend(const Function *method, const Statement *call);
