// The same code keeps like states alike (same/bisimulation.h). It remains to show that the other
// operations do so too, and agree, in every state that the client can reach. They see only the
// fields that matter (same/relevance.h), so the remainder
//
// - keeps of the same code only the slice that computes those fields, which reaches all the states
//   that the whole does;
// - has a %field line for each of them that is renamed (same/lines.h);
// - lets the client hold on to nodes, if those have further renamed fields. Two such nodes must
//   then stay partners, so the fields that were left out still agree.
#include "same/remainder.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/passes/memory.h"
#include "same/lines.h"

static size_t claim_code_size(const SubtypeClaim *claim) {
  g_autoptr(GPtrArray) operations = interface_operations(claim->interface);
  size_t size = 0;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_EACH (const Operation, operation, operations)
      g_ptr_array_add(functions, (gpointer)operation->method[side]);
    call_graph_close(claim->interface->classes[side], functions);
    FOR_EACH (const Function, function, functions)
      size += function->statement_count;
  }
  return size;
}

// ---- Holding on to nodes

static bool has_field_left_out(const Record *node, const Renaming *names,
                               const Relevance *relevance) {
  FOR_EACH (const Field, field, node->fields)
    if (renaming_partner(names, SIDE_SUPER, field) && !relevance_has(relevance, field))
      return true;
  return false;
}

// Node hold(Node node) { return node; }
static const Function *write_hold(ProgramCopy *copy, Side side, const Record *node) {
  const Record *class = copy->claim->interface->classes[side];
  Function *hold = program_add_function(
      copy->program, program_name(copy->program, "hold a %s", node->name), class, node->location);
  hold->result = type_reference_to(program_copy_of(copy, node));
  hold->parameter_count = function_add_local(hold, "node", hold->result);
  Builder builder = builder_start(hold);
  build_statement(&builder, STATEMENT_RETURN)->left = operand_local(hold, 1);
  builder_finish(&builder);
  return hold;
}

static void add_holds(ProgramCopy *copy, const Program *program, const Renaming *names,
                      const Relevance *relevance) {
  FOR_EACH (const Record, node, program->records)
    if (relevance_has(relevance, node) && has_field_left_out(node, names, relevance)) {
      const Function *super = write_hold(copy, SIDE_SUPER, node);
      interface_add(copy->claim->interface, super,
                    write_hold(copy, SIDE_SUB, renaming_partner(names, SIDE_SUPER, node)));
    }
}

// ---- The code

// `function` is a copy of the slice's. Where the original could only run for ever, it refuses.
static void cut_to_slice(Function *function, const FunctionSlice *slice) {
  for (size_t i = 0; i < function->statement_count; i++) {
    Statement *statement = &function->statements[i];
    const size_t landing = slice->landings[i];
    if (landing != i) {
      g_free(statement->arguments);
      *statement = statement_make(landing == NO_INDEX ? STATEMENT_FAIL_REQUIRE : STATEMENT_SKIP,
                                  statement->location);
      statement->next = landing;
    } else if (statement->kind == STATEMENT_RETURN && !slice_has_result(slice, i)) {
      for (size_t k = 0; k < statement_operand_count(statement); k++)
        *statement_operand(statement, k) = operand_zero_like(*statement_operand(statement, k));
    }
  }
  function_reorder(function);
}

// The client gets a copy of each method, since other code may need its result.
static void cut_operation(ProgramCopy *copy, const Relevance *relevance,
                          const Operation *original) {
  Interface *interface = copy->claim->interface;
  Operation *operation = (original->constructor ? interface->constructors : interface->methods)
                             ->pdata[original->index];
  if (!relevance_of_entry(relevance, original, SIDE_SUPER)) {
    interface_remove(interface, operation);
    return;
  }
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    Function *entry = function_copy(operation->method[side]);
    g_ptr_array_add(copy->program->functions, entry);
    cut_to_slice(entry, relevance_of_entry(relevance, original, side));
    operation->method[side] = entry;
  }
}

