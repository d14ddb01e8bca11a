// A least fixpoint: each rule below marks what something that is already marked depends on.
#include "same/relevance.h"

#include "base/each.h"
#include "ir/call_graph.h"

// A landing that depends on the path.
#define SEVERAL (NO_INDEX - 1)

struct Relevance {
  const Program *program;
  const Interface *interface;
  const SameCode *same;
  GHashTable *declarations;        // Field and Record
  GPtrArray *slices;               // FunctionSlice
  GHashTable *callees;             // Function -> one of those
  GHashTable *entries[SIDE_COUNT]; // Operation -> one of those
  GHashTable *writers;             // Function: it may change what matters, also through a call
  GHashTable *throwers;            // Function: it may throw, also through a call
  GPtrArray *fresh_fields;         // Field: see edit_fresh_fields
  bool has_own_pointers;
  bool is_manual; // the program must free its memory
  bool has_grown;
};

bool relevance_has(const Relevance *relevance, const void *declaration) {
  return g_hash_table_contains(relevance->declarations, declaration);
}

bool relevance_has_own_pointers(const Relevance *relevance) {
  return relevance->has_own_pointers;
}

// The client keeps the nodes that it is given, and the claim follows them.
bool relevance_needs_whole(const SameCode *same, const Operation *operation) {
  return (!same_code_has(same, operation) && !same_code_edit(same, operation)) ||
         type_is_node(operation->method[SIDE_SUB]->result);
}

const FunctionSlice *relevance_of_entry(const Relevance *relevance, const Operation *operation,
                                        Side side) {
  return g_hash_table_lookup(relevance->entries[side], operation);
}

const FunctionSlice *relevance_of_callee(const Relevance *relevance, const Function *function) {
  return g_hash_table_lookup(relevance->callees, function);
}

// ---- Marking

static void mark(Relevance *relevance, bool *flag) {
  relevance->has_grown |= !*flag;
  *flag = true;
}

static void add(Relevance *relevance, GHashTable *set, const void *member) {
  if (member && g_hash_table_add(set, (gpointer)member))
    relevance->has_grown = true;
}

static void mark_declaration(Relevance *relevance, const void *declaration) {
  if (!declaration || relevance_has(relevance, declaration))
    return;
  add(relevance, relevance->declarations, declaration);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    mark_declaration(relevance,
                     renaming_partner(relevance->same->bisimulation->names, side, declaration));
}

static void mark_local(Relevance *relevance, FunctionSlice *slice, size_t local) {
  if (local == NO_INDEX)
    return;
  mark(relevance, &slice->locals[local]);
  mark_declaration(relevance, type_node(slice->function->locals[local].type));
}

static void function_slice_free(FunctionSlice *slice) {
  g_free(slice->statements);
  g_free(slice->locals);
  g_free(slice->landings);
  g_free(slice);
}

// Finds the slice under this key, or starts one.
static FunctionSlice *slice_in(Relevance *relevance, GHashTable *table, const void *key,
                               const Function *function) {
  FunctionSlice *slice = g_hash_table_lookup(table, key);
  if (slice)
    return slice;
  slice = g_new(FunctionSlice, 1);
  *slice = (FunctionSlice){.function = function,
                           .statements = g_new0(bool, function->statement_count),
                           .locals = g_new0(bool, function->local_count),
                           .landings = g_new(size_t, function->statement_count)};
  g_ptr_array_add(relevance->slices, slice);
  g_hash_table_insert(table, (gpointer)key, slice);
  relevance->has_grown = true;
  return slice;
}

// ---- Calls

// All the functions that the statement may call. The caller frees the array.
static GPtrArray *targets_of(const Relevance *relevance, const Statement *statement) {
  GPtrArray *targets = g_ptr_array_new();
  if (statement->callee)
    g_ptr_array_add(targets, (gpointer)statement->callee);
  if (statement->dispatch)
    FOR_EACH (const Record, class, relevance->program->classes)
      if (class_extends(class, statement->callee->owner))
        g_ptr_array_add(targets, (gpointer)class_dispatch(class, statement));
  return targets;
}

static bool may_call(const Relevance *relevance, const Statement *statement,
                     GHashTable *functions) {
  if (!statement->callee)
    return false;
  g_autoptr(GPtrArray) targets = targets_of(relevance, statement);
  FOR_EACH (const Function, target, targets)
    if (g_hash_table_contains(functions, target))
      return true;
  return false;
}

