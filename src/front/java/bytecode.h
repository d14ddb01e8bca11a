// The instructions of a method (JVMS chapter 6). The 200 opcodes become the few operations that
// they are variants of: `iload_2`, `aload 7` and `wide dload 300` are each a JVM_LOAD.
#pragma once

#include "front/java/class_file.h"
#include "ir/function.h"

typedef enum JvmOperation {
  JVM_NOTHING,
  JVM_NULL,
  JVM_CONSTANT,
  JVM_LOAD, // these three use the variable in `slot`
  JVM_STORE,
  JVM_INCREMENT, // by `count`
  JVM_ARRAY_LOAD,
  JVM_ARRAY_STORE,
  JVM_POP,       // `count` words
  JVM_DUPLICATE, // `count` words, and put them beneath `slot` more
  JVM_SWAP,
  JVM_ARITHMETIC,
  JVM_NEGATE,
  JVM_UNSIGNED_SHIFT,
  JVM_CONVERT, // to the type `count`
  JVM_COMPARE, // a NaN gives `count`
  JVM_IF,      // compares `count` values; a single one with zero or null
  JVM_GET_STATIC,
  JVM_PUT_STATIC,
  JVM_GET_FIELD,
  JVM_PUT_FIELD,
  JVM_INVOKE_VIRTUAL, // or an interface's method
  JVM_INVOKE_SPECIAL,
  JVM_INVOKE_STATIC,
  JVM_INVOKE_DYNAMIC,
  JVM_NEW,
  JVM_NEW_ARRAY, // with `count` lengths
  JVM_ARRAY_LENGTH,
  JVM_CAST,
  JVM_INSTANCE_OF,
  JVM_MONITOR,
  // The rest do not go on to the next instruction.
  JVM_SWITCH, // with no cases, it is a goto
  JVM_RETURN,
  JVM_THROW,
  JVM_SUBROUTINE, // `jsr` and `ret`, which javac has not written since Java 6
} JvmOperation;

typedef struct JvmCase {
  int32_t key;
  size_t target;
} JvmCase;

// Jumps name instructions by their index.
typedef struct JvmInstruction {
  JvmOperation operation;
  char type; // of its operands, as in a descriptor; 'L' stands for any reference
  Operator op;
  uint16_t slot;
  int32_t count;
  size_t target;         // of a JVM_IF, or the default of a JVM_SWITCH; otherwise NO_INDEX
  GArray *cases;         // JvmCase, or NULL
  PoolConstant constant; // its value, member or class
  uint32_t line;         // 0 if it is not known
} JvmInstruction;

typedef struct JvmHandler {
  size_t start; // it covers the instructions from here to before `end`
  size_t end;
  size_t target;
  const char *class; // NULL: it catches all
} JvmHandler;

// What the debugging information calls a slot.
typedef struct SlotName {
  size_t start;
  size_t end;
  uint16_t slot;
  const char *name;
} SlotName;

typedef struct Bytecode {
  GArray *instructions; // JvmInstruction; the last one does not go on
  GArray *handlers;     // JvmHandler, in the order in which they are tried
  GArray *names;        // SlotName
} Bytecode;

// NULL if the code is damaged.
Bytecode *bytecode_decode(const ClassFile *file, const ClassMember *method);
void bytecode_free(Bytecode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bytecode, bytecode_free)

static inline const JvmInstruction *bytecode_at(const Bytecode *code, size_t index) {
  return &g_array_index(code->instructions, JvmInstruction, index);
}

static inline bool instruction_goes_on(const JvmInstruction *instruction) {
  return instruction->operation < JVM_SWITCH;
}

// NULL if it has none.
const char *bytecode_slot_name(const Bytecode *code, uint16_t slot, size_t instruction);
