// A run misuses or loses a string only if it does so with some one string. So each allocation of
// the replacement may choose to be the *tracked* one. A pointer has a shadow that says whether it
// leads there, and the client's object has the state of that block. All other strings are just
// their characters. This is exact, however the pointers are shared, and costs one distinguished
// node instead of one more node for each string. (Yahav and Ramalingam, "Verifying safety
// properties using separation and heterogeneous abstractions", PLDI 2004, choose an object so.)
//
// Nothing is tracked in the reference. Its faults would only excuse the replacement.
#include "ir/passes/values.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/memory.h"
#include "ir/passes/shadows.h"

typedef enum TrackedFact {
  TRACKED_EXISTS, // some pointer may lead there
  TRACKED_LIVE,
  TRACKED_FROM_MALLOC, // and live
  TRACKED_FILLED,
  TRACKED_TERMINATED,
  TRACKED_HELD, // by a field
  TRACKED_HELD_TWICE,
  TRACKED_FACT_COUNT,
} TrackedFact;

typedef struct StringTracking {
  Shadows *shadows; // NULL in the reference
  const Field *facts[TRACKED_FACT_COUNT];
  bool ends_structure; // the function at hand is the driver of a destructor
} StringTracking;

static Operand get(Rewriter *rewriter, TrackedFact fact) {
  const StringTracking *tracking = rewriter->context;
  return build_load(&rewriter->builder, operand_local(rewriter->builder.function, 0),
                    tracking->facts[fact]);
}

static void set(Rewriter *rewriter, TrackedFact fact, Operand value) {
  const StringTracking *tracking = rewriter->context;
  build_store(&rewriter->builder, operand_local(rewriter->builder.function, 0),
              tracking->facts[fact], value);
}

static void clear(Rewriter *rewriter, TrackedFact first, TrackedFact last) {
  for (TrackedFact fact = first; fact <= last; fact++)
    set(rewriter, fact, operand_bool(false));
}

static void check(Rewriter *rewriter, TrackedFact fact, bool value, Fault fault) {
  build_check(&rewriter->builder, get(rewriter, fact), OPERATOR_EQUAL, operand_bool(value), fault);
}

// What is written up to the returned mark runs only if the flag has this value.
static JumpTarget when(Rewriter *rewriter, Operand flag, bool value) {
  const JumpTarget end = graph_mark(rewriter->builder.graph);
  build_branch(&rewriter->builder, flag, OPERATOR_EQUAL, operand_bool(value), end);
  return end;
}

// ---- The life of the block

static void allocate(Rewriter *rewriter, const Statement *at, Operand is_tracked) {
  Builder *builder = &rewriter->builder;
  build_copy(builder, is_tracked, operand_bool(false));
  const JumpTarget end = when(rewriter, get(rewriter, TRACKED_EXISTS), false);
  Statement *choice = build_statement(builder, STATEMENT_CHOOSE);
  choice->target = is_tracked.local;
  choice->right = operand_bool(false);
  set(rewriter, TRACKED_EXISTS, is_tracked);
  set(rewriter, TRACKED_LIVE, is_tracked);
  if (at->storage == STORAGE_MALLOC)
    set(rewriter, TRACKED_FROM_MALLOC, is_tracked);
  graph_place(builder->graph, end);
}

