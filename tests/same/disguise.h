// Renames what a paired text declares, and shuffles its declarations, without changing its meaning.
#pragma once

#include <glib.h>

typedef struct Disguise Disguise;

// Reads the file, which may use the preprocessor.
Disguise *disguise_new(const char *path, GRand *random);
void disguise_free(Disguise *disguise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Disguise, disguise_free)

// Each lives as long as the disguise.
const char *disguise_name(const Disguise *disguise, const char *name);
const char *disguise_original_classes(const Disguise *disguise);
const char *disguise_classes(const Disguise *disguise);
const char *disguise_claims(const Disguise *disguise);
