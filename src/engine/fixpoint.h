// Runs an analysis: applies the actions along the edges until no location gains a structure.
#pragma once

#include "base/budget.h"
#include "base/interlude.h"
#include "engine/analysis.h"

typedef struct Progress {
  double seconds;
  size_t structures;    // stored now, over all locations
  size_t applications;  // of an action to a structure, so far
  size_t messages;      // findings so far
  const Label *busiest; // the location with the most structures
  size_t busiest_structures;
} Progress;

// All zero is a full run on one thread. No option but the limits changes what is found.
typedef struct FixpointOptions {
  Budget *budget;
  const Interlude *interlude; // or NULL; if it ends the run, that is a structure limit
  bool limit_structures;      // stop once more than `max_structures` were added or changed by joins
  size_t max_structures;
  bool limit_messages; // stop once there are more than `max_messages`; with 0, at the first
  size_t max_messages;
  size_t max_focused; // if not 0: more cases than this in one application are a structure limit too
  size_t threads;
  bool record_paths; // keep what fixpoint_path needs
  bool vet_inputs;   // a silent run ends with a search for dead ends (engine/dead_ends.h)
  bool time_phases;  // fill in Statistics.phase_seconds, at some cost
  void (*progress)(const Progress *progress, void *data); // called a few times a second
  void *progress_data;
} FixpointOptions;

// Only ENDED_AT_FIXPOINT says anything about all runs of the program.
typedef enum Ending {
  ENDED_AT_FIXPOINT,
  ENDED_BY_BREACH,  // an update broke a constraint, and settings.stop_at_breach is set
  ENDED_BY_REFUSAL, // focus could not go on, or copying would give too many nodes
  ENDED_BY_STRUCTURE_LIMIT,
  ENDED_BY_MESSAGE_LIMIT,
  ENDED_BY_BUDGET,
} Ending;

// A message that fired. It is recorded at the source of its edge.
typedef struct Finding {
  const Edge *edge;
  const Message *message;
  Kleene value;             // of the condition: 1/2 means "possibly"
  const Structure *witness; // findings with the same witness share this pointer
  size_t origin;            // private: for fixpoint_path
} Finding;

typedef struct DroppedStructure {
  const InitialStructure *initial;
  // With neither of these, its numbers are contradictory.
  const Constraint *constraint; // which it breaches
  const Edge *dead_end;         // where a run from it is discarded, as all of them are
} DroppedStructure;

// The first update whose result broke a constraint.
typedef struct Breach {
  const Edge *edge; // NULL if there was none
  const Constraint *constraint;
  Structure *before; // focused and coerced
  Structure *after;  // updated, not coerced
} Breach;

typedef enum Phase {
  PHASE_COMPILE,
  PHASE_FOCUS,
  PHASE_COERCE,
  PHASE_PRECONDITION, // with messages
  PHASE_UPDATE,
  PHASE_BLUR,
  PHASE_JOIN,
  PHASE_COUNT,
} Phase;

typedef struct Statistics {
  size_t applications;  // of an action to a structure
  size_t focused;       // structures that came out of focus
  size_t infeasible;    // of those, how many coerce dropped
  size_t breaches;      // results that coerce dropped after an update
  size_t out_of_bounds; // results that a NodeBound dropped; if any, not every run was covered
  size_t arrivals;      // results offered to a join
  size_t changes;       // joins that added or changed a structure: what max_structures counts
  size_t stored;        // structures at all locations, at the end
  size_t most_nodes;    // in a stored structure
  double seconds;
  double phase_seconds[PHASE_COUNT]; // summed over threads
} Statistics;

typedef struct FixpointStore FixpointStore;

// The result of a run. The analysis must outlive it.
typedef struct Fixpoint {
  const Analysis *analysis;
  Ending ending;
  Exhaustion exhaustion;          // with ENDED_BY_BUDGET
  Breach breach;                  // also set if the run went on, without settings.stop_at_breach
  const Edge *refused_edge;       // with ENDED_BY_REFUSAL, like the next two
  const Formula *refused_formula; // NULL unless focus refused
  char *refusal;
  GArray *dropped;  // of DroppedStructure
  GArray *findings; // of Finding, in the order found
  // Of Finding: each "1:" or "0:" message whose condition was ever not that value, once for each
  // edge. The value is 1/2 if it ever was.
  GArray *failed_properties;
  Statistics statistics;
  FixpointStore *store; // private
} Fixpoint;

// `options` may be NULL. The run may add formulas to the vocabulary, so an analysis must not be
// run twice at the same time.
Fixpoint *fixpoint_run(const Analysis *analysis, const FixpointOptions *options);
void fixpoint_free(Fixpoint *fixpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixpoint, fixpoint_free)

// The structures that a location holds. The caller frees the one it asks for.
size_t fixpoint_structure_count(const Fixpoint *fixpoint, size_t label);
Structure *fixpoint_structure(const Fixpoint *fixpoint, size_t label, size_t index);
// The same without a copy; it lasts as long as the result.
const Structure *fixpoint_peek(const Fixpoint *fixpoint, size_t label, size_t index);

// Whether any structure arrived at the location, kept or not.
bool fixpoint_reached(const Fixpoint *fixpoint, size_t label);

typedef struct PathStep {
  const Edge *edge;     // NULL for the first step, which is an initial structure at the entry
  Structure *structure; // as stored at the target of the edge
} PathStep;

// A shortest chain of abstract steps from the entry to the structure at the source of the finding's
// edge in which it arose. Needs `record_paths`. An array of PathStep; g_array_unref frees it all.
GArray *fixpoint_path(const Fixpoint *fixpoint, const Finding *finding);
