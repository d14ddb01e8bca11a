// The compiled form of an analysis. All its formulas share one circuit. An action is compiled when
// it is first needed, because a run may never reach it.
#pragma once

#include "engine/coerce.h"
#include "engine/join.h"

typedef struct UpdateCode {
  size_t predicate;
  Compiled value;
} UpdateCode;

typedef struct MessageCode {
  const Message *message;
  Compiled condition;
  bool fires[3];    // by the value of the condition
  bool is_property; // it starts with "1:" or "0:"
} MessageCode;

// The formula of a %new, %clone or %retain, or of a count.
typedef struct NodeFilter {
  bool present;
  bool has_variable; // which is then the column
  Compiled value;
} NodeFilter;

// The variables of the precondition are fixed at the levels from 1 up.
typedef struct ActionCode {
  const Action *action;
  bool is_skip;     // it has none of the parts below
  GPtrArray *focus; // of FocusPlan; empty if the settings leave focus out
  size_t variable_count;
  Output enabled;     // not empty if the precondition can hold
  Output *candidates; // for each variable: its nodes with which it can, given the earlier variables
  NodeFilter *counted; // by numeric statement
  MessageCode *messages;
  bool has_messages[2]; // early ones, late ones
  NodeFilter new_nodes;
  NodeFilter clones;
  NodeFilter retained;
  UpdateCode *updates;
  size_t update_count;
} ActionCode;

typedef struct Code {
  const Analysis *analysis;
  Kernel kernel;
  Compiler *compiler;
  Rules *rules;
  Join join;
  GHashTable *focus_plans; // by formula
  GHashTable *actions;     // from Action to ActionCode
} Code;

Code *code_new(const Analysis *analysis);
void code_free(Code *code);

// May extend the circuit, so no other thread may be evaluating.
const ActionCode *code_of_action(Code *code, const Action *action);
