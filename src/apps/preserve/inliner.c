// Which methods call out, and their inlining.
#include "apps/preserve/inliner.h"

#include "apps/preserve/splice.h"
#include "base/each.h"
#include "front/paired/front.h"

enum { MAX_STATEMENTS = 4000 };

struct Inliner {
  Copier *copier;
  GHashTable *calling_out; // the set of the copied methods that do
};

bool inliner_calls_out(const Inliner *inliner, const Function *copy) {
  return g_hash_table_contains(inliner->calling_out, copy);
}

// A method that calls out and that the call may run, or NULL. `is_only` says if it runs no other.
static const Function *find_target(const Inliner *inliner, const Statement *call, bool *is_only) {
  *is_only = true;
  if (call->kind != STATEMENT_CALL || statement_calls_out(call))
    return NULL;
  if (!call->dispatch)
    return inliner_calls_out(inliner, call->callee) ? call->callee : NULL;
  const Function *found = NULL;
  const Function *previous = NULL;
  FOR_EACH_VALUE (const CreatedClass, instance, inliner->copier->inside->instances) {
    const Record *class = copier_class(inliner->copier, instance->class);
    if (!class_extends(class, type_object(call->left.type)) ||
        !class_extends(class, call->callee->owner))
      continue;
    const Function *target = class_dispatch(class, call);
    *is_only &= !previous || previous == target;
    previous = target;
    found = inliner_calls_out(inliner, target) ? target : found;
  }
  return found;
}

Inliner *inliner_new(Copier *copier) {
  Inliner *inliner = g_new(Inliner, 1);
  *inliner = (Inliner){copier, g_hash_table_new(NULL, NULL)};
  for (bool grew = true; grew;) {
    grew = false;
    FOR_EACH (const Function, original, copier->inside->methods) {
      Function *copy = copier_method(copier, original);
      bool is_only = false;
      for (size_t i = 0; i < copy->statement_count; i++)
        if (statement_calls_out(&copy->statements[i]) ||
            find_target(inliner, &copy->statements[i], &is_only))
          grew |= g_hash_table_add(inliner->calling_out, copy);
    }
  }
  return inliner;
}

void inliner_free(Inliner *inliner) {
  if (!inliner)
    return;
  g_hash_table_unref(inliner->calling_out);
  g_free(inliner);
}

// A method that is being inlined.
typedef struct Inlined {
  const struct Inlined *caller; // NULL for the outermost
  const Statement *call;        // in the caller
  Splice *splice;
} Inlined;

static bool is_under_way(const Inlined *inlined, const Function *method) {
  for (; inlined; inlined = inlined->caller)
    if (inlined->splice->from == method)
      return true;
  return false;
}

static bool is_tail_call(const Function *method, const Statement *call) {
  const Statement *next = &method->statements[call->next];
  return call->left.local == 0 && call->handler == NO_INDEX && next->kind == STATEMENT_RETURN &&
         (method->result.kind == TYPE_VOID ||
          (call->target != NO_INDEX && next->left.local == call->target));
}

// The arguments go through temporaries, as one of them may be another parameter.
static void add_tail_jump(const Splice *splice, const Statement *call) {
  const size_t first = splice->into->local_count;
  for (size_t i = 0; i < splice->from->parameter_count; i++)
    add_assignment(splice->graph,
                   function_add_local(splice->into, NULL, splice->from->locals[1 + i].type),
                   splice_operand(splice, call->arguments[i]), call->location);
  for (size_t i = 0; i < splice->from->parameter_count; i++)
    add_assignment(splice->graph, splice->locals[1 + i], operand_local(splice->into, first + i),
                   call->location);
  graph_jump(splice->graph, splice->marks[0], call->location);
}

static void add_body(const Inliner *inliner, const Inlined *inlined);

static void add_inlined_call(const Inliner *inliner, const Inlined *caller, const Statement *call,
                             const Function *target) {
  const Splice *outer = caller->splice;
  Graph *graph = outer->graph;
  const Operand receiver = splice_operand(outer, call->left);
  const JumpTarget on_null = graph_mark(graph);
  if (receiver.local != 0)
    add_jump_unless(graph, receiver, on_null, call->location);
  if (receiver.local != NO_INDEX) {
    g_autoptr(Splice) inner = splice_new(graph, outer->into, target, receiver.local);
    const bool catches = call->handler != NO_INDEX;
    inner->handler = catches ? outer->marks[call->handler] : outer->handler;
    inner->caught = catches ? splice_local(outer, call->caught) : outer->caught;
    for (size_t i = 0; i < target->parameter_count; i++)
      add_assignment(graph, inner->locals[1 + i], splice_operand(outer, call->arguments[i]),
                     call->location);
    add_body(inliner, &(Inlined){caller, call, inner});
  }
  graph_place(graph, on_null);
  graph_add(graph, STATEMENT_FAULT, call->location)->fault = FAULT_ASSERT;
}

static void add_return(const Inlined *inlined, const Statement *leaving) {
  const Splice *outer = inlined->caller->splice;
  if (inlined->call->target != NO_INDEX)
    add_assignment(outer->graph, outer->locals[inlined->call->target],
                   splice_operand(inlined->splice, leaving->left), leaving->location);
  graph_jump(outer->graph, outer->marks[inlined->call->next], leaving->location);
}

static void add_call(const Inliner *inliner, const Inlined *inlined, const Statement *call,
                     const Function *target, bool is_only) {
  const Splice *splice = inlined->splice;
  const char *trouble = NULL;
  if (!is_only)
    trouble = "may run one of several methods";
  else if (graph_size(splice->graph) > MAX_STATEMENTS)
    trouble = "is reached in too many ways";
  else if (target == splice->from && is_tail_call(target, call))
    add_tail_jump(splice, call);
  else if (is_under_way(inlined, target))
    trouble = "is recursive";
  else
    add_inlined_call(inliner, inlined, call, target);
  if (!trouble)
    return;
  obstacle_set(inliner->copier->obstacle, call->location,
               "this call of '%s' leads to an object from outside, and %s", target->name, trouble);
  graph_add(splice->graph, STATEMENT_FAULT, call->location)->fault = FAULT_ASSERT;
}

static void add_body(const Inliner *inliner, const Inlined *inlined) {
  const Splice *splice = inlined->splice;
  for (size_t i = 0; i < splice->from->statement_count; i++) {
    const Statement *statement = &splice->from->statements[i];
    bool is_only = false;
    const Function *target = find_target(inliner, statement, &is_only);
    graph_place(splice->graph, splice->marks[i]);
    if (target)
      add_call(inliner, inlined, statement, target, is_only);
    else if (statement->kind == STATEMENT_RETURN && inlined->caller)
      add_return(inlined, statement);
    else
      splice_statement(splice, statement);
  }
}

// The parameters of `copy` are the first locals that the splice adds, and so keep their numbers.
Function *inliner_run(const Inliner *inliner, const Function *copy) {
  Function *flat = function_new(copy->name, copier_class(inliner->copier, inliner->copier->unit),
                                copy->location);
  flat->result = copy->result;
  flat->parameter_count = copy->parameter_count;
  flat->end = copy->end;
  g_autoptr(Splice) splice = splice_new(graph_new(), flat, copy, 0);
  add_body(inliner, &(Inlined){.splice = splice});
  graph_finish(splice->graph, flat);
  return flat;
}
