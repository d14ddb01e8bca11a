// What the three files of a Script share: script.c has its library and its formulas,
// script_actions.c its actions and alarms, and script_graph.c its Points and edges.
#pragma once

#include "prove/script.h"

typedef struct ScriptPoint {
  const char *name;
  ProgramPoint place;
  bool landmark;
  Point parent;    // the named Point whose statement it is inside
  size_t children; // how many are inside this one
  size_t edges;    // that leave it
  Point skips_to;  // the target of its last Skip, or NO_POINT
  size_t label;    // in the finished analysis, or NO_INDEX
} ScriptPoint;

typedef struct Arc {
  Point from;
  Point to;
  const Action *action; // NULL for a Skip
  RankChange change;
  size_t rank;
} Arc;

struct Script {
  GStringChunk *strings;
  Sources *sources;
  Diagnostics *diagnostics;
  Analysis *analysis; // NULL once it is handed over, like the library
  Library *library;

  // The directives that make the library's text.
  GString *macros;
  GString *predicate_files;
  GString *action_files;

  GHashTable *drafts;      // a set of Action
  GHashTable *own_actions; // what tells an action from the others, as GBytes -> Action
  GHashTable *alarms;      // Action -> Alarms, by message
  bool omits_checks;

  GArray *nodes;     // ScriptPoint, by Point
  GArray *arcs;      // Arc; in the finished analysis, by Edge.index
  GHashTable *names; // a set: those of the Points
  GPtrArray *ranks;  // their names, by number
  GArray *by_label;  // Point
};

// script_actions.c: ends the draft, and returns the analysis's action that equals it.
const Action *script_adopt(Script *script, Action *draft);

// script_graph.c. `rank` is NULL with RANK_STAYS.
Point script_edge(Script *script, Point from, const Action *action, RankChange change,
                  const char *rank);
// Gives the analysis its labels and edges.
void script_add_graph(Script *script);