// Where all pointers are renamed, the same code loses a node on both sides or on neither. But a
// client that holds nodes may still have it.
static void excuse_leaks(ProgramCopy *copy, const SubtypeClaim *claim, const SameCode *same,
                         const Relevance *relevance) {
  if (relevance_has_own_pointers(relevance) || interface_uses_nodes(claim->interface))
    return;
  g_autoptr(GPtrArray) originals = interface_operations(claim->interface);
  g_autoptr(GPtrArray) copies = interface_operations(copy->claim->interface);
  FOR_EACH (Operation, operation, copies)
    operation->leaks_alike = same_code_has(same, originals->pdata[operation_index]);
}

static void cut_code(ProgramCopy *copy, const Program *program, const SubtypeClaim *claim,
                     const SameCode *same, const Relevance *relevance) {
  g_autoptr(GPtrArray) operations = interface_operations(claim->interface);
  for (guint i = operations->len; i-- > 0;) // so that a removal renumbers none that is to come
    if (!relevance_needs_whole(same, operations->pdata[i]))
      cut_operation(copy, relevance, operations->pdata[i]);
  FOR_EACH (const Function, function, program->functions)
    if (relevance_of_callee(relevance, function))
      cut_to_slice(program_copy_of(copy, function), relevance_of_callee(relevance, function));
}

// Of the operations that are in `same` now but were not at first, and of those with an edit.
static size_t count_stretched(const SameCode *same, guint first_added, const Relevance *relevance) {
  g_autoptr(GPtrArray) operations = g_ptr_array_new();
  for (guint i = first_added; i < same->operations->len; i++)
    g_ptr_array_add(operations, same->operations->pdata[i]);
  FOR_EACH (const Edit, edit, same->edits)
    if (!edit->operation->is_checkpoint)
      g_ptr_array_add(operations, (gpointer)edit->operation);
  size_t count = 0;
  FOR_EACH (const Operation, operation, operations) {
    const Function *method = operation->method[SIDE_SUPER];
    const FunctionSlice *slice = relevance_of_entry(relevance, operation, SIDE_SUPER);
    for (size_t i = 0; i < method->statement_count; i++)
      count += !(slice && slice->statements[i]) && !statement_ends(&method->statements[i]);
  }
  return count;
}

// Fields can be told apart once addresses are gone. Widths must stay until the same code is cut
// out, since their pass gives up on most arithmetic. Returns the passes that are left.
static const Pass *remove_memory(ProgramCopy *copy) {
  const Pass *pass = memory_passes;
  for (; program_has_layouts(copy->program) && pass->run != remove_widths; pass++)
    pass->run(copy->program, copy->claim);
  return pass;
}

static bool cut(Remainder *remainder, Stretches stretches) {
  Program *program = remainder->prepared->program;
  SubtypeClaim *claim = remainder->prepared->claim;
  g_autoptr(SameCode) same = same_code_compare(program, claim);
  if (!same->is_comparable || (stretches == STRETCHES_NONE && same->operations->len == 0) ||
      !lines_suffice(program, claim))
    return false;
  remainder->original_size = claim_code_size(claim);
  const guint unedited = same->operations->len;
  stretches_find(program, claim, same, stretches);
  g_autoptr(Relevance) relevance = relevance_new(program, claim, same);
  g_autoptr(Correspondence) lines = lines_find(program, claim, same, relevance);
  if (!lines)
    return false;
  ProgramCopy *copy = remainder->copy = program_copy_new(program, claim);
  correspondence_free(copy->claim->declared);
  copy->claim->declared = program_copy_correspondence(copy, lines);
  excuse_leaks(copy, claim, same, relevance);
  cut_code(copy, program, claim, same, relevance);
  add_holds(copy, program, same->bisimulation->names, relevance);
  interface_infer_roles(copy->claim->interface);
  remainder->size = claim_code_size(copy->claim);
  remainder->stretched = count_stretched(same, unedited, relevance);
  return stretches == STRETCHES_NONE ? remainder->size < remainder->original_size
                                     : remainder->stretched > 0;
}

Remainder *remainder_new(const Program *program, const SubtypeClaim *claim, Stretches stretches) {
  g_autoptr(Remainder) remainder = g_new0(Remainder, 1);
  remainder->prepared = program_copy_new(program, claim);
  remainder->passes = remove_memory(remainder->prepared);
  return cut(remainder, stretches) ? g_steal_pointer(&remainder) : NULL;
}

void remainder_free(Remainder *remainder) {
  if (!remainder)
    return;
  program_copy_free(remainder->copy);
  program_copy_free(remainder->prepared);
  g_free(remainder);
}
