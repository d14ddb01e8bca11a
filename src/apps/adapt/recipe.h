// The body of one method of an adapter.
//
// Variable 0 is the held object of the new class, and the parameters follow. A parameter of the
// old class stands for the object that that adapter holds. Each call assigns a further variable.
#pragma once

#include "apps/adapt/task.h"

enum { RECIPE_MAX_VARIABLES = 64, SUM_MAX_PARTS = 8, PHRASE_MAX_CLAUSES = 6 };

// A constant plus multiples of variables. That covers other types too: null is 0, and `!b` is
// 1 - b.
typedef struct Sum {
  Value constant;
  size_t count;
  uint8_t variables[SUM_MAX_PARTS];
  int32_t factors[SUM_MAX_PARTS];
} Sum;

// `left op right`, or `left` alone.
typedef struct Clause {
  TypeKind type; // of the sums
  Sum left;
  bool is_binary;
  Operator op;
  Sum right;
} Clause;

// One clause, or several joined by && or by ||.
typedef struct Phrase {
  size_t count;
  bool is_disjunction;
  Clause clauses[PHRASE_MAX_CLAUSES];
} Phrase;

// MOVE_IF and MOVE_CATCH open a block, which ends with its MOVE_RETURN or MOVE_THROW.
typedef enum MoveKind { MOVE_CALL, MOVE_IF, MOVE_CATCH, MOVE_RETURN, MOVE_THROW } MoveKind;

typedef struct Move {
  MoveKind kind;
  const Component *component;
  size_t receiver;
  size_t target; // 0 replaces the held object
  bool is_read;  // the call changes nothing and never throws, so it may be moved or left out
  Sum arguments[ADAPT_MAX_PARAMETERS];
  Value exception; // that the call before it throws, or that this move does
  Phrase phrase;   // the condition or the result; no clauses if there is none
} Move;

static inline Sum sum_of_constant(Value constant) {
  return (Sum){.constant = constant};
}

static inline Sum sum_of_variable(size_t variable) {
  return (Sum){.count = 1, .variables = {(uint8_t)variable}, .factors = {1}};
}

// Appends a part. There must be room.
static inline Sum sum_plus(Sum sum, Value factor, size_t variable) {
  sum.variables[sum.count] = (uint8_t)variable;
  sum.factors[sum.count++] = (int32_t)factor;
  return sum;
}

static inline Sum sum_times(Value factor, size_t variable, Value constant) {
  return sum_plus(sum_of_constant(constant), factor, variable);
}

// It wraps around; such a run only ever rejects a good recipe or passes on a bad one to the prover.
static inline Value sum_value(const Sum *sum, const Value *variables) {
  uint64_t value = (uint64_t)sum->constant;
  for (size_t i = 0; i < sum->count; i++)
    value += (uint64_t)sum->factors[i] * (uint64_t)variables[sum->variables[i]];
  return (Value)value;
}

static inline bool move_opens_block(const Move *move) {
  return move->kind == MOVE_IF || move->kind == MOVE_CATCH;
}

static inline bool move_exits(const Move *move) {
  return move->kind == MOVE_RETURN || move->kind == MOVE_THROW;
}

// False if it faults.
bool clause_value(const Clause *clause, const Value *variables, Value *value);

// How much a reader has to take in: 0 for a variable.
unsigned sum_cost(const Sum *sum);

enum { COST_OF_CALL = 3, COST_OF_READ = 2, COST_OF_GUARD = 2 };

// A recipe is a GArray of Move. This one has the moves without the reads that nothing uses.
GArray *recipe_new(const Move *moves, size_t count);
unsigned recipe_cost(const AdaptTask *task, const Function *goal, const GArray *recipe);
bool recipe_has_calls(const GArray *recipe);

// The return or throw that ends the block which this move opens.
const Move *move_end_of_block(const Move *move);

// Adds to uses[v] how often the move reads variable v.
void move_count_uses(const Move *move, size_t *uses);

// Runs a MOVE_CALL of a recipe for `goal`.
CallEnd move_run(AdaptTask *task, const Function *goal, const Move *move, Heap *heap,
                 Value *variables);

// If the result is an object, `returned` gets its variable, or NO_INDEX for null.
CallEnd recipe_run(AdaptTask *task, const Function *goal, const GArray *recipe, Heap *heap,
                   Value *variables, size_t *returned);
