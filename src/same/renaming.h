// A one-to-one map from the declarations of Super's side to those of Sub's, found pair by pair.
#pragma once

#include "ir/claim.h"

typedef struct Renaming Renaming;

Renaming *renaming_new(void);
void renaming_free(Renaming *renaming);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Renaming, renaming_free)

// The partner of a declaration that is used on `side`, or NULL. Through inheritance the two sides
// may use one declaration, which then has a partner for each.
const void *renaming_partner(const Renaming *renaming, Side side, const void *declaration);

// The number of pairs so far, and a way back to such a number.
size_t renaming_size(const Renaming *renaming);
void renaming_undo(Renaming *renaming, size_t size);

// Each of these makes two things partners, and with them whatever that implies. It returns false
// if they are unlike, or if one has another partner. The caller must then undo what was added.
bool renaming_pair(Renaming *renaming, const void *super, const void *sub);
bool renaming_pair_types(Renaming *renaming, Type super, Type sub);
bool renaming_pair_fields(Renaming *renaming, const Field *super, const Field *sub);
bool renaming_pair_globals(Renaming *renaming, const Global *super, const Global *sub);
// Records that are reached by address: they must be alike byte for byte.
bool renaming_pair_layouts(Renaming *renaming, const Record *super, const Record *sub);
// All the fields that the %field lines pair.
bool renaming_pair_lines(Renaming *renaming, const Correspondence *lines);
