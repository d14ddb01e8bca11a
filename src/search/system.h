// A system under test, as the search sees it: a transition system with one current state.
//
// A *move* is what the environment does next: a call by the client, or the value of a free choice.
// It is plain data of a fixed size, and a *run* is a GArray of moves from the initial state. An
// instance has a System as its first member, and judges its own moves. It needs only the functions
// of the strategies that it is used with (search/strategies.h).
#pragma once

#include "base/budget.h"
#include "run/heap.h"

typedef enum RunStatus {
  RUN_WAITING, // for the next move
  RUN_PAUSED,  // for its only move, a silent one, which does not count towards the depth
  RUN_OVER,    // nothing can follow
  RUN_REFUSED, // the move was made for another state; this one is unchanged, and still waits
} RunStatus;

// One of the values that make up a move.
typedef struct MoveValue {
  Value value;
  ParameterRole role;
  Type type; // of an int
} MoveValue;

typedef struct System System;
struct System {
  size_t move_size;
  void *state;
  uint64_t *work; // the system's clock, in statements run and words visited
  Budget *budget;
  RunStatus (*start)(System *system); // goes to the initial state
  RunStatus (*apply)(System *system, const void *move);
  // Gets the run so far, after `start` or `apply` has set has_news.
  void (*record)(System *system, const GArray *run);
  void *(*copy_state)(const void *state);
  void (*assign_state)(void *state, const void *from);
  GDestroyNotify free_state;

  // For breadth-first search. States with equal fingerprints have equal futures.
  Fingerprint (*canonicalize)(System *system);
  bool (*list_moves)(System *system, GArray *moves); // false if there are too many to list all
  size_t (*state_size)(const void *state);           // in words; only for BreadthLimits.room

  // For random walks. Each run first draws a style, and then moves in that style. `draw_move` gets
  // the number of moves that were just taken back, and returns false to end the run.
  void (*draw_style)(System *system, size_t length);
  bool (*draw_move)(System *system, size_t failures, void *move);
  void (*finish)(System *system); // makes the last moves of a run; or NULL
  bool takes_back;                // a move that ends the run, so as to try another

  // For steering and shrinking. The first returns false past the move's last value.
  bool (*get_value)(const void *move, size_t index, MoveValue *value);
  void (*set_value)(void *move, size_t index, Value value);
  // Whether the run shows the failure that is being shrunk. It may cut off the moves after that.
  bool (*reproduces)(System *system, GArray *run);
  size_t longest_round;  // so many moves in a row may make sense only together
  bool keeps_data_apart; // shrinking makes no two data values equal, so a reader can follow each

  bool has_news;
  bool is_settled; // the system has found what it looks for, so the strategies stop
  Exhaustion exhaustion;
  GArray *run;      // the moves that led to the state; breadth-first search does not keep it up
  RunStatus status; // after them
  void *saved;      // the state before the last system_try
};

// Completes a system whose size and functions are set.
void system_init(System *system);
void system_clear(System *system);

GArray *system_new_run(const System *system);

static inline void *system_move_at(const System *system, const GArray *run, size_t index) {
  return run->data + index * system->move_size;
}

// More work than any search does: where the user has set a bound, only the Budget ends it early.
#define WORK_UNBOUNDED (UINT64_MAX / 4)

// Whether to stop: it is settled, the budget is spent, or its clock has reached `deadline`.
bool system_is_done(System *system, uint64_t deadline);

void system_restart(System *system);
// Adds a move to the run. Returns whether the system waits for another.
bool system_extend(System *system, const void *move);
// The same, but a system that takes moves back is then as it was before.
bool system_try(System *system, const void *move);
// Goes back to an earlier state of the run, the one after `length` moves.
void system_rewind(System *system, const void *state, size_t length);
