// An analysis as the engine takes it: predicates, constraints, a control-flow graph of actions, and
// the structures to start from. Sets, macros and parameters have been expanded, and generated
// constraints and updates have been added.
//
// The analysis owns all its parts. Strings given to the functions below are copied.
#pragma once

#include "logic/formula.h"
#include "numeric/numbers.h"

typedef enum ConstraintOrigin {
  CONSTRAINT_WRITTEN,    // a %r
  CONSTRAINT_PROPERTY,   // follows from a property of `predicate`
  CONSTRAINT_DEFINITION, // follows from the definition of `predicate`
} ConstraintOrigin;

// body ==> head, for all values of the free variables of both. The head is a constant, an atom, an
// equality, or the negation of an atom or equality.
typedef struct Constraint {
  const Formula *body;
  const Formula *head;
  ConstraintOrigin origin;
  size_t predicate; // NO_PREDICATE if written
  Location location;
  const char *property; // with CONSTRAINT_PROPERTY: its name, a static string
} Constraint;

// predicate(arguments...) = value. An argument may be repeated.
typedef struct Update {
  size_t predicate;
  Variable *arguments;
  const Formula *value;
  Location location;
  bool automatic; // marked `auto`, or supplied by finite differencing
} Update;

// Fires when its condition is 1 or 1/2; if the text starts with "1:" or "0:", only when it is
// exactly that value.
typedef struct Message {
  const Formula *condition;
  char *text;
  bool late; // checked on the result, not before the update
  Location location;
} Message;

typedef enum NumericKind {
  NUMERIC_ASSUME,  // goes on only where `condition` holds
  NUMERIC_PREMISE, // the next assumption need hold only where `condition` does
  NUMERIC_ASSIGN,  // variable = value; an unknown value forgets it
  NUMERIC_COUNT,   // variable = the number of cells that satisfy `members`
  NUMERIC_FORGET_SIZES,
} NumericKind;

// The numeric statements of an action run one after the other, between its precondition and its
// early messages.
typedef struct NumericStatement {
  NumericKind kind;
  Dimension variable;
  union {
    LinearConstraint condition;
    Affine value;
    const Formula *members; // has one free variable beyond the precondition's, or none
  };
} NumericStatement;

// An action with its arguments filled in. Any number of edges may share one.
//
// The free variables of the precondition may occur in every later formula. Variables of a late
// message, which is checked after blur has merged nodes, are taken to be existential.
typedef struct Action {
  size_t index;
  char *name;  // as an edge calls it, such as "Get_Next_L(x,y)"
  char *title; // the text of %t, or NULL
  Location location;
  GPtrArray *focus;              // of const Formula, the global ones last
  const Formula *precondition;   // or NULL
  GArray *statements;            // of NumericStatement; or NULL
  GPtrArray *messages;           // of Message
  const Formula *new_formula;    // NULL without %new; the constant 1 for a bare %new
  const Formula *clone_formula;  // or NULL; has one free variable beyond the precondition's
  GPtrArray *updates;            // of Update, at most one for a predicate
  const Formula *retain_formula; // or NULL; has one free variable beyond the precondition's
} Action;

// A location of the control-flow graph. (A Location is a place in a source file.)
typedef struct Label {
  size_t index;
  char *name;
  Location location; // its first mention
  bool printed;      // true at first
} Label;

typedef struct Edge {
  size_t index;
  size_t source; // indices of labels
  size_t target;
  const Action *action;
  Location location;
} Edge;

typedef struct InitialStructure {
  Structure *structure;
  Location location;
} InitialStructure;

typedef enum JoinKind {
  JOIN_PARTIAL,
  JOIN_RELATIONAL,
  JOIN_PARTIAL_EMBEDDING,
  JOIN_INDEPENDENT,
  JOIN_CONCRETE,
} JoinKind;

// Which locations keep their structures, besides the printed ones.
typedef enum SaveKind { SAVE_ALL, SAVE_BACK, SAVE_EXTENDED } SaveKind;

// Under JOIN_CONCRETE, drops a structure with more nodes on which the predicate is not 0.
typedef struct NodeBound {
  size_t predicate;
  size_t most;
} NodeBound;

// What decides the result of an analysis. The defaults, in brackets, are TVLA's.
typedef struct Settings {
  JoinKind join;            // [partial]
  SaveKind save;            // [all]
  bool focus;               // [true] the f of -action
  bool coerce_after_focus;  // [true] its first c
  bool coerce_after_update; // [true] its second c
  bool post_order;          // [false] reverses the priority of locations
  bool skip_replaced;  // [false] a structure that a join replaces while it waits is not processed
  bool stop_at_breach; // [true] a breach after an update ends the run
  bool freeze_on_message;    // [false] a structure with an early message goes no further
  bool messages_at_fixpoint; // [false] report early messages from the final structures only
  bool three_way_blur;       // [true] otherwise 1/2 counts as 0 in canonical names
  bool coerce_during_focus;  // [false]
  bool filter_during_focus;  // [false]
  bool lenient_focus;        // [false] -nowarnings: focus goes on where it would refuse
  bool focus_skips_equality; // [false] -terse: focus ignores equalities
} Settings;

typedef struct Analysis {
  Vocabulary *vocabulary;
  GPtrArray *constraints; // of Constraint
  GPtrArray *actions;     // of Action
  GPtrArray *labels;      // of Label, in order of first mention
  GPtrArray *edges;       // of Edge, in file order; the source of the first is the entry
  GPtrArray *initial;     // of InitialStructure
  GArray *node_bounds;    // of NodeBound
  GArray *thresholds;     // of int64_t: bounds for widening, besides those that actions assume
  Settings settings;
  GHashTable *label_by_name; // private
} Analysis;

Settings settings_default(void);

// Has a new vocabulary and the default settings.
Analysis *analysis_new(void);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

void analysis_add_constraint(Analysis *analysis, Constraint constraint);

// An action that does nothing, for the caller to fill in.
Action *analysis_add_action(Analysis *analysis, const char *name, Location location);
// The same in two steps, for an action that may turn out not to be needed. The analysis takes it.
Action *action_new(Location location);
void action_free(Action *action);
void analysis_take_action(Analysis *analysis, Action *action, const char *name);
void action_add_focus(Action *action, const Formula *formula);
Message *action_add_message(Action *action, const Formula *condition, const char *text, bool late,
                            Location location);
// Replaces an earlier update of the same predicate. The arguments are copied.
Update *action_set_update(Action *action, const Predicate *predicate, const Variable *arguments,
                          const Formula *value, Location location);
// NULL if the action leaves the predicate alone.
Update *action_find_update(const Action *action, size_t predicate);
// Each appends a numeric statement. Its expressions speak only of ints.
void action_assume(Action *action, LinearConstraint condition);
void action_premise(Action *action, LinearConstraint condition);
void action_assign(Action *action, Dimension variable, Affine value);
void action_forget(Action *action, Dimension variable);
void action_forget_sizes(Action *action);
void action_count(Action *action, Dimension variable, const Formula *members);

// Finds the label, or adds it.
Label *analysis_label(Analysis *analysis, const char *name, Location location);
// NULL if there is none.
Label *analysis_find_label(const Analysis *analysis, const char *name);
Edge *analysis_add_edge(Analysis *analysis, size_t source, const Action *action, size_t target,
                        Location location);

// Takes the structure.
void analysis_add_initial(Analysis *analysis, Structure *structure, Location location);

// "body ==> head" in TVP syntax. The caller frees it.
char *constraint_to_string(const Vocabulary *vocabulary, const Constraint *constraint);