static bool may_write(const Relevance *relevance, const Statement *statement) {
  if (statement->kind == STATEMENT_STORE)
    return relevance_has(relevance, statement->field);
  if (statement_writes_first_argument(statement))
    return true;
  // Even a block that a side never uses matters, if that side must free it.
  if (statement->kind == STATEMENT_NEW)
    return statement->storage == STORAGE_MALLOC &&
           (!statement->record->is_node || relevance_has(relevance, statement->record));
  if (statement->kind == STATEMENT_FREE)
    return !type_is_node(statement->left.type) ||
           relevance_has(relevance, statement->left.type.record);
  return may_call(relevance, statement, relevance->writers);
}

static bool may_throw(const Relevance *relevance, const Statement *statement) {
  return statement->kind == STATEMENT_THROW || may_call(relevance, statement, relevance->throwers);
}

static void find_effects(Relevance *relevance) {
  FOR_EACH (const Function, function, relevance->program->functions)
    FOR_EACH_STATEMENT (const Statement, statement, function) {
      if (may_write(relevance, statement))
        add(relevance, relevance->writers, function);
      if (may_throw(relevance, statement))
        add(relevance, relevance->throwers, function);
    }
}

// ---- Dependence on data

static bool is_needed(const Relevance *relevance, const FunctionSlice *slice,
                      const Statement *statement) {
  if (statement_ends(statement))
    return statement->kind != STATEMENT_RETURN || slice->has_result;
  return (statement->target != NO_INDEX && slice->locals[statement->target]) ||
         may_write(relevance, statement) || may_throw(relevance, statement);
}

static void mark_inputs(Relevance *relevance, FunctionSlice *slice, const Statement *statement) {
  mark_declaration(relevance, statement->field);
  if (statement->kind != STATEMENT_RETURN ||
      slice_has_result(slice, (size_t)(statement - slice->function->statements)))
    for (size_t i = 0; i < statement_operand_count(statement); i++)
      mark_local(relevance, slice, statement_operand(statement, i)->local);
  g_autoptr(GPtrArray) targets = targets_of(relevance, statement);
  FOR_EACH (const Function, target, targets) {
    FunctionSlice *callee = slice_in(relevance, relevance->callees, target, target);
    if (statement->target != NO_INDEX && slice->locals[statement->target])
      mark(relevance, &callee->has_result);
  }
}

static void follow_data(Relevance *relevance, FunctionSlice *slice) {
  for (size_t i = slice->function->statement_count; i-- > 0;) {
    const Statement *statement = &slice->function->statements[i];
    if (!slice->statements[i] && is_needed(relevance, slice, statement))
      mark(relevance, &slice->statements[i]);
    if (slice->statements[i])
      mark_inputs(relevance, slice, statement);
  }
}

// ---- Dependence on control: the weak control closure of Danicic and others

static size_t join_landings(size_t a, size_t b) {
  return a == NO_INDEX || a == b ? b : b == NO_INDEX ? a : SEVERAL;
}

static void find_landings(FunctionSlice *slice) {
  const Function *function = slice->function;
  size_t first_return = NO_INDEX;
  for (size_t i = 0; i < function->statement_count; i++) {
    const bool returns = function->statements[i].kind == STATEMENT_RETURN;
    if (returns && !slice->statements[i] && first_return == NO_INDEX)
      first_return = i;
    slice->landings[i] = slice->statements[i] ? i : returns ? first_return : NO_INDEX;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = function->statement_count; i-- > 0;) {
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      const size_t before = slice->landings[i];
      for (size_t j = statement_successors(&function->statements[i], successors);
           !slice->statements[i] && j-- > 0;)
        slice->landings[i] = join_landings(slice->landings[i], slice->landings[successors[j]]);
      changed |= slice->landings[i] != before;
    }
  }
}

// A statement decides what comes next if its landing is open, but that of one successor is not.
// On a path from any open landing there is such a statement, so in the end none is open.
static void follow_control(Relevance *relevance, FunctionSlice *slice) {
  find_landings(slice);
  for (size_t i = 0; i < slice->function->statement_count; i++) {
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t j = statement_successors(&slice->function->statements[i], successors); j-- > 0;)
      if (slice->landings[i] == SEVERAL && slice->landings[successors[j]] < SEVERAL)
        mark(relevance, &slice->statements[i]);
  }
}

