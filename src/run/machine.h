// The interpreter: one thread that runs the statements of the intermediate form on a heap.
//
// Frames are explicit, so a machine can be stopped after any statement, copied and hashed. The
// state of a program is a Heap and its Machines. To hash one: collector_begin, collector_keep on
// your own roots, machine_collect, collector_finish, then heap_ and machine_fingerprint.
#pragma once

#include "run/heap.h"

typedef enum Status {
  STATUS_RETURNED,
  STATUS_THREW,
  STATUS_FAULTED,
  STATUS_REQUIRE,     // a `require` failed
  STATUS_ENDLESS,     // a state repeated
  STATUS_LIMIT,       // too many steps, or too much memory
  STATUS_OVERFLOW,    // an int left 64 bits, so the run means nothing
  STATUS_UNSUPPORTED, // at a STATEMENT_UNSUPPORTED, or at a use of memory that has no meaning here
  STATUS_RUNNING,
  STATUS_CHOOSING, // at a STATEMENT_CHOOSE: call machine_choose
  STATUS_BLOCKED,  // at a lock that another thread holds: run again later
} Status;

// How a call ended, or why it stopped.
typedef struct CallEnd {
  Status status;
  Fault fault;
  Value value;                // the result, or the exception
  const Statement *statement; // the return, the first throw, or where it stopped
  const Statement *construct; // the STATEMENT_UNSUPPORTED that it came to, maybe in a library
} CallEnd;

typedef struct StackFrame {
  const Function *method;
  size_t statement; // the next to run; in a caller, its call
  size_t base;      // where its locals start in Machine.locals
} StackFrame;

typedef struct Machine Machine;

// Any hook may be NULL. Hooks may set Cell.tag, and must change nothing else.
typedef struct Hooks {
  void *context;
  // The callee's frame is on top, with its arguments. Also called for the first frame.
  void (*enter)(void *context, const Machine *machine, Heap *heap);
  // The top frame is about to be left, with a result or an exception.
  void (*leave)(void *context, const Machine *machine, Heap *heap, bool threw, Value value);
  // After a STATEMENT_LOAD or STATEMENT_STORE of `value` in `cell`, and after a STATEMENT_LENGTH.
  // The index of an array's element is still in its local.
  void (*access)(void *context, const Machine *machine, Heap *heap, const Statement *statement,
                 Value cell, Value value);
  void (*allocate)(void *context, const Machine *machine, Heap *heap, Value cell);
  // After a STATEMENT_FREE of a node.
  void (*release)(void *context, const Machine *machine, Heap *heap, Value node);
  // When a STATEMENT_BRANCH has compared two ints. Returns the outcome to go by.
  bool (*compare)(void *context, const Statement *branch, Value left, Value right, bool holds);
  // The class to create instead of `class`. Its constructor is then found by arity, and, if it
  // does not extend `class`, its methods by name.
  const Record *(*substitute)(void *context, const Record *class);
} Hooks;

// The method that a call runs on a receiver whose class may have been substituted, or NULL.
const Function *class_dispatch_substituted(const Record *class, const Statement *call);

struct Machine {
  const Program *program; // needed only for boxes, and where exceptions extend each other
  const Hooks *hooks;     // or NULL
  uint8_t thread;         // names the owner of a lock
  GString *output;        // gets what is printed, unless it is NULL
  GArray *destroyed;      // the same for each Destruction (run/callbacks.h)
  // The last access that has broken C's rule on types, or NULL. The run goes on as if the compiler
  // took no advantage of that, but shows nothing to be safe.
  const Statement *type_pun;
  CallEnd ending;
  Value further_results[FUNCTION_MAX_FURTHER_RESULTS];
  uint64_t steps; // statements run since machine_start
  StackFrame *frames;
  size_t depth;
  Value *locals;
  size_t frame_capacity;
  size_t local_capacity;
};

Machine *machine_new(void);
Machine *machine_copy(const Machine *machine);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)
void machine_assign(Machine *machine, const Machine *from);

// Drops all frames and enters exactly this method, with no dispatch.
void machine_start(Machine *machine, Heap *heap, const Function *method, Value receiver,
                   const Value *arguments);

// Runs at most `steps` statements; 1 single-steps. Returns machine->ending.status.
Status machine_run(Machine *machine, Heap *heap, uint64_t steps);

// Runs until the status is not STATUS_RUNNING, looking for a repeated state on the way. It gives
// STATUS_LIMIT once machine->steps reaches `step_limit`. No other thread may be running.
Status machine_finish(Machine *machine, Heap *heap, uint64_t step_limit);

// machine_start, then machine_finish.
CallEnd machine_call(Machine *machine, Heap *heap, const Function *method, Value receiver,
                     const Value *arguments, uint64_t step_limit);

// Completes the STATEMENT_CHOOSE at which the machine stands.
void machine_choose(Machine *machine, Value value);

// Frames are numbered from 0, the outermost, to depth - 1.
static inline Value *machine_locals(const Machine *machine, size_t frame) {
  return machine->locals + machine->frames[frame].base;
}

// The statement that runs next. There must be a frame.
static inline const Statement *machine_next(const Machine *machine) {
  const StackFrame *top = &machine->frames[machine->depth - 1];
  return &top->method->statements[top->statement];
}

// The statement to show for one of the top frame: that is the user's call, if it is in a library.
const Statement *machine_place_to_show(const Machine *machine, const Statement *statement);

static inline Value operand_value(const Operand *operand, const Value *locals) {
  return operand->local == NO_INDEX ? operand->constant : locals[operand->local];
}

static inline bool statement_orders_data(const Statement *statement) {
  return statement->kind == STATEMENT_BRANCH && statement->left.type.kind == TYPE_DATA &&
         statement->op != OPERATOR_EQUAL && statement->op != OPERATOR_NOT_EQUAL;
}

// Keeps what the frames refer to, and points them into the collector's copy.
void machine_collect(Machine *machine, Collector *collector);
void machine_fingerprint(const Machine *machine, Fingerprint *print);
