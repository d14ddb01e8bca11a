// Pairs of functions that run alike under one renaming, together with all that they call.
//
// Call two states *alike* if a one-to-one map of their blocks takes each renamed field or global to
// an equal value, or to the partner of the block that it points to. From like states and with like
// arguments, if Super's function of a pair returns or throws, then Sub's does the same, prints the
// same, and leaves a like state. Neither touches a field that is not renamed.
#pragma once

#include "same/bodies.h"

typedef struct RecordPair {
  const Record *record[SIDE_COUNT];
} RecordPair;

typedef struct FunctionPair {
  const Function *function[SIDE_COUNT];
} FunctionPair;

typedef struct Bisimulation {
  Renaming *names;
  RecordPair receivers; // the classes of the objects that the client builds
  GArray *created;      // RecordPair: what the functions create at the same moment
  GArray *functions;    // FunctionPair
  GArray *inquiries;    // StatementPair: the calls and tests that depend on the class of an object
} Bisimulation;

Bisimulation *bisimulation_new(const Interface *interface);
void bisimulation_free(Bisimulation *bisimulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisimulation, bisimulation_free)

// Adds the pair, and those that it leads to. If that fails, it returns false and changes nothing.
bool bisimulation_add(Bisimulation *bisimulation, const Function *super, const Function *sub);
// The same for a part of two functions, which `match` compares from `starts`: steps_match or
// tails_match. That part runs alike if the partners in `locals` are alike too.
typedef bool PartMatch(const CodeComparison *comparison, StatementPair starts);
bool bisimulation_add_part(Bisimulation *bisimulation, const Function *const functions[SIDE_COUNT],
                           Renaming *locals, PartMatch *match, StatementPair starts);
// Whether that would succeed. It changes nothing.
bool bisimulation_allows_tails(Bisimulation *bisimulation,
                               const Function *const functions[SIDE_COUNT], StatementPair starts);
// The same as bisimulation_add, for a class that both sides use: each of its functions is paired
// with itself, and its objects may turn up anywhere.
bool bisimulation_add_class(Bisimulation *bisimulation, const Record *class);
