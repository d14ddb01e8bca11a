// A whole program after specialization: a graph of plain steps on heap blocks, with no calls, no
// address arithmetic and no variables but a few *registers*. A register is null, or junk, or points
// to a block, which may have been freed.
//
// Every run of the program is a path here, up to its first fault, and that path then meets an
// alarm.
#pragma once

#include "engine/analysis.h"
#include "prove/alarm.h"
#include "prove/safety/layout.h"

typedef enum HeapStepKind {
  HEAP_SKIP,
  HEAP_ALARM,
  HEAP_NUMBERS, // `numbers` run in order
  HEAP_MOVE,    // each register gets its entry of `sources`, all at once; the others become null
  // These raise an alarm unless...
  HEAP_CHECK_SET,   // x is no junk
  HEAP_CHECK_BLOCK, // x points to a block
  HEAP_CHECK_LIVE,  // x points to one that is not freed
  HEAP_CHECK_LEAKS, // the registers reach all blocks that are not freed
  // These go on only if...
  HEAP_IF_NULL,
  HEAP_IF_NOT_NULL,
  HEAP_IF_SAME, // x and y point to one block, or both are null
  HEAP_IF_DIFFERENT,
  HEAP_IF_HOLDS, // y.slot has the constant `value`
  HEAP_LOAD,     // y.slot has the link `value`; x then points where it leads
  HEAP_LOAD_NULL_OR_JUNK,
  // And these always do.
  HEAP_NEW,    // x = a block of `block`, whose fields all have the `value` SLOT_JUNK or SLOT_ZERO
  HEAP_FREE,   // x, which is a block of `block`
  HEAP_STORE,  // x.slot = `value`, which for a link is y
  HEAP_EXPIRE, // the addresses of the fixed block `block` become junk
} HeapStepKind;

// In HeapStep.sources, beside the numbers of registers.
enum { SOURCE_NULL = -1, SOURCE_JUNK = -2 };

typedef struct HeapStep {
  HeapStepKind kind;
  size_t from;
  size_t to;
  size_t x;
  size_t y;
  const Slot *slot;
  size_t value; // among the slot's
  size_t block;
  GArray *sources;   // int
  bool starts_round; // the move leads to the head of a loop
  GArray *numbers;   // NumericStatement; a count has no formula, and is of all blocks that are live
  Alarm alarm;
} HeapStep;

typedef struct HeapNode {
  const Statement *at; // whose steps it lies before or among
  bool starts_statement;
  bool heads_loop;
  const char *
      *names; // if it starts a statement: by register, a variable that it stands for, or NULL
  size_t name_count;
} HeapNode;

typedef struct HeapProgram {
  HeapLayout *layout;
  GArray *nodes; // HeapNode; the first is the entry
  GArray *steps; // HeapStep
  size_t registers;
  size_t dimensions;
  bool widens;                // an int has had too many values at the head of a loop
  bool compares_unknown_ints; // that last beyond the comparison
  GStringChunk *strings;
} HeapProgram;

// Takes the layout.
HeapProgram *heap_program_new(HeapLayout *layout);
void heap_program_free(HeapProgram *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapProgram, heap_program_free)

static inline HeapNode *heap_program_node(const HeapProgram *code, size_t index) {
  return &g_array_index(code->nodes, HeapNode, index);
}

size_t heap_program_add_node(HeapProgram *code, const Statement *at);
// Takes the step's arrays.
void heap_program_add_step(HeapProgram *code, HeapStep step);
