// Writes the statements of a function, one after the other.
#pragma once

#include "ir/graph.h"

typedef struct Builder {
  Function *function;
  Graph *graph;
  Location location; // of what is written next
} Builder;

Builder builder_start(Function *function);
// Gives the function its statements. The last one written must not lead on.
void builder_finish(Builder *builder);

Operand build_temporary(Builder *builder, Type type);

// The pointers to statements are good until the next one is written.
Statement *build_statement(Builder *builder, StatementKind kind);
// A statement whose target is a new temporary, which `result` is set to.
Statement *build_value(Builder *builder, StatementKind kind, Type type, Operand *result);

void build_copy(Builder *builder, Operand target, Operand value);
// In the type of `left`.
Operand build_arithmetic(Builder *builder, Operand left, Operator op, Operand right);
Operand build_load(Builder *builder, Operand base, const Field *field);
void build_store(Builder *builder, Operand base, const Field *field, Operand value);
// Of a global that is one scalar.
Operand build_load_global(Builder *builder, const Global *global);
void build_store_global(Builder *builder, const Global *global, Operand value);
// One record, of the type that `pointer` points to, with `initial` in each field.
Operand build_new(Builder *builder, Type pointer, Storage storage, int64_t initial);
void build_free(Builder *builder, Operand block, Storage storage);
// The receiver is of TYPE_VOID for a free function. Returns the result, which may be of TYPE_VOID.
Operand build_call(Builder *builder, Operand receiver, const Function *callee,
                   const Operand *arguments);
// The result may be of TYPE_VOID.
Operand build_string(Builder *builder, StringFunction function, Type result,
                     const Operand *arguments, size_t count);
Operand build_primitive(Builder *builder, Primitive primitive, Type result,
                        const Operand *arguments, size_t count);

// Goes on if `left op right` holds, and otherwise jumps.
void build_branch(Builder *builder, Operand left, Operator op, Operand right, JumpTarget otherwise);
// The same, if the reference is of the class.
void build_class_branch(Builder *builder, Operand reference, const Record *class,
                        JumpTarget otherwise);
void build_jump(Builder *builder, JumpTarget target);

// Each goes on if `left op right` holds. Otherwise the run faults, or is not supported.
void build_check(Builder *builder, Operand left, Operator op, Operand right, Fault fault);
void build_guard(Builder *builder, Operand left, Operator op, Operand right, const char *construct);
// Or it is not a call that a client makes.
void build_require(Builder *builder, Operand left, Operator op, Operand right);

void build_fault(Builder *builder, Fault fault);
void build_unsupported(Builder *builder, const char *construct);

static inline Operand operand_none(void) {
  return operand_constant((Type){.kind = TYPE_VOID}, 0);
}

static inline Operand operand_bool(bool value) {
  return operand_constant((Type){.kind = TYPE_BOOL}, value);
}

// Null, false or 0, of the same type.
static inline Operand operand_zero_like(Operand operand) {
  return operand_constant(operand.type, 0);
}
