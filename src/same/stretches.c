#include "same/stretches.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/inline.h"
#include "ir/passes/simplify.h"
#include "same/checkpoint.h"

static bool calls(const Statement *statement, const void *function) {
  return statement->callee == function;
}

static bool is_not_recursive(G_GNUC_UNUSED void *context, const Statement *call) {
  return !call_graph_find(call->callee, calls, call->callee);
}

// An edit may lie in a helper, or may move code from one function to another.
static void flatten(Program *program, const SubtypeClaim *claim, Operation *operation) {
  g_autoptr(GPtrArray) classes = claim_receiver_classes(program, claim);
  const InlinePolicy policy = {.classes = classes, .wants = is_not_recursive};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    Function *flat =
        function_inline(operation->method[side], claim->interface->classes[side], &policy);
    function_simplify(flat);
    g_ptr_array_add(program->functions, flat);
    operation->method[side] = flat;
  }
}

// A checkpoint needs an object to save the locals in, which a destructor may have freed.
static Operation *add_checkpoint(Program *program, SubtypeClaim *claim, SameCode *same,
                                 const Edit *edit) {
  StatementPair end;
  if (edit->operation->is_destructor || !edit_find_end(same->bisimulation, edit, &end))
    return NULL;
  return checkpoint_add(program, claim->interface, same->bisimulation, edit->operation, end);
}

// An operation with a checkpoint counts as the same code, and the checkpoint has the edit.
static void find_in(Program *program, SubtypeClaim *claim, SameCode *same, Operation *operation,
                    Stretches stretches) {
  flatten(program, claim, operation);
  g_autoptr(Edit) edit = edit_find(same->bisimulation, operation, NULL);
  const Operation *checkpoint =
      edit && stretches == STRETCHES_AROUND ? add_checkpoint(program, claim, same, edit) : NULL;
  if (checkpoint) {
    g_ptr_array_add(same->operations, operation);
    edit_free(edit);
    edit = edit_find(same->bisimulation, checkpoint, NULL);
  }
  if (edit)
    g_ptr_array_add(same->edits, g_steal_pointer(&edit));
}

void stretches_find(Program *program, SubtypeClaim *claim, SameCode *same, Stretches stretches) {
  g_autoptr(GPtrArray) operations = interface_operations(claim->interface);
  FOR_EACH (Operation, operation, operations)
    if (stretches != STRETCHES_NONE && !operation->constructor && !same_code_has(same, operation) &&
        !type_is_node(operation->method[SIDE_SUB]->result))
      find_in(program, claim, same, operation, stretches);
}
