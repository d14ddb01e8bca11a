// Inlines everything into the functions of a claim.
#include "base/each.h"
#include "ir/passes/inline.h"
#include "ir/passes/passes.h"

static void add_class(GPtrArray *classes, const Record *class) {
  if (class && !g_ptr_array_find(classes, class, NULL))
    g_ptr_array_add(classes, (gpointer) class);
}

static void add_created_classes(GPtrArray *classes, const Function *function) {
  FOR_EACH_STATEMENT (const Statement, statement, function)
    if (statement->kind == STATEMENT_NEW)
      add_class(classes, statement->record);
}

GPtrArray *claim_receiver_classes(const Program *program, const SubtypeClaim *claim) {
  GPtrArray *classes = g_ptr_array_new();
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    add_class(classes, claim->interface->classes[side]);
  FOR_EACH (const Function, function, program->functions)
    add_created_classes(classes, function);
  g_autoptr(GPtrArray) entries = claim_entry_functions(claim);
  FOR_EACH (const Function, entry, entries) {
    add_created_classes(classes, entry);
    for (size_t i = 1; i <= entry->parameter_count; i++)
      add_class(classes, type_object(entry->locals[i].type));
  }
  return classes;
}

static void inline_operations(const Interface *interface, const GPtrArray *operations,
                              const InlinePolicy *policy) {
  FOR_EACH (Operation, operation, operations)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (operation->method[side]) {
        Function *flat = function_inline(operation->method[side], interface->classes[side], policy);
        g_ptr_array_add(policy->program->functions, flat);
        operation->method[side] = flat;
      }
}

void inline_entries(Program *program, SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  g_autoptr(GPtrArray) classes = claim_receiver_classes(program, claim);
  const InlinePolicy policy = {.classes = classes, .program = program};
  inline_operations(interface, interface->constructors, &policy);
  inline_operations(interface, interface->methods, &policy);
  FOR_EACH_VALUE (Relation, relation, claim->relations) {
    Function *flat = function_inline(relation->holds, NULL, &policy);
    function_free((Function *)relation->holds);
    relation->holds = flat;
  }
  // The client finds a method in the table of its object's class. This comes last, since the
  // inliner reads those tables too.
  FOR_EACH (const Operation, operation, interface->methods)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      const Function *flat = operation->method[side];
      if (flat && flat->slot != NO_INDEX)
        interface->classes[side]->methods->pdata[flat->slot] = (gpointer)flat;
    }
}
