// Declarations refer to each other, so all are first copied as they are, and then redirected.
#include "ir/copy.h"

#include "base/each.h"

void *program_copy_of(const ProgramCopy *copy, const void *original) {
  void *found = g_hash_table_lookup(copy->copies, original);
  g_assert((found == NULL) == (original == NULL));
  return found;
}

static void *duplicate(ProgramCopy *copy, const void *original, size_t size) {
  void *duplicated = memcpy(g_malloc(size), original, size);
  g_hash_table_insert(copy->copies, (gpointer)original, duplicated);
  return duplicated;
}

static void duplicate_all(ProgramCopy *copy, const GPtrArray *from, GPtrArray *to, size_t size) {
  FOR_EACH (const void, original, from)
    g_ptr_array_add(to, duplicate(copy, original, size));
}

static GPtrArray *add_copies(const ProgramCopy *copy, const GPtrArray *from, GPtrArray *to) {
  FOR_EACH (const void, original, from)
    g_ptr_array_add(to, program_copy_of(copy, original));
  return to;
}

static void redirect_type(const ProgramCopy *copy, Type *type) {
  type->record = program_copy_of(copy, type->record);
}

static void redirect_record(const ProgramCopy *copy, Record *record) {
  record->base = program_copy_of(copy, record->base);
  record->owner = program_copy_of(copy, record->owner);
  record->component = program_copy_of(copy, record->component);
  record->stand_in = program_copy_of(copy, record->stand_in);
  GPtrArray **lists[] = {&record->fields, &record->methods, &record->constructors, &record->nested,
                         &record->interfaces};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = add_copies(copy, *lists[i], g_ptr_array_new());
}

static void redirect_field(const ProgramCopy *copy, Field *field) {
  redirect_type(copy, &field->type);
  field->record = program_copy_of(copy, field->record);
  field->owner = program_copy_of(copy, field->owner);
}

static void redirect_statement(const ProgramCopy *copy, Statement *statement) {
  for (size_t i = 0; i < statement_operand_count(statement); i++)
    redirect_type(copy, &statement_operand(statement, i)->type);
  statement->field = program_copy_of(copy, statement->field);
  statement->record = program_copy_of(copy, statement->record);
  statement->global = program_copy_of(copy, statement->global);
  statement->callee = program_copy_of(copy, statement->callee);
}

static void redirect_function(const ProgramCopy *copy, Function *function) {
  g_autofree Function *unshared = function_copy(function);
  *function = *unshared;
  function->owner = program_copy_of(copy, function->owner);
  redirect_type(copy, &function->result);
  for (size_t i = 0; i < function->local_count; i++)
    redirect_type(copy, &function->locals[i].type);
  FOR_EACH_STATEMENT (Statement, statement, function)
    redirect_statement(copy, statement);
}

static void copy_declarations(ProgramCopy *copy, const Program *original) {
  Program *program = copy->program;
  duplicate_all(copy, original->records, program->records, sizeof(Record));
  duplicate_all(copy, original->fields, program->fields, sizeof(Field));
  duplicate_all(copy, original->globals, program->globals, sizeof(Global));
  duplicate_all(copy, original->functions, program->functions, sizeof(Function));
  add_copies(copy, original->classes, program->classes);
  add_copies(copy, original->boxes, program->boxes);
  program->is_dynamically_typed = original->is_dynamically_typed;
  FOR_EACH (Record, record, program->records)
    redirect_record(copy, record);
  FOR_EACH (Field, field, program->fields)
    redirect_field(copy, field);
  FOR_EACH (Global, global, program->globals)
    global->record = program_copy_of(copy, global->record);
  FOR_EACH (Function, function, program->functions)
    redirect_function(copy, function);
  g_array_set_size(program->exceptions, 0);
  g_array_append_vals(program->exceptions, original->exceptions->data, original->exceptions->len);
}

// ---- The claim

// A function that the claim owns, and not the program.
static Function *copy_claim_function(ProgramCopy *copy, const Function *original) {
  if (!original)
    return NULL;
  Function *function = duplicate(copy, original, sizeof(Function));
  redirect_function(copy, function);
  return function;
}

