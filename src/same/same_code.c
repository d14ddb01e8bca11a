// If every operation is the same code, then by induction over the calls the two states stay alike
// (same/bisimulation.h). So results, exceptions and output are equal, Sub ends whenever Super does,
// and Sub loses a block only when Super loses its partner.
#include "same/same_code.h"

#include "base/each.h"
#include "ir/copy.h"
#include "ir/passes/memory.h"

bool same_code_has(const SameCode *same, const Operation *operation) {
  return same->is_whole || g_ptr_array_find(same->operations, operation, NULL);
}

// ---- Operations

static bool returns_parameter(const Function *function, size_t local) {
  return function && function->statements[0].kind == STATEMENT_RETURN &&
         function->statements[0].left.local == local;
}

static bool passes_equal_arguments(const Operation *operation) {
  const size_t count = operation->constructor ? operation->method[SIDE_SUB]->parameter_count : 0;
  for (size_t i = 0; i < count; i++)
    if (!returns_parameter(operation->constructor->arguments[i], 1 + i))
      return false;
  return true;
}

// The client can do things to an object of another class that no operation describes.
static bool passes_foreign_object(const Interface *interface, Side side, const Function *method) {
  for (size_t i = 0; i <= method->parameter_count; i++) {
    const Type type = i == 0 ? method->result : method->locals[i].type;
    if (type_is_object(type) && !interface_owns_type(interface, side, type))
      return true;
  }
  return false;
}

static void add_operations(SameCode *same, const Interface *interface,
                           const GPtrArray *operations) {
  FOR_EACH (Operation, operation, operations) {
    const Function *super = operation->method[SIDE_SUPER], *sub = operation->method[SIDE_SUB];
    if (passes_equal_arguments(operation) && !passes_foreign_object(interface, SIDE_SUPER, super) &&
        !passes_foreign_object(interface, SIDE_SUB, sub) &&
        bisimulation_add(same->bisimulation, super, sub))
      g_ptr_array_add(same->operations, operation);
  }
}

// ---- The claim

// What a call of the method runs on an object of this class, or NULL if the class lacks it.
static const Function *version_in(const Record *class, const Function *method) {
  const Function *own =
      method->slot < class->methods->len ? class->methods->pdata[method->slot] : NULL;
  return own && g_str_equal(own->name, method->name) ? own : NULL;
}

// An object that is returned to the client may be of another class than the claim names.
static bool covers_returned_objects(Bisimulation *bisimulation, const Interface *interface) {
  for (guint i = 0; i < bisimulation->created->len; i++) {
    const RecordPair classes = g_array_index(bisimulation->created, RecordPair, i);
    FOR_EACH (const Operation, operation, interface->methods) {
      const Function *super = version_in(classes.record[SIDE_SUPER], operation->method[SIDE_SUPER]);
      const Function *sub = version_in(classes.record[SIDE_SUB], operation->method[SIDE_SUB]);
      if (super && sub && !bisimulation_add(bisimulation, super, sub))
        return false;
    }
  }
  return true;
}

// Constructors come last. Their statements can often be paired in several ways, and by then the
// methods have settled which field is which.
static SameCode *compare_sides(const SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  SameCode *same = g_new(SameCode, 1);
  *same = (SameCode){bisimulation_new(interface), g_ptr_array_new(), false};
  if (interface->has_new_methods ||
      !renaming_pair_lines(same->bisimulation->names, claim->declared))
    return same;
  add_operations(same, interface, interface->methods);
  add_operations(same, interface, interface->constructors);
  same->is_whole =
      same->operations->len == interface->methods->len + interface->constructors->len &&
      claim->relations->len == 0 && claim->invariants->len == 0 &&
      (!interface->passes_objects || covers_returned_objects(same->bisimulation, interface));
  return same;
}

// Addresses tie code to the layout of its structs. Once they are references, the members of a
// struct may come in any order, and a cast is gone if the pass could follow it.
static bool is_whole_without_addresses(const Program *program, const SubtypeClaim *claim) {
  g_autoptr(ProgramCopy) copy = program_copy_new(program, claim);
  embed_globals(copy->program, copy->claim);
  remove_addresses(copy->program, copy->claim);
  g_autoptr(SameCode) same = compare_sides(copy->claim);
  return same->is_whole;
}

SameCode *same_code_find(const Program *program, const SubtypeClaim *claim) {
  SameCode *same = compare_sides(claim);
  if (!same->is_whole && program_has_layouts(program))
    same->is_whole = is_whole_without_addresses(program, claim);
  return same;
}

void same_code_free(SameCode *same) {
  if (!same)
    return;
  bisimulation_free(same->bisimulation);
  g_ptr_array_unref(same->operations);
  g_free(same);
}
