// What a function still has to do after it has called itself. That decides how the recursion can be
// turned into a loop (see inline_recursion.c).
#pragma once

#include "ir/program.h"

// Nothing: the function passes the result on.
bool is_tail_call(const Function *function, const Statement *call);

// Whether this statement is a *site*: a recursive call that is no tail call.
bool is_recursion_site(const Function *function, size_t statement);

// In `n.f = call(...); return n;`, the store. NULL if something else follows the call.
const Statement *recursion_relinking_store(const Function *function, const Statement *call);

// Sets Function.relinks wherever every site has that form. Such a recursion then needs no stack,
// but is not supported if it goes back to the nodes that it has passed.
void recursion_mark_relinking(Program *program);

// The local whose node carries the activation that is suspended at this site, or NO_INDEX if one
// node is not enough to save it. All the carriers of a function have one type.
size_t recursion_carrier(const Function *function, const Statement *call);
