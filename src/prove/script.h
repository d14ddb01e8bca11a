// A classic analysis being written: declarations, actions, and a graph of Points.
//
// The functions that add an edge return the Point at its end, so that code reads as the sequence of
// actions does. A Point may have several edges, which is how the graph branches.
#pragma once

#include "prove/proof.h"

typedef size_t Point;
#define NO_POINT SIZE_MAX

// A message, which is raised unless `bad` is 0.
typedef struct ScriptCheck {
  const char *bad;
  Alarm alarm;
} ScriptCheck;

Script *script_new(void);
void script_free(Script *script);

// A string that lives as long as the script.
const char *script_text(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

// For building formulas in a loop. NULL is the empty disjunction or conjunction.
const char *script_or(Script *script, const char *so_far, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
const char *script_and(Script *script, const char *so_far, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// Closes one, in parentheses.
const char *script_any(Script *script, const char *disjunction);
const char *script_all(Script *script, const char *conjunction);

// Each adds a line to its section.
void script_declare(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);
void script_include_actions(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Sets and macros come before all other lines, so they may be given after the files that use them.
// Makes sure that the set exists, and that it has the member unless that is NULL.
void script_set(Script *script, const char *name, const char *member);
void script_define(Script *script, const char *format, ...) G_GNUC_PRINTF(2, 3);
// For building a list with commas.
const char *script_list(Script *script, const char *so_far, const char *member);

// A Point with a name of its own. A landmark stays in the graph even if it only has a Skip.
Point script_point(Script *script, ProgramPoint place, const char *name);
Point script_landmark(Script *script, ProgramPoint place, const char *name);
// A Point inside the same statement as `near`, for branches to meet at.
Point script_meeting(Script *script, Point near);

// An edge with a library action, such as "Copy(a1, a_first)".
Point script_call(Script *script, Point from, const char *format, ...) G_GNUC_PRINTF(3, 4);
// An edge with an action that is written out here. `body` is what follows its title.
Point script_action(Script *script, Point from, const char *title, const char *body);
Point script_update(Script *script, Point from, const char *title, const char *updates);
// Numeric statements, with commas between them. NULL adds no edge.
Point script_numbers(Script *script, Point from, const char *statements);
// Passes unless the formula is 0.
Point script_assume(Script *script, Point from, const char *title, const char *formula);
// One action that makes all these checks, after the %f clause `focus`, which may be empty.
Point script_checks(Script *script, Point from, const char *title, const char *focus,
                    const ScriptCheck *checks, size_t count);
Point script_check(Script *script, Point from, const char *bad, AlarmKind kind, const char *text);
void script_alarm(Script *script, Point from, Alarm alarm);
void script_unmodelled(Script *script, Point from, const char *construct);
// A Skip, which mostly disappears. Either Point may be NO_POINT, and then nothing happens.
void script_link(Script *script, Point from, Point to);

// The kinds of the messages of a library action, in its order. Any others are ALARM_LOST_TRACK.
void script_library_alarms(Script *script, const char *action, const AlarmKind *kinds,
                           size_t count);
// What a message of the loaded analysis stands for.
Alarm script_read_alarm(const Script *script, const Action *action, const Message *message);

// Ends the writing. The entry is the first Point that was made.
void script_finish(Script *script);

// The first two sections, with preprocessor directives, and the graph, without.
const char *script_definitions(const Script *script);
const char *script_graph(const Script *script);

const char *script_name(const Script *script, Point point);
ProgramPoint script_place(const Script *script, const char *name);
