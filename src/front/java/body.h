// Writes the statements of one method.
//
// The JVM computes on a stack. Here the stack holds operands of the intermediate form, so to load a
// variable or a constant writes no statement at all. Methods that have no bytecode, such as those
// of lambdas and the client's drivers, are written with the same stack.
#pragma once

#include "front/java/bytecode.h"
#include "front/java/side.h"
#include "ir/builder.h"

typedef struct JavaBody {
  JavaSide *side;
  const JavaMethod *method; // NULL for a driver
  Builder builder;
  GArray *stack;      // Operand; a long or a double is one
  JumpTarget handler; // where an exception goes from here, or NO_INDEX
  Operand exception;  // and the local that then holds it
  size_t last_result; // see body_push_result
  GArray *literals;   // size_t: the temporaries that hold a string literal
  bool is_damaged;    // the code does not fit the stack
} JavaBody;

// ---- body.c

JavaBody body_start(JavaSide *side, const JavaMethod *method, Function *function);
void body_finish(JavaBody *body);

void body_push(JavaBody *body, Operand value);
// Pushes the target of the last statement, which nothing else assigns. A store may then give that
// statement its own variable as the target.
void body_push_result(JavaBody *body, Operand value);
Operand body_pop(JavaBody *body, Type type);
Operand body_pop_any(JavaBody *body);
// Booleans and ints are one type to the JVM, and so are all references.
Operand body_convert(JavaBody *body, Operand value, Type type);
// Pops into the variable.
void body_store(JavaBody *body, Operand variable);
// Before a variable changes, the stack must not refer to it.
void body_spill(JavaBody *body, Operand variable);

// pop, dup and swap
void translate_shuffle(JavaBody *body, const JvmInstruction *at);

void body_unsupported(JavaBody *body, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Pushes a zero of the type, unless that is void, for code that is never reached.
void body_push_nothing(JavaBody *body, const char *type);
void body_throw(JavaBody *body, Operand exception);
// Throws what that method of the model tvla3.Errors returns, unless `left op right` holds.
void body_raise_unless(JavaBody *body, Operand left, Operator op, Operand right, const char *error);
// Comes before a use of the reference. The use itself faults, if nothing may catch that.
void body_check_null(JavaBody *body, Operand reference);
// Goes on if the reference is of the class, and otherwise jumps.
void body_branch_on_class(JavaBody *body, Operand reference, const JavaClass *class,
                          JumpTarget otherwise);

static inline Operand java_int(int64_t value) {
  return operand_constant(JAVA_INT, value);
}

// ---- arithmetic.c

void translate_arithmetic(JavaBody *body, const JvmInstruction *at);
// Converts the top of the stack from one primitive type to another.
void body_convert_primitive(JavaBody *body, char from, char to);
Operand body_compute(JavaBody *body, Operand left, Operator op, Operand right);

// ---- objects.c

void translate_constant(JavaBody *body, const PoolConstant *constant);
void translate_field(JavaBody *body, JvmOperation operation, MemberName name);
void translate_new(JavaBody *body, const char *name);
void translate_cast(JavaBody *body, const char *name);
void translate_instance_of(JavaBody *body, const char *name);
// Pushes the box of the class for a value, which may not exist.
void body_push_box(JavaBody *body, JavaClass *class, Operand value);
// Comes before `==` on two references.
void body_rule_out_literal(JavaBody *body, Operand left, Operand right);
// Comes before a use of the class, which may be the first.
void body_initialize(JavaBody *body, JavaClass *class);

// ---- arrays.c

void translate_array(JavaBody *body, const JvmInstruction *at);
Operand body_new_array(JavaBody *body, JavaClass *class, Operand length);
Operand body_array_length(JavaBody *body, Operand array);

// ---- calls.c

// The receiver and the arguments are on the stack, and give way to the result.
void translate_call(JavaBody *body, JvmOperation operation, MemberName name);
void body_call_static(JavaBody *body, const char *class, const char *name, const char *descriptor);
Operand body_call(JavaBody *body, Operand receiver, const Function *callee,
                  const Operand *arguments);

// ---- dynamic.c

void translate_call_site(JavaBody *body, const PoolConstant *site);
// Converts the top of the stack as a method handle does: it casts, widens, boxes or unboxes.
void body_adapt(JavaBody *body, const char *from, const char *to);

// Each adds to the text on top of the stack.
void body_append_literal(JavaBody *body, const char *characters);
void body_append_value(JavaBody *body, const char *type, Operand value);

// ---- records.c

// Each returns false, and leaves the stack alone, if it does not know such a call site.
bool translate_record_method(JavaBody *body, MemberName site, const BootstrapMethod *bootstrap);
bool translate_type_switch(JavaBody *body, MemberName site, const BootstrapMethod *bootstrap);

// ---- natives.c

// Writes what a native static method does, in place of a call.
void translate_native(JavaBody *body, JavaMethod *method, const Operand *arguments);

// ---- booleans.c

// Gives the type bool to the int variables that hold nothing else.
void function_find_booleans(Function *function);
