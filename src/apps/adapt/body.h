// The body of one method of an adapter.
//
// Variable 0 is the held object of the new class, and the parameters follow. A parameter of the
// old class stands for the object that that adapter holds. Each call assigns a further variable.
#pragma once

#include "apps/adapt/task.h"

enum { BODY_MAX_VARIABLES = 64, SUM_MAX_PARTS = 8, EXPRESSION_MAX_CLAUSES = 6 };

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
typedef struct Expression {
  size_t count;
  bool is_disjunction;
  Clause clauses[EXPRESSION_MAX_CLAUSES];
} Expression;

// INSTRUCTION_IF and INSTRUCTION_CATCH open a block, which ends with its INSTRUCTION_RETURN or
// INSTRUCTION_THROW.
typedef enum InstructionKind {
  INSTRUCTION_CALL,
  INSTRUCTION_IF,
  INSTRUCTION_CATCH,
  INSTRUCTION_RETURN,
  INSTRUCTION_THROW
} InstructionKind;

typedef struct Instruction {
  InstructionKind kind;
  const Component *component;
  size_t receiver;
  size_t target; // 0 replaces the held object
  bool is_read;  // the call changes nothing and never throws, so it may be moved or left out
  Sum arguments[ADAPT_MAX_PARAMETERS];
  Value exception;       // that the call before it throws, or that this instruction does
  Expression expression; // the condition or the result; no clauses if there is none
} Instruction;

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

// It wraps around; such a run only ever rejects a good body or passes on a bad one to the prover.
static inline Value sum_value(const Sum *sum, const Value *variables) {
  uint64_t value = (uint64_t)sum->constant;
  for (size_t i = 0; i < sum->count; i++)
    value += (uint64_t)sum->factors[i] * (uint64_t)variables[sum->variables[i]];
  return (Value)value;
}

static inline bool instruction_opens_block(const Instruction *instruction) {
  return instruction->kind == INSTRUCTION_IF || instruction->kind == INSTRUCTION_CATCH;
}

static inline bool instruction_exits(const Instruction *instruction) {
  return instruction->kind == INSTRUCTION_RETURN || instruction->kind == INSTRUCTION_THROW;
}

// False if it faults.
bool clause_value(const Clause *clause, const Value *variables, Value *value);

// How much a reader has to take in: 0 for a variable.
unsigned sum_cost(const Sum *sum);

enum { COST_OF_CALL = 3, COST_OF_READ = 2, COST_OF_GUARD = 2 };

// A body is a GArray of Instruction. This one has the instructions without the reads that nothing
// uses.
GArray *body_new(const Instruction *instructions, size_t count);
unsigned body_cost(const AdaptTask *task, const Function *goal, const GArray *body);
bool body_has_calls(const GArray *body);

// The return or throw that ends the block which this instruction opens.
const Instruction *instruction_end_of_block(const Instruction *instruction);

// Adds to uses[v] how often the instruction reads variable v.
void instruction_count_uses(const Instruction *instruction, size_t *uses);

// Runs an INSTRUCTION_CALL of a body for `goal`.
CallEnd instruction_run(AdaptTask *task, const Function *goal, const Instruction *instruction,
                        Heap *heap, Value *variables);

// If the result is an object, `returned` gets its variable, or NO_INDEX for null.
CallEnd body_run(AdaptTask *task, const Function *goal, const GArray *body, Heap *heap,
                 Value *variables, size_t *returned);