static void copy_operation(ProgramCopy *copy, const Operation *original) {
  Operation *operation =
      interface_add(copy->claim->interface, program_copy_of(copy, original->method[SIDE_SUPER]),
                    program_copy_of(copy, original->method[SIDE_SUB]));
  operation->name = original->name;
  operation->is_destructor = original->is_destructor;
  operation->may_never_end = original->may_never_end;
  operation->is_checkpoint = original->is_checkpoint;
  operation->leaks_alike = original->leaks_alike;
  if (!original->constructor)
    return;
  operation->constructor->assumed = original->constructor->assumed;
  operation->constructor->text = g_strdup(original->constructor->text);
  for (size_t i = 0; i < original->method[SIDE_SUB]->parameter_count; i++)
    operation->constructor->arguments[i] =
        copy_claim_function(copy, original->constructor->arguments[i]);
}

static void copy_interface(ProgramCopy *copy, const Interface *original) {
  copy->claim->interface = interface_new(program_copy_of(copy, original->classes[SIDE_SUPER]),
                                         program_copy_of(copy, original->classes[SIDE_SUB]));
  copy->claim->interface->shares_globals = original->shares_globals;
  copy->claim->interface->ranks_per_call = original->ranks_per_call;
  copy->claim->interface->is_alone = original->is_alone;
  FOR_EACH (const Operation, operation, original->constructors)
    copy_operation(copy, operation);
  FOR_EACH (const Operation, operation, original->methods)
    copy_operation(copy, operation);
  interface_infer_roles(copy->claim->interface);
}

Correspondence *program_copy_correspondence(const ProgramCopy *copy, const Correspondence *lines) {
  Correspondence *copied = correspondence_new();
  g_array_append_vals(copied->roots, lines->roots->data, lines->roots->len);
  g_array_append_vals(copied->fields, lines->fields->data, lines->fields->len);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    FOR_EACH_VALUE (RootPair, pair, copied->roots)
      for (size_t i = 0; i < pair->path[side].length; i++)
        pair->path[side].fields[i] = program_copy_of(copy, pair->path[side].fields[i]);
    FOR_EACH_VALUE (FieldPair, pair, copied->fields)
      pair->field[side] = program_copy_of(copy, pair->field[side]);
  }
  return copied;
}

static void copy_formulas(const GArray *from, GArray *to) {
  g_array_append_vals(to, from->data, from->len);
  FOR_EACH_VALUE (ClaimFormula, formula, to)
    formula->text = g_strdup(formula->text);
}

static void copy_claim(ProgramCopy *copy, const SubtypeClaim *original) {
  SubtypeClaim *claim = copy->claim;
  g_assert(original->objects->len == 0); // nothing here redirects Local.object
  copy_interface(copy, original->interface);
  correspondence_free(claim->declared);
  claim->declared = program_copy_correspondence(copy, original->declared);
  FOR_EACH_VALUE (const Relation, relation, original->relations) {
    const Relation copied = {copy_claim_function(copy, relation->holds), g_strdup(relation->text),
                             relation->location};
    g_array_append_val(claim->relations, copied);
  }
  copy_formulas(original->invariants, claim->invariants);
  copy_formulas(original->brands, claim->brands);
  claim->vocabulary = original->vocabulary;
  g_array_append_vals(claim->atoms, original->atoms->data, original->atoms->len);
  FOR_EACH_VALUE (Atom, atom, claim->atoms)
    atom->field = program_copy_of(copy, atom->field);
}

ProgramCopy *program_copy_new(const Program *program, const SubtypeClaim *claim) {
  Claim *only = claim_new(CLAIM_SUBTYPE, claim->interface->classes[SIDE_SUB]->location);
  ProgramCopy *copy = g_rc_box_new(ProgramCopy);
  *copy = (ProgramCopy){program_new(), only->subtype, g_hash_table_new(NULL, NULL)};
  g_ptr_array_add(copy->program->claims, only);
  copy_declarations(copy, program);
  copy_claim(copy, claim);
  return copy;
}

ProgramCopy *program_copy_share(ProgramCopy *copy) {
  return g_rc_box_acquire(copy);
}

static void program_copy_clear(gpointer data) {
  ProgramCopy *copy = data;
  copy->claim->vocabulary = NULL; // the original's
  program_free(copy->program);
  g_hash_table_unref(copy->copies);
}

void program_copy_free(ProgramCopy *copy) {
  if (copy)
    g_rc_box_release_full(copy, program_copy_clear);
}
