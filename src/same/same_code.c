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

const Edit *same_code_edit(const SameCode *same, const Operation *operation) {
  FOR_EACH (const Edit, edit, same->edits)
    if (edit->operation == operation)
      return edit;
  return NULL;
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

static void add_operations(SameCode *same, const GPtrArray *operations) {
  FOR_EACH (Operation, operation, operations)
    if (passes_equal_arguments(operation) &&
        bisimulation_add(same->bisimulation, operation->method[SIDE_SUPER],
                         operation->method[SIDE_SUB]))
      g_ptr_array_add(same->operations, operation);
}

// ---- Objects of other classes, which the client passes or is given

// Adds the classes in the signature. With an interface, those under test are left out.
static void add_signature_classes(GPtrArray *classes, const Function *function,
                                  const Interface *interface, Side side) {
  for (size_t i = 0; i <= function->parameter_count; i++) {
    const Type type = i == 0 ? function->result : function->locals[i].type;
    if (type_is_object(type) && !(interface && interface_owns_type(interface, side, type)) &&
        !g_ptr_array_find(classes, type.record, NULL))
      g_ptr_array_add(classes, (gpointer)type.record);
  }
}

GPtrArray *interface_foreign_classes(const Interface *interface) {
  GPtrArray *classes = g_ptr_array_new();
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (const Operation, operation, operations)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (operation->method[side])
        add_signature_classes(classes, operation->method[side], interface, side);
  return classes;
}

static bool extends_any(const Record *class, const GPtrArray *bases) {
  FOR_EACH (const Record, base, bases)
    if (class_extends(class, base))
      return true;
  return false;
}

// The client may build such objects, call their methods, and so come by yet others. It does the
// same on both sides, so those classes must be their own partners.
static bool covers_foreign_objects(Bisimulation *bisimulation, const Program *program,
                                   const Interface *interface) {
  g_autoptr(GPtrArray) foreign = interface_foreign_classes(interface);
  FOR_EACH (const Record, base, foreign)
    FOR_EACH (const Record, class, program->classes) {
      if (!class_extends(class, base))
        continue;
      if (!bisimulation_add_class(bisimulation, class))
        return false;
      FOR_EACH (const Function, constructor, class->constructors)
        add_signature_classes(foreign, constructor, NULL, SIDE_SUPER);
      FOR_EACH (const Function, method, class->methods)
        add_signature_classes(foreign, method, NULL, SIDE_SUPER);
    }
  FOR_EACH_VALUE (const RecordPair, pair, bisimulation->created)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (pair->record[SIDE_SUPER] != pair->record[SIDE_SUB] &&
          extends_any(pair->record[side], foreign))
        return false;
  return true;
}

// ---- The claim

// An object that is returned to the client may be of another class than the claim names.
static bool covers_returned_objects(Bisimulation *bisimulation, const Interface *interface) {
  for (guint i = 0; i < bisimulation->created->len; i++) {
    const RecordPair classes = g_array_index(bisimulation->created, RecordPair, i);
    FOR_EACH (const Operation, operation, interface->methods) {
      const Function *super =
          interface_dispatch(interface, operation, SIDE_SUPER, classes.record[SIDE_SUPER]);
      const Function *sub =
          interface_dispatch(interface, operation, SIDE_SUB, classes.record[SIDE_SUB]);
      if (super && !(sub && bisimulation_add(bisimulation, super, sub)))
        return false;
    }
  }
  return true;
}

// Each kind of object may lead to more of the other.
static bool covers_held_objects(Bisimulation *bisimulation, const Program *program,
                                const Interface *interface) {
  guint known = 0;
  do {
    known = bisimulation->created->len;
    if (!covers_foreign_objects(bisimulation, program, interface) ||
        (interface->passes_objects && !covers_returned_objects(bisimulation, interface)))
      return false;
  } while (known < bisimulation->created->len);
  return true;
}

// Constructors come last. Their statements can often be paired in several ways, and by then the
// methods have settled which field is which.
SameCode *same_code_compare(const Program *program, const SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  SameCode *same = g_new(SameCode, 1);
  *same = (SameCode){.bisimulation = bisimulation_new(interface),
                     .operations = g_ptr_array_new(),
                     .edits = g_ptr_array_new_with_free_func((GDestroyNotify)edit_free)};
  same->is_comparable = !interface->has_new_methods &&
                        renaming_pair_lines(same->bisimulation->names, claim->declared);
  if (!same->is_comparable)
    return same;
  add_operations(same, interface->methods);
  add_operations(same, interface->constructors);
  same->is_whole =
      same->operations->len == interface->methods->len + interface->constructors->len &&
      claim->relations->len == 0 && claim->invariants->len == 0 &&
      covers_held_objects(same->bisimulation, program, interface);
  return same;
}

// Addresses tie code to the layout of its structs. Once they are references, the members of a
// struct may come in any order, and a cast is gone if the pass could follow it.
static bool is_whole_without_addresses(const Program *program, const SubtypeClaim *claim) {
  g_autoptr(ProgramCopy) copy = program_copy_new(program, claim);
  embed_globals(copy->program, copy->claim);
  remove_addresses(copy->program, copy->claim);
  g_autoptr(SameCode) same = same_code_compare(copy->program, copy->claim);
  return same->is_whole;
}

SameCode *same_code_find(const Program *program, const SubtypeClaim *claim) {
  SameCode *same = same_code_compare(program, claim);
  if (!same->is_whole && program_has_layouts(program))
    same->is_whole = is_whole_without_addresses(program, claim);
  return same;
}

void same_code_free(SameCode *same) {
  if (!same)
    return;
  bisimulation_free(same->bisimulation);
  g_ptr_array_unref(same->operations);
  g_ptr_array_unref(same->edits);
  g_free(same);
}