// A block that is filled already may be the client's, or be its own source.
static void use(Rewriter *rewriter, const Statement *at, Operand is_tracked) {
  const JumpTarget end = when(rewriter, is_tracked, true);
  const bool releases = at->string_function == STRING_RELEASE;
  check(rewriter, TRACKED_LIVE, true, releases ? FAULT_DOUBLE_FREE : FAULT_USE_AFTER_FREE);
  if (releases) {
    check(rewriter, TRACKED_FROM_MALLOC, at->storage == STORAGE_MALLOC, FAULT_BAD_FREE);
    clear(rewriter, TRACKED_LIVE, TRACKED_TERMINATED);
  } else if (at->string_function == STRING_FILL) {
    build_guard(&rewriter->builder, get(rewriter, TRACKED_FILLED), OPERATOR_EQUAL,
                operand_bool(false), "a string that is written twice");
    set(rewriter, TRACKED_FILLED, operand_bool(true));
  } else if (at->string_function == STRING_TERMINATE) {
    set(rewriter, TRACKED_TERMINATED, operand_bool(true));
  } else {
    check(rewriter, TRACKED_FILLED, true, FAULT_UNSET);
    check(rewriter, TRACKED_TERMINATED, true, FAULT_UNSET);
  }
  graph_place(rewriter->builder.graph, end);
}

static bool is_marked(const Statement *at) {
  return at->kind == STATEMENT_STRING && at->argument_count == 1 &&
         at->arguments[0].type.is_string &&
         (at->string_function == STRING_VALUE || at->string_function >= STRING_ALLOCATE);
}

static void rewrite_mark(Rewriter *rewriter, const Statement *at) {
  const StringTracking *tracking = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Function *function = builder->function;
  const Operand string = at->arguments[0];
  if (at->string_function == STRING_VALUE)
    build_guard(builder, string, OPERATOR_NOT_EQUAL, operand_zero_like(string),
                "a string that is NULL");
  if (tracking->shadows && at->string_function == STRING_ALLOCATE)
    allocate(rewriter, at,
             shadow_of(tracking->shadows, function, operand_local(function, at->target)));
  else if (tracking->shadows)
    use(rewriter, at, shadow_of(tracking->shadows, function, string));
  if (at->target != NO_INDEX)
    build_copy(builder, operand_local(function, at->target), string);
}

// ---- Leaks. The fields that hold the block are counted. If one is in a node that nothing reaches,
// that node is a leak itself.

static void add_holder(Rewriter *rewriter, Operand is_tracked) {
  const JumpTarget end = when(rewriter, is_tracked, true);
  build_guard(&rewriter->builder, get(rewriter, TRACKED_HELD_TWICE), OPERATOR_EQUAL,
              operand_bool(false), "a string that three fields point to");
  set(rewriter, TRACKED_HELD_TWICE, get(rewriter, TRACKED_HELD));
  set(rewriter, TRACKED_HELD, operand_bool(true));
  graph_place(rewriter->builder.graph, end);
}

static void drop_holder(Rewriter *rewriter, Operand base, const Field *shadow) {
  const JumpTarget end = when(rewriter, build_load(&rewriter->builder, base, shadow), true);
  set(rewriter, TRACKED_HELD, get(rewriter, TRACKED_HELD_TWICE));
  set(rewriter, TRACKED_HELD_TWICE, operand_bool(false));
  graph_place(rewriter->builder.graph, end);
}

static void drop_holders_in(Rewriter *rewriter, Operand block) {
  const StringTracking *tracking = rewriter->context;
  Builder *builder = &rewriter->builder;
  FOR_EACH (const Field, field, block.type.record->fields) {
    if (!shadow_of_field(tracking->shadows, field))
      continue;
    const JumpTarget end = graph_mark(builder->graph);
    build_branch(builder, block, OPERATOR_NOT_EQUAL, operand_zero_like(block), end);
    drop_holder(rewriter, block, shadow_of_field(tracking->shadows, field));
    graph_place(builder->graph, end);
  }
}

// Once no pointer leads to the block, another may be chosen.
static void end_call(Rewriter *rewriter, bool ends_structure) {
  Builder *builder = &rewriter->builder;
  const JumpTarget end = ends_structure ? graph_mark(builder->graph)
                                        : when(rewriter, get(rewriter, TRACKED_HELD), false);
  const JumpTarget is_safe = when(rewriter, get(rewriter, TRACKED_FROM_MALLOC), true);
  build_fault(builder, FAULT_ASSERT);
  graph_last(builder->graph)->text = "a string may be lost without being freed";
  graph_place(builder->graph, is_safe);
  clear(rewriter, TRACKED_EXISTS, TRACKED_HELD_TWICE);
  graph_place(builder->graph, end);
}

