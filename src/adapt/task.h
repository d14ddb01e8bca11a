// What is to be adapted: the goals that the old class sets, and the tools that the new one offers.
#pragma once

#include "base/budget.h"
#include "run/machine.h"

// A method with more parameters is neither adapted nor used.
enum { ADAPT_MAX_PARAMETERS = 8 };

// A public method or constructor that an adapter may call.
typedef struct Tool {
  const Method *method;
  const Class *class; // the new class, or another one that the old class takes or returns
  bool is_reader;     // it changes nothing, and returns an int, a bool or data
} Tool;

typedef struct Task {
  const Program *program;
  const Class *old;
  const Class *new;
  GPtrArray *goals;  // Method: the old class's public constructors, then its public methods
  GArray *tools;     // Tool
  GArray *constants; // Value: the ints that either class mentions, other than 0
  bool is_linked;    // the old class keeps nodes
  bool orders_data;

  Budget *budget;
  Machine *machine;
  uint64_t work; // a clock that every machine agrees on
} Task;

Task *task_new(const Program *program, const Class *old, const Class *new, Budget *budget);
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

// Why no adapter can have this method, or NULL.
const char *task_obstacle(const Task *task, const Method *goal);

// The classes (Class) that the two need, themselves included, in source order.
GPtrArray *task_classes(const Task *task);

// Calls a method, or builds an object of `class` and gives it as the result.
CallEnd task_call(Task *task, Heap *heap, const Class *class, const Method *method, Value receiver,
                  const Value *arguments);

static inline bool call_has_ended(CallEnd end) {
  return end.status == STATUS_RETURNED || end.status == STATUS_THREW;
}

static inline bool type_is_plain(Type type) {
  return type.kind == TYPE_INT || type.kind == TYPE_BOOL || type.kind == TYPE_DATA;
}

static inline Type parameter_type(const Method *method, size_t index) {
  return method->locals[1 + index].type;
}

static inline Type tool_result(const Tool *tool) {
  return tool->method->is_constructor ? (Type){TYPE_OBJECT, .object = tool->class}
                                      : tool->method->result;
}
