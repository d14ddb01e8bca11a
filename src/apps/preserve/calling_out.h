// Which methods of a slice call out, themselves or through others.
#pragma once

#include "apps/preserve/copier.h"

typedef struct CallingOut CallingOut;

// The copier must have filled its methods.
CallingOut *calling_out_new(Copier *copier);
void calling_out_free(CallingOut *calling_out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallingOut, calling_out_free)

bool calling_out_contains(const CallingOut *calling_out, const Function *copy);

// A method that acts as `copy` does, for the caller to free. The methods that call out are inlined,
// so it has all the places where that can happen. It means nothing if the copier's obstacle has
// been set.
Function *calling_out_gather(CallingOut *calling_out, const Function *copy);
