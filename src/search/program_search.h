// Looks for a run of a whole program that faults or loses a block.
#pragma once

#include "run/failure.h"
#include "search/search.h"

typedef struct ProgramSearch {
  ProgramFailure *failure; // shrunk and replayed; or NULL
  bool is_exhaustive;      // every state that the program can reach was visited
  size_t states;
  size_t depth; // every run of this many choices was made, with the values that were tried
  size_t random_runs;
  size_t longest;             // of those, in choices
  const Statement *abandoned; // the first at which a run could not go on, or NULL
  Status abandoned_for;
  const Statement *type_pun; // see Machine.type_pun
} ProgramSearch;

ProgramSearch *program_search_run(const Program *program, const Function *entry, Effort effort,
                                  Budget *budget);
// Makes only the run with these choices (Value), as far as they go. It counts no states.
ProgramSearch *program_search_follow(const Program *program, const Function *entry,
                                     const GArray *choices);
void program_search_free(ProgramSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramSearch, program_search_free)

// Shows the visitor some typical states, from a few short random runs. They have no garbage.
typedef void RunVisitor(const ProgramRun *run, void *context);
void program_search_sample(const Program *program, const Function *entry, RunVisitor *visit,
                           void *context);