// ---- Fields

static bool is_renamed(const Relevance *relevance, Side side, const Field *field) {
  return renaming_partner(relevance->same->bisimulation->names, side, field) != NULL;
}

// Where memory is freed by hand, each pointer does, since a block must not be lost.
static bool leads_to_what_matters(const Relevance *relevance, const Field *pointer) {
  if (!type_is_pointer(pointer->type))
    return false;
  bool matters = relevance->is_manual || relevance_has(relevance, type_node(pointer->type));
  if (type_object(pointer->type))
    FOR_EACH (const Field, field, pointer->type.record->fields)
      matters |= relevance_has(relevance, field);
  return matters;
}

// The same code may follow any renamed pointer, so a proof must know of each one that leads to a
// node that matters, or to an object of which a field does.
static void follow_pointers(Relevance *relevance) {
  FOR_EACH (const Field, field, relevance->program->fields) {
    if (leads_to_what_matters(relevance, field) &&
        (is_renamed(relevance, SIDE_SUPER, field) || is_renamed(relevance, SIDE_SUB, field)))
      mark_declaration(relevance, field);
    if (relevance_has(relevance, field)) {
      mark_declaration(relevance, type_node(field->type));
      mark_declaration(relevance, field_node(field));
    }
  }
}

static void mark_fields_if_needed(Relevance *relevance, const Record *record) {
  if (relevance_has(relevance, record))
    FOR_EACH (const Field, field, record->fields)
      mark_declaration(relevance, field);
}

// A proof follows two partners only from when the renamed fields lead to them between calls
// (same/remainder.c). If other pointers can keep nodes alive, it may miss some that the same code
// creates, so the fields of those cannot be left out. After a checkpoint, the same code may also
// fill the nodes that the edit has just created.
static void mark_created_nodes(Relevance *relevance) {
  FOR_EACH_VALUE (const RecordPair, pair, relevance->same->bisimulation->created)
    mark_fields_if_needed(relevance, pair->record[SIDE_SUPER]);
  FOR_EACH (const Operation, operation, relevance->interface->methods)
    if (operation->is_checkpoint)
      FOR_EACH (const Record, record, relevance->program->records)
        mark_fields_if_needed(relevance, record);
}

// Until a call ends, nothing makes a proof pair the nodes that its common steps have created. The
// edit may put any new node in the place of one, and the fields that are left out must be 0 in
// both.
static void mark_fresh_fields(Relevance *relevance) {
  FOR_EACH (const Field, field, relevance->fresh_fields)
    if (relevance_has(relevance, field->record))
      mark_declaration(relevance, field);
}

// ---- Operations

static void mark_whole(Relevance *relevance, const Function *function) {
  FunctionSlice *slice = slice_in(relevance, relevance->callees, function, function);
  if (slice->has_result)
    return;
  slice->has_result = true;
  for (size_t i = 0; i < function->local_count; i++)
    mark_local(relevance, slice, i);
  for (size_t i = 0; i < function->statement_count; i++) {
    slice->statements[i] = true;
    g_autoptr(GPtrArray) targets = targets_of(relevance, &function->statements[i]);
    FOR_EACH (const Function, target, targets)
      mark_whole(relevance, target);
  }
}

static void mark_edit(Relevance *relevance, const Edit *edit, Side side) {
  const Function *method = edit->operation->method[side];
  FunctionSlice *slice = slice_in(relevance, relevance->entries[side], edit->operation, method);
  slice->edited = edit->has[side];
  for (size_t i = 0; i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    // A lock may be taken before the edit and be given back in it.
    slice->statements[i] = slice->edited[i] || statement->kind == STATEMENT_LOCK;
    if (!slice->edited[i])
      continue;
    mark_local(relevance, slice, statement->target);
    g_autoptr(GPtrArray) targets = targets_of(relevance, statement);
    FOR_EACH (const Function, target, targets)
      mark_whole(relevance, target);
  }
}

// The functions that the operations which differ may run on one side. The caller frees the array.
static GPtrArray *differing_functions(const Relevance *relevance, const GPtrArray *operations,
                                      Side side) {
  GPtrArray *functions = g_ptr_array_new();
  FOR_EACH (const Operation, operation, operations)
    if (relevance_needs_whole(relevance->same, operation) ||
        same_code_edit(relevance->same, operation))
      g_ptr_array_add(functions, (gpointer)operation->method[side]);
  call_graph_close_for_any_class(relevance->program, functions);
  return functions;
}