static void count_holders(Rewriter *rewriter, const Statement *at) {
  const StringTracking *tracking = rewriter->context;
  const Function *function = rewriter->builder.function;
  if (at->kind == STATEMENT_STORE && shadow_of_field(tracking->shadows, at->field)) {
    drop_holder(rewriter, at->left, shadow_of_field(tracking->shadows, at->field));
    add_holder(rewriter, shadow_of(tracking->shadows, function, at->right));
  } else if (at->kind == STATEMENT_FREE && at->left.type.record) {
    drop_holders_in(rewriter, at->left);
  } else if (at->kind == STATEMENT_RETURN && function->is_driver) {
    end_call(rewriter, tracking->ends_structure);
  } else if (at->kind == STATEMENT_THROW && function->is_constructor) {
    end_call(rewriter, true);
  }
}

// ---- The pass

static void rewrite(Rewriter *rewriter, const Statement *at) {
  const StringTracking *tracking = rewriter->context;
  if (is_marked(at)) {
    rewrite_mark(rewriter, at);
  } else if (tracking->shadows) {
    count_holders(rewriter, at);
    shadows_keep(tracking->shadows, rewriter, at);
  } else {
    rewriter_keep(rewriter, at);
  }
}

static GHashTable *find_pointers(const GPtrArray *functions, const ValueGraph *graph) {
  GHashTable *holders = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (is_marked(at) && at->string_function == STRING_ALLOCATE)
        g_hash_table_add(holders, &function->locals[at->target]);

  value_graph_spread(graph, holders);
  return holders;
}

static void declare_facts(Program *program, const Record *class, StringTracking *tracking) {
  static const char *const names[] = {
      [TRACKED_EXISTS] = "exists",           [TRACKED_LIVE] = "is live",
      [TRACKED_FROM_MALLOC] = "is owned",    [TRACKED_FILLED] = "is filled",
      [TRACKED_TERMINATED] = "has its end",  [TRACKED_HELD] = "is held",
      [TRACKED_HELD_TWICE] = "is held twice"};
  for (TrackedFact fact = 0; fact < TRACKED_FACT_COUNT; fact++)
    tracking->facts[fact] = program_add_field(
        program, (Record *)class, program_name(program, "tracked string %s", names[fact]),
        operand_bool(true).type, class->location);
}

static bool drives_destructor(const Interface *interface, const Function *function) {
  FOR_EACH (const Operation, operation, interface->methods)
    if (operation->method[SIDE_SUB] == function)
      return operation->is_destructor;
  return false;
}

// The state is in one object, so the string must not move to another.
void track_one_string(Program *program, SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  if (!program_has_statement(program, STATEMENT_STRING) || interface->passes_objects ||
      interface->shares_globals)
    return;
  StringTracking tracking = {0};
  g_autoptr(GPtrArray) super = call_graph_of_class(interface->classes[SIDE_SUPER]);
  FOR_EACH (Function, function, super)
    function_rewrite(function, rewrite, &tracking);
  const Record *class = interface->classes[SIDE_SUB];
  class_give_receivers(class);
  declare_facts(program, class, &tracking);
  g_autoptr(GPtrArray) sub = call_graph_of_class(class);
  g_autoptr(ValueGraph) graph = value_graph_new(sub);
  g_autoptr(GHashTable) pointers = find_pointers(sub, graph);
  g_autoptr(Shadows) shadows = tracking.shadows =
      shadows_new(program, claim, graph, pointers, operand_bool(true).type, "tracked");
  FOR_EACH (Function, function, sub) {
    tracking.ends_structure = drives_destructor(interface, function);
    function_rewrite(function, rewrite, &tracking);
  }
}
