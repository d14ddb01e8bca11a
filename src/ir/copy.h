// A deep copy of a program with one %subtype claim, which passes may then change.
#pragma once

#include "ir/claim.h"

typedef struct ProgramCopy {
  Program *program;    // its names, locations and formulas still belong to the original
  SubtypeClaim *claim; // the program's only one
  GHashTable *copies;
} ProgramCopy;

// The original must outlive it.
ProgramCopy *program_copy_new(const Program *program, const SubtypeClaim *claim);
// A copy may have several owners, each of which frees it.
ProgramCopy *program_copy_share(ProgramCopy *copy);
void program_copy_free(ProgramCopy *copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramCopy, program_copy_free)

// The copy of a Record, Field, Global or Function of the original. NULL stays.
void *program_copy_of(const ProgramCopy *copy, const void *original);

// The same lines about the copied fields, for the caller to free.
Correspondence *program_copy_correspondence(const ProgramCopy *copy, const Correspondence *lines);