// No line can say that two objects have stayed partners. So if differing code puts one into a
// renamed field, none of its fields can be left out.
static void note_store(Relevance *relevance, Side side, const Field *field) {
  if (!type_is_pointer(field->type))
    return;
  if (!is_renamed(relevance, side, field)) {
    relevance->has_own_pointers = true;
  } else if (type_object(field->type)) {
    FOR_EACH (const Field, member, field->type.record->fields)
      mark_declaration(relevance, member);
  }
}

static void note_differing_code(Relevance *relevance, const GPtrArray *operations, Side side) {
  g_autoptr(GPtrArray) functions = differing_functions(relevance, operations, side);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (statement->kind == STATEMENT_STORE)
        note_store(relevance, side, statement->field);
}

static void mark_criterion(Relevance *relevance, const SubtypeClaim *claim,
                           const GPtrArray *operations) {
  const SameCode *same = relevance->same;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    FOR_EACH (const Operation, operation, operations)
      if (relevance_needs_whole(same, operation))
        mark_whole(relevance, operation->method[side]);
    FOR_EACH (const Edit, edit, same->edits)
      mark_edit(relevance, edit, side);
    note_differing_code(relevance, operations, side);
  }
  FOR_EACH (const Edit, edit, same->edits)
    g_ptr_array_extend_and_steal(relevance->fresh_fields,
                                 edit_fresh_fields(same->bisimulation, edit));
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    mark_whole(relevance, relation->holds);
}

// Each edit matters, and each method that may change what does. So do constructors, and
// destructors: even after one that does nothing, the blocks that are left are lost.
static void follow_entry(Relevance *relevance, const Operation *operation) {
  if (!operation->constructor && !operation->is_destructor &&
      !same_code_edit(relevance->same, operation) &&
      !g_hash_table_contains(relevance->writers, operation->method[SIDE_SUPER]) &&
      !g_hash_table_contains(relevance->writers, operation->method[SIDE_SUB]))
    return;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Function *method = operation->method[side];
    slice_in(relevance, relevance->entries[side], operation, method);
    for (size_t i = 1; i <= method->parameter_count; i++)
      mark_declaration(relevance, type_node(method->locals[i].type));
  }
}

Relevance *relevance_new(const Program *program, const SubtypeClaim *claim, const SameCode *same) {
  Relevance *relevance = g_new(Relevance, 1);
  *relevance =
      (Relevance){.program = program,
                  .interface = claim->interface,
                  .same = same,
                  .declarations = g_hash_table_new(NULL, NULL),
                  .slices = g_ptr_array_new_with_free_func((GDestroyNotify)function_slice_free),
                  .callees = g_hash_table_new(NULL, NULL),
                  .entries = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                  .writers = g_hash_table_new(NULL, NULL),
                  .throwers = g_hash_table_new(NULL, NULL),
                  .fresh_fields = g_ptr_array_new(),
                  .is_manual = program_has_layouts(program)};
  g_autoptr(GPtrArray) operations = interface_operations(claim->interface);
  mark_criterion(relevance, claim, operations);
  do {
    relevance->has_grown = false;
    find_effects(relevance);
    FOR_EACH (const Operation, operation, operations)
      if (!relevance_needs_whole(same, operation))
        follow_entry(relevance, operation);
    FOR_EACH (FunctionSlice, slice, relevance->slices) {
      follow_data(relevance, slice);
      follow_control(relevance, slice);
    }
    follow_pointers(relevance);
    mark_fresh_fields(relevance);
    if (relevance->has_own_pointers)
      mark_created_nodes(relevance);
  } while (relevance->has_grown);
  return relevance;
}

void relevance_free(Relevance *relevance) {
  g_hash_table_unref(relevance->declarations);
  g_ptr_array_unref(relevance->slices);
  g_hash_table_unref(relevance->callees);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    g_hash_table_unref(relevance->entries[side]);
  g_hash_table_unref(relevance->writers);
  g_hash_table_unref(relevance->throwers);
  g_ptr_array_unref(relevance->fresh_fields);
  g_free(relevance);
}
