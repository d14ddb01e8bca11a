// The same code keeps like states alike (same/bisimulation.h). It remains to show that the other
// operations do so too, and agree, in every state that the client can reach. They see only the
// fields that matter (same/relevance.h), so the remainder
//
// - keeps of the same code only the slice that computes those fields, which reaches all the states
//   that the whole does;
// - has a %field line for each of them that is renamed;
// - lets the client hold on to nodes, if those have further renamed fields. Two such nodes must
//   then stay partners, so the fields that were left out still agree.
#include "same/remainder.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "same/relevance.h"

size_t claim_code_size(const SubtypeClaim *claim) {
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

// ---- The lines

// Lines describe one pair of objects and their nodes. They say nothing of addresses or globals, nor
// of a node's class. A formula would miss the nodes that are left out.
static bool lines_suffice(const Program *program, const SubtypeClaim *claim) {
  FOR_EACH (const Record, record, program->records)
    if (record->is_node && record->base)
      return false;
  g_autoptr(GPtrArray) foreign = interface_foreign_classes(claim->interface);
  return foreign->len == 0 && !program_has_layouts(program) && program->globals->len == 0 &&
         !claim->interface->passes_objects && claim->invariants->len == 0;
}

static bool creates_relevant_object(const Bisimulation *bisimulation, const Relevance *relevance) {
  FOR_EACH_VALUE (const RecordPair, pair, bisimulation->created)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      FOR_EACH (const Field, field, pair->record[side]->fields)
        if (!pair->record[side]->is_node && relevance_has(relevance, field))
          return true;
  return false;
}

// Returns false if no line can pair the two.
static bool add_line(Correspondence *lines, RecordPair classes, const Field *super,
                     const Field *sub) {
  if (type_is_object(super->type))
    return false;
  if (field_node(super)) {
    g_array_append_vals(lines->fields, &(FieldPair){{super, sub}, sub->location}, 1);
    return true;
  }
  g_array_append_vals(lines->roots, &(RootPair){{{{super}, 1}, {{sub}, 1}}, sub->location}, 1);
  return class_extends(classes.record[SIDE_SUPER], super->record) &&
         class_extends(classes.record[SIDE_SUB], sub->record);
}

// NULL if some renamed field that matters can have none.
static Correspondence *find_lines(const Program *program, const Bisimulation *bisimulation,
                                  const Relevance *relevance) {
  g_autoptr(Correspondence) lines = correspondence_new();
  FOR_EACH (const Field, field, program->fields) {
    const Field *partner = renaming_partner(bisimulation->names, SIDE_SUPER, field);
    if (partner && relevance_has(relevance, field) &&
        !add_line(lines, bisimulation->receivers, field, partner))
      return NULL;
  }
  return g_steal_pointer(&lines);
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
    } else if (statement->kind == STATEMENT_RETURN && !slice->has_result) {
      statement->left = operand_zero_like(statement->left);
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

ProgramCopy *remainder_new(const Program *program, const SubtypeClaim *claim,
                           const SameCode *same) {
  if (same->operations->len == 0 || !lines_suffice(program, claim))
    return NULL;
  g_autoptr(Relevance) relevance = relevance_new(program, claim, same);
  g_autoptr(Correspondence) lines = find_lines(program, same->bisimulation, relevance);
  if (!lines || creates_relevant_object(same->bisimulation, relevance))
    return NULL;
  g_autoptr(ProgramCopy) copy = program_copy_new(program, claim);
  correspondence_free(copy->claim->declared);
  copy->claim->declared = program_copy_correspondence(copy, lines);
  cut_code(copy, program, claim, same, relevance);
  add_holds(copy, program, same->bisimulation->names, relevance);
  interface_infer_roles(copy->claim->interface);
  return claim_code_size(copy->claim) < claim_code_size(claim) ? g_steal_pointer(&copy) : NULL;
}
