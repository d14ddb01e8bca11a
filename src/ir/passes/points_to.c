// Each statement adds to the sets of what it assigns, until none grows.
#include "ir/passes/points_to.h"

#include "base/each.h"

struct PointsTo {
  GHashTable *sets;     // holder -> PointeeSet
  GHashTable *storages; // Record -> Storage
  bool has_grown;
};

size_t pointee_set_find(const PointeeSet *set, Pointee pointee) {
  for (size_t i = 0; i < set->count; i++)
    if (set->members[i].record == pointee.record && set->members[i].offset == pointee.offset)
      return i;
  return NO_INDEX;
}

static bool starts_something(Pointee pointee) {
  return pointee.offset == 0 || record_field_at(pointee.record, pointee.offset);
}

// No two steps in a row may lead to nothing, so a pointee stays near its record.
bool pointee_move(Pointee *pointee, int64_t bytes) {
  if (bytes == 0 || !pointee->record)
    return bytes == 0;
  const bool may_step_back = bytes < 0 && starts_something(*pointee);
  pointee->offset += (size_t)bytes;
  return may_step_back || starts_something(*pointee);
}

// The base may also be a reference, to the very record that has the field.
bool place_displacement(const Statement *statement, int64_t *bytes) {
  const Operand index = statement->index;
  if (index.local != NO_INDEX || ABS(index.constant / 2) > MAX_DISPLACEMENT)
    return false;
  *bytes =
      index.constant * (int64_t)statement->field->record->size + (int64_t)statement->field->offset;
  return statement->left.type.kind == TYPE_REFERENCE || ABS(*bytes) <= MAX_DISPLACEMENT;
}

// Copying or clearing a whole struct passes over its gaps and its padding, where a block of another
// type may end, or have a field.
const Field *pointee_field(Pointee pointee, const Statement *access) {
  int64_t bytes = 0;
  if (!pointee.record)
    return NULL;
  if (access->field->record->has_gap && access->field->record != pointee.record)
    return NULL;
  if (!place_displacement(access, &bytes) || !pointee_move(&pointee, bytes))
    return NULL;
  const Field *field = record_field_at(pointee.record, pointee.offset);
  if (field && access->fills_padding && field_padded_size(field) < field_padded_size(access->field))
    return NULL;
  return field && type_alike(field->type, access->field->type) &&
                 field_is_accessible_as(field, access->field)
             ? field
             : NULL;
}

const PointeeSet *points_to_set(PointsTo *analysis, const void *holder) {
  if (!g_hash_table_contains(analysis->sets, holder))
    g_hash_table_insert(analysis->sets, (gpointer)holder, g_new0(PointeeSet, 1));
  return g_hash_table_lookup(analysis->sets, holder);
}

Storage points_to_storage(const PointsTo *analysis, const Record *record) {
  return (Storage)GPOINTER_TO_INT(g_hash_table_lookup(analysis->storages, record));
}

// A record with very many fields holds an array, and the later passes take cubic time on it.
bool points_to_follows(const PointsTo *analysis, const Statement *creation) {
  enum { MAX_FIELDS = 256 };
  return !operand_exists(creation->left) && creation->record->fields->len <= MAX_FIELDS &&
         points_to_storage(analysis, creation->record) == creation->storage;
}

static void add_pointees(PointsTo *analysis, const void *holder, PointeeSet added, int64_t bytes) {
  PointeeSet *set = (PointeeSet *)points_to_set(analysis, holder);
  for (size_t i = 0; i < added.count && set->count < MAX_POINTEES; i++) {
    Pointee pointee = added.members[i];
    if (pointee_move(&pointee, bytes) && pointee_set_find(set, pointee) == NO_INDEX) {
      set->members[set->count++] = pointee;
      analysis->has_grown = true;
    }
  }
}

PointeeSet pointees_of_constant(int64_t address) {
  return (PointeeSet){{{NULL, (size_t)address}}, address != 0 && address != VALUE_UNSET};
}

static PointeeSet start_of(const Record *record) {
  return (PointeeSet){{{record, 0}}, 1};
}

static PointeeSet pointees_of(PointsTo *analysis, const Function *function, Operand operand) {
  if (!type_is_pointer(operand.type))
    return (PointeeSet){0};
  if (operand.local == NO_INDEX)
    return pointees_of_constant(operand.constant);
  return operand.type.kind == TYPE_REFERENCE
             ? start_of(operand.type.record)
             : *points_to_set(analysis, &function->locals[operand.local]);
}

static void follow_access(PointsTo *analysis, const Function *function, const Statement *access) {
  const PointeeSet bases = pointees_of(analysis, function, access->left);
  for (size_t i = 0; access->field->type.kind == TYPE_ADDRESS && i < bases.count; i++) {
    const Field *field = pointee_field(bases.members[i], access);
    if (field && access->kind == STATEMENT_LOAD)
      add_pointees(analysis, &function->locals[access->target], *points_to_set(analysis, field), 0);
    else if (field)
      add_pointees(analysis, field, pointees_of(analysis, function, access->right), 0);
  }
}

static void follow(PointsTo *analysis, const Function *function, const Statement *statement) {
  const Local *target = statement->target == NO_INDEX ? NULL : &function->locals[statement->target];
  int64_t bytes = 0;
  switch (statement->kind) {
  case STATEMENT_ADDRESS:
  case STATEMENT_COPY:
  case STATEMENT_CONVERT:
    if (!statement->field || place_displacement(statement, &bytes))
      add_pointees(analysis, target, pointees_of(analysis, function, statement->left), bytes);
    break;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    follow_access(analysis, function, statement);
    break;
  case STATEMENT_NEW:
    if (!g_hash_table_contains(analysis->storages, statement->record))
      g_hash_table_insert(analysis->storages, (gpointer)statement->record,
                          GINT_TO_POINTER(statement->storage));
    if (points_to_follows(analysis, statement))
      add_pointees(analysis, target, start_of(statement->record), 0);
    break;
  case STATEMENT_CALL:
    g_assert(!statement->dispatch);
    for (size_t i = 0; i < statement->argument_count; i++)
      add_pointees(analysis, &statement->callee->locals[1 + i],
                   pointees_of(analysis, function, statement->arguments[i]), 0);
    if (target)
      add_pointees(analysis, target, *points_to_set(analysis, statement->callee), 0);
    break;
  case STATEMENT_RETURN:
    add_pointees(analysis, function, pointees_of(analysis, function, statement->left), 0);
    break;
  default:
    break;
  }
}

// The client reads the fields that the claim names by their declared types.
static void add_declared_pointees(PointsTo *analysis, const Correspondence *lines) {
  g_autoptr(GPtrArray) fields = correspondence_fields(lines);
  FOR_EACH (const Field, field, fields)
    if (field->type.kind == TYPE_ADDRESS)
      add_pointees(analysis, field, start_of(field->type.record), 0);
}

PointsTo *points_to_new(const Program *program, const SubtypeClaim *claim) {
  PointsTo *analysis = g_new(PointsTo, 1);
  *analysis = (PointsTo){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new(NULL, NULL), true};
  add_declared_pointees(analysis, claim->declared);
  while (analysis->has_grown) {
    analysis->has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      for (size_t i = 0; i < function->statement_count; i++)
        follow(analysis, function, &function->statements[i]);
  }
  return analysis;
}

void points_to_free(PointsTo *analysis) {
  g_hash_table_unref(analysis->sets);
  g_hash_table_unref(analysis->storages);
  g_free(analysis);
}
