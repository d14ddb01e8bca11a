// A classic analysis being built on top of the TVP libraries. It takes four steps:
//
//   1. script_set, script_define and script_include say what the library is to declare.
//   2. script_read_library reads it. From then on there is a vocabulary, and so there are formulas.
//   3. Points and edges make the graph.
//   4. script_finish hands over the Analysis, and the script tells what its parts stand for.
//
// Formulas, clauses and calls are written as templates (tvp/classic/template.h): TVP in which $n
// stands for a name and @n for a formula, and which may use the library's macros and sets.
//
//   const Formula *stray = FORMULA(script, "r[$1](v) & !@2", x, live);
//   from = CALL(script, from, "Load_$1($2, $3)", field, x, y);
//   from = ACTION(script, from, "mark them", "%p E(v) @1  { mark(v) = @1 }", stray);
//
// What adds an edge returns the Point at its end, so that code reads as the sequence of actions
// does. A Point may have several edges, which is how the graph branches.
#pragma once

#include "engine/cycles.h"
#include "prove/proof.h"
#include "tvp/classic/library.h"

typedef size_t Point;
#define NO_POINT SIZE_MAX

// The script has the texts that the Locations of its analysis refer to, so it must outlive that.
Script *script_new(void);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

// A name or a phrase that lives as long as the script.
const char *script_text(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

// ---- The library

// Makes sure that the set exists, and that it has the member unless that is NULL. Sets and macros
// come before all files, so they may be given after the files that use them.
void script_set(Script *script, const char *name, const char *member);
// The rest of a #define, such as "SORTING 1".
void script_define(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef enum LibraryParts {
  LIBRARY_PREDICATES = 1, // predicates/FILE.tvp
  LIBRARY_ACTIONS = 2,    // tvp/FILE.tvp
  LIBRARY_BOTH = LIBRARY_PREDICATES | LIBRARY_ACTIONS,
} LibraryParts;

// `macros`, such as "S=a TREES=0", are the file's parameters; NULL is none.
void script_include(Script *script, LibraryParts parts, const char *file, const char *macros);

// After a failure, only script_errors and script_free may be called.
bool script_read_library(Script *script);

// Each declares what the library does not, unless it exists. Ints may also come before the library.
void script_predicate(Script *script, const char *name, size_t arity);
Affine script_int(Script *script, const char *name);
// body ==> head. The head is an atom, or its negation.
void script_rule(Script *script, const Formula *body, const Formula *head);

// ---- Formulas

Vocabulary *script_vocabulary(const Script *script);
const Formula *script_formula(Script *script, const Template *formula);
#define FORMULA(script, ...) script_formula(script, TEMPLATE(__VA_ARGS__))

const Formula *script_constant(Script *script, Kleene value);
const Formula *script_not(Script *script, const Formula *formula);
// For building formulas in a loop, from the constant 0 or 1, which the first operand replaces.
const Formula *script_or(Script *script, const Formula *so_far, const Formula *formula);
const Formula *script_and(Script *script, const Formula *so_far, const Formula *formula);

// ---- Points. The first one is the entry.

// A Point with a name of its own. A landmark stays in the graph even if it only has a Skip.
Point script_point(Script *script, ProgramPoint place, const char *name);
Point script_landmark(Script *script, ProgramPoint place, const char *name);
// A Point inside the same statement as `near`, for branches to meet at.
Point script_meeting(Script *script, Point near);

const char *script_name(const Script *script, Point point);
ProgramPoint script_place(const Script *script, Point point);

// ---- Edges

// A Skip, which mostly disappears. Either Point may be NO_POINT, and then nothing happens.
void script_link(Script *script, Point from, Point to);

// An action of the library. Its messages are ALARM_LOST_TRACK, unless `kinds` lists others for the
// first `count` of them.
Point script_call(Script *script, Point from, const Template *call, const AlarmKind *kinds,
                  size_t count);
#define CALL(script, from, ...) script_call(script, from, TEMPLATE(__VA_ARGS__), NULL, 0)

// An action of the prover's own, given by its clauses.
Point script_action(Script *script, Point from, const char *title, const Template *clauses);
#define ACTION(script, from, title, ...) script_action(script, from, title, TEMPLATE(__VA_ARGS__))

// Passes unless the formula is 0.
Point script_assume(Script *script, Point from, const char *title, const Formula *formula);
// From now on no check is written, since another analysis has shown that none fails.
void script_omit_checks(Script *script);
// Raises the alarm unless `bad`, a closed formula, is 0. The run goes on either way.
Point script_check(Script *script, Point from, const Formula *bad, Alarm alarm);
void script_alarm(Script *script, Point from, Alarm alarm);
void script_unmodelled(Script *script, Point from, const char *construct);

// ---- Drafts: actions that are put together bit by bit. The script owns them.

// Without a title, the action is called by its numeric statements.
Action *script_draft(Script *script, const char *title);
// Focus formulas, numeric statements and updates add up over several calls.
void script_add_clauses(Script *script, Action *draft, const Template *clauses);
#define CLAUSES(script, draft, ...) script_add_clauses(script, draft, TEMPLATE(__VA_ARGS__))
void script_add_check(Script *script, Action *draft, const Formula *bad, Alarm alarm);
// Ends the draft, and adds an edge with it, unless it has no clause. Equal drafts share an Action.
Point script_take(Script *script, Point from, Action *draft);
// The same for an edge along which the rank of this name falls or may rise (engine/cycles.h). No
// other edge may raise that rank.
Point script_take_ranked(Script *script, Point from, Action *draft, RankChange change,
                         const char *rank);

// ---- The finished analysis

// It starts from the structures of the TVS text `input`. The caller frees it. NULL if the library
// or a template had an error.
Analysis *script_finish(Script *script, const char *input);
// Those errors, as text that lives as long as the script.
const char *script_errors(Script *script);

// The index of the Point's label; NO_INDEX if it has none, since it only skips or has no edge.
size_t script_label(const Script *script, Point point);
ProgramPoint script_label_place(const Script *script, size_t label);
// What a message stands for.
Alarm script_read_alarm(const Script *script, const Action *action, const Message *message);
// What an edge does to the ranks. It is watched if its source must end.
EdgeProgress script_progress(const Script *script, const Edge *edge);

// The analysis as one self-contained TVP text, with source lines as comments. The caller frees it.
char *script_to_tvp(const Script *script, const Analysis *analysis);
