// What happens when an action is applied to a structure.
#pragma once

#include "engine/analysis.h"

typedef enum EventKind {
  EVENT_RESULT,          // `structure` is ready to be joined
  EVENT_MESSAGE,         // `structure` is the witness
  EVENT_FAILED_PROPERTY, // the same, for a "1:" or "0:" message that did not fire
  EVENT_BREACH,          // `structure` was the one before the update
  EVENT_REFUSAL,
  EVENT_CUT_SHORT, // by the budget
  EVENT_NO_MEMORY,
  EVENT_TOO_MANY_CASES,
  EVENT_DONE, // the last event of every application
} EventKind;

// An event owns its structures and its text.
typedef struct Event {
  EventKind kind;
  Structure *structure;
  union {
    struct {
      const Message *message;
      Kleene value;
    };
    struct {
      const Constraint *constraint;
      Structure *updated;
    };
    struct {
      const Formula *formula;
      char *refusal;
    };
    struct {
      size_t focused;
      size_t infeasible;
      bool is_dead; // no case was consistent, so the structure stands for no heap
    };
  };
} Event;

// A zeroed list is empty.
typedef struct Events {
  Event *events;
  size_t count;
  size_t capacity;
} Events;

// Frees what the events still own. A list that is cut short keeps its memory.
void events_truncate(Events *list, size_t count);
void events_clear(Events *list);

static inline void events_append(Events *list, Event event) {
  if (list->count == list->capacity) {
    list->capacity = MAX(32, 2 * list->capacity);
    list->events = g_renew(Event, list->events, list->capacity);
  }
  list->events[list->count++] = event;
}
