// An analysis that C builds on top of a library: TVP declarations and actions, without a graph.
//
// The library stays open after it is read, so templates (template.h) can use its macros, sets,
// predicates and actions. An error is reported and counted, and the caller may carry on with the
// meaningless result: library_finish then fails.
#pragma once

#include "tvp/classic/load.h"
#include "tvp/classic/template.h"

typedef struct Library Library;

// The three arguments must outlive it.
Library *library_new(Analysis *analysis, Sources *sources, Diagnostics *diagnostics);
void library_free(Library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_free)

// Before reading: makes sure that the set exists, and that it has the member unless that is NULL.
void library_add_member(Library *library, const char *set, const char *member);

// Reads `declarations %% actions`, once. After a failure the library can only be freed.
bool library_read(Library *library, const char *text);
// The start of that text, for the parts of the analysis that have no place of their own.
Location library_location(const Library *library);

// A formula, in which any variable may be free.
const Formula *library_formula(Library *library, const Template *formula);
// Adds clauses to an action, as in "%p @1 { $2(v) = 0 }". Messages are checked before the update.
void library_add_clauses(Library *library, Action *action, const Template *clauses);
// The instance of a library's action, as in "Copy($1, null)". Equal calls give the same Action,
// which is the analysis's. NULL after an error.
const Action *library_call(Library *library, const Template *call);

// Once the analysis has its graph: adds the structures of the TVS text `input`, and the generated
// constraints and updates. Returns false if there has been any error.
bool library_finish(Library *library, const char *input, const LoadOptions *options);
