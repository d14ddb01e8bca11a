// A fixpoint over the call graph, which then tells the inliner what to inline.
#include "apps/preserve/calling_out.h"

#include "base/each.h"
#include "ir/passes/inline.h"
#include "ir/passes/simplify.h"

struct CallingOut {
  Copier *copier;
  GPtrArray *classes;  // the copies of those that the unit creates
  GHashTable *methods; // the set of the copied methods that call out
};

bool calling_out_contains(const CallingOut *calling_out, const Function *copy) {
  return g_hash_table_contains(calling_out->methods, copy);
}

// A method that calls out and that the call may run, or NULL. `is_only` says if it runs no other.
static const Function *find_target(const CallingOut *calling_out, const Statement *call,
                                   bool *is_only) {
  *is_only = true;
  if (call->kind != STATEMENT_CALL || statement_calls_out(call))
    return NULL;
  if (!call->dispatch)
    return calling_out_contains(calling_out, call->callee) ? call->callee : NULL;
  const Function *found = NULL;
  const Function *previous = NULL;
  FOR_EACH (const Record, class, calling_out->classes) {
    if (!class_extends(class, type_object(call->left.type)) ||
        !class_extends(class, call->callee->owner))
      continue;
    const Function *target = class_dispatch(class, call);
    *is_only &= !previous || previous == target;
    previous = target;
    found = calling_out_contains(calling_out, target) ? target : found;
  }
  return found;
}

CallingOut *calling_out_new(Copier *copier) {
  CallingOut *calling_out = g_new(CallingOut, 1);
  *calling_out = (CallingOut){copier, g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  FOR_EACH_VALUE (const CreatedClass, instance, copier->inside->instances)
    g_ptr_array_add(calling_out->classes, copier_class(copier, instance->class));
  for (bool grew = true; grew;) {
    grew = false;
    FOR_EACH (const Function, original, copier->inside->methods) {
      Function *copy = copier_method(copier, original);
      bool is_only = false;
      FOR_EACH_STATEMENT (const Statement, statement, copy)
        if (statement_calls_out(statement) || find_target(calling_out, statement, &is_only))
          grew |= g_hash_table_add(calling_out->methods, copy);
    }
  }
  return calling_out;
}

void calling_out_free(CallingOut *calling_out) {
  if (!calling_out)
    return;
  g_ptr_array_unref(calling_out->classes);
  g_hash_table_unref(calling_out->methods);
  g_free(calling_out);
}

static bool leads_out(void *context, const Statement *call) {
  const CallingOut *calling_out = context;
  bool is_only = false;
  const Function *target = find_target(calling_out, call, &is_only);
  if (target && !is_only)
    obstacle_set(calling_out->copier->obstacle, call->location,
                 "this call of '%s' leads to an object from outside, and may run one of several "
                 "methods",
                 target->name);
  return target != NULL;
}

// Simplifying gives `this` back its number in the inlined methods, by which suspension knows it.
Function *calling_out_gather(CallingOut *calling_out, const Function *copy) {
  const InlinePolicy policy = {calling_out->classes, leads_out, calling_out, NULL};
  Function *flat = function_inline(copy, NULL, &policy);
  function_simplify(flat);
  FOR_EACH_STATEMENT (const Statement, statement, flat)
    if (statement->kind == STATEMENT_UNSUPPORTED)
      obstacle_set(calling_out->copier->obstacle, statement->location,
                   "'%s' leads to an object from outside through %s", copy->name, statement->text);
  return flat;
}
