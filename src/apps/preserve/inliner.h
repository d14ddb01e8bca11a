// Gathers all the places where a method of a slice may call out into one method.
//
// A method that calls out, itself or through others, is inlined. Every other call stays a call.
#pragma once

#include "apps/preserve/copier.h"

typedef struct Inliner Inliner;

// The copier must have filled its methods.
Inliner *inliner_new(Copier *copier);
void inliner_free(Inliner *inliner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inliner, inliner_free)

bool inliner_calls_out(const Inliner *inliner, const Function *copy);

// A method of the unit that acts as `copy` does, for the caller to free. It means nothing if the
// copier's obstacle has been set.
Function *inliner_run(const Inliner *inliner, const Function *copy);
