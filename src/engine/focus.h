// Focus: splits a structure into several that together stand for the same heaps, and in each of
// which a formula has a definite value (Lev-Ami and Sagiv, "TVLA: a system for implementing static
// analyses", SAS 2000).
#pragma once

#include "engine/analysis.h"

// How to focus on one formula. Immutable, so threads may share it.
typedef struct FocusPlan FocusPlan;

// Never fails: a formula that cannot be focused on is refused when the plan is first applied.
FocusPlan *focus_plan_new(Vocabulary *vocabulary, const Formula *formula, const Settings *settings);
void focus_plan_free(FocusPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FocusPlan, focus_plan_free)

// False if focus_apply would only copy the structure. This is the common case, and finding it out
// allocates nothing.
bool focus_is_needed(const FocusPlan *plan, const Structure *structure);

// Appends new structures to a structure_array_new. If focus has to refuse, because the result
// might be infinite or is too large, returns false and says why in `*refusal`, which the caller
// frees.
bool focus_apply(const FocusPlan *plan, const Structure *structure, GPtrArray *results,
                 char **refusal);
