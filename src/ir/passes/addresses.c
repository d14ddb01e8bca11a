// Replaces each address by a split pointer (split_pointer.h), and each access through one by an
// access to the field that it really finds. That removes `T **`, `container_of`, casts, and the
// addresses of local variables.
//
// First the declarations are split, and then the statements are rewritten.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/passes/anchors.h"
#include "ir/passes/rewrite.h"
#include "ir/passes/split_pointer.h"

typedef struct SplitField {
  PointerLayout layout;
  const Field *parts[MAX_POINTER_PARTS];  // NULL for a reference that an anchor gives
  const Field *tokens[MAX_POINTER_PARTS]; // of such a reference, or NULL
  size_t own;                             // the part that is the field itself
} SplitField;

typedef struct SplitFunction {
  size_t parameter_count; // as it was
  size_t local_count;
  size_t *first_part;      // by former local
  PointerLayout **layouts; // by former local; NULL for what is no address
  // A result of several parts is stored in an object, which the caller passes last.
  SplitField result;
  const Record *result_record;
} SplitFunction;

typedef struct AddressRemoval {
  Program *program;
  PointsTo *points_to;
  const Anchors *anchors;
  GHashTable *fields;    // Field -> SplitField
  GHashTable *functions; // Function -> SplitFunction
  bool breaks_lines;     // a field that the claim names is not simply what it is declared to be
} AddressRemoval;

// ---- Nodes

static bool is_handle(const Program *program, const Record *record) {
  FOR_EACH (const Record, class, program->classes)
    if (class->fields->len > 0 && ((const Field *)class->fields->pdata[0])->type.record == record)
      return !record->is_node;
  return false;
}

// A handle that points to itself, as a tail pointer may, is still one object.
static void add_successors(const AddressRemoval *removal, const GPtrArray *heads,
                           const Record *record, GPtrArray *records) {
  FOR_EACH (const Field, field, record->fields) {
    const PointeeSet *set = points_to_set(removal->points_to, field);
    for (size_t i = 0; i < set->count; i++) {
      const Record *next = set->members[i].record;
      if (!next || g_ptr_array_find((GPtrArray *)heads, next, NULL) ||
          (next == record && is_handle(removal->program, record)))
        continue;
      const Storage storage = points_to_storage(removal->points_to, next);
      if ((storage == STORAGE_MALLOC || next->is_node) && storage != STORAGE_STATIC &&
          !g_ptr_array_find(records, next, NULL))
        g_ptr_array_add(records, (gpointer)next);
    }
  }
}

// There can be any number of the allocated records that lie on a cycle, and of all that they hold.
static void find_nodes(const AddressRemoval *removal, const SubtypeClaim *claim) {
  g_autoptr(GPtrArray) heads = anchors_find_heads(removal->program, claim, removal->points_to);
  g_autoptr(GPtrArray) nodes = g_ptr_array_new();
  FOR_EACH (const Record, record, removal->program->records) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    add_successors(removal, heads, record, reached);
    FOR_EACH (const Record, next, reached)
      add_successors(removal, heads, next, reached);
    if (g_ptr_array_find(reached, record, NULL))
      g_ptr_array_extend(nodes, reached, NULL, NULL);
    if (record->is_node && points_to_storage(removal->points_to, record) == STORAGE_MALLOC &&
        !g_ptr_array_find(heads, record, NULL))
      g_ptr_array_add(nodes, (gpointer)record);
  }
  FOR_EACH (Record, record, removal->program->records)
    record->is_node = g_ptr_array_find(nodes, record, NULL);
}

// ---- Declarations

static const char *part_name(Program *program, const char *name, size_t part) {
  return name && part > 0 ? program_name(program, "%s'%zu", name, part) : name;
}

// The parts lie beyond the record's end, so that its fields stay sorted. Field.type is changed
// last, since the accesses are resolved by the former types.
static void split_field(AddressRemoval *removal, Field *field) {
  SplitField *split = g_new(SplitField, 1);
  const PointeeSet *set = points_to_set(removal->points_to, field);
  const bool is_anchored =
      set->count == 1 && anchors_cover(removal->anchors, field, set->members[0].record);
  *split = (SplitField){.layout = pointer_layout(set, is_anchored), .own = NO_INDEX};
  const Type *types = split->layout.parts;
  bool is_stored[MAX_POINTER_PARTS];
  for (size_t i = 0; i < split->layout.part_count; i++) {
    is_stored[i] = !anchors_cover(removal->anchors, field, types[i].record);
    if (is_stored[i] &&
        (split->own == NO_INDEX || (type_is_node(types[i]) && !type_is_node(types[split->own]))))
      split->own = i;
  }
  split->parts[split->own] = field;
  for (size_t i = 0, added = 0; i < split->layout.part_count; i++) {
    const Type type =
        is_stored[i] ? types[i] : anchors_token(removal->anchors, field, types[i].record);
    if (type.kind == TYPE_VOID || i == split->own)
      continue;
    Field *part =
        program_add_field(removal->program, (Record *)field->record,
                          part_name(removal->program, field->name, ++added), type, field->location);
    part->offset = SIZE_MAX / 2;
    (is_stored[i] ? split->parts : split->tokens)[i] = part;
  }
  g_hash_table_insert(removal->fields, field, split);
}

static void split_result(AddressRemoval *removal, Function *function, SplitFunction *split) {
  PointerLayout *layout = &split->result.layout;
  if (function->result.kind != TYPE_ADDRESS)
    return;
  *layout = pointer_layout(points_to_set(removal->points_to, function), false);
  function->result = layout->part_count == 1 ? layout->parts[0] : (Type){.kind = TYPE_VOID};
  if (layout->part_count == 1)
    return;
  Record *record = program_add_record(removal->program, "result", function->location);
  for (size_t i = 0; i < layout->part_count; i++)
    split->result.parts[i] =
        program_add_field(removal->program, record, part_name(removal->program, "result", i),
                          layout->parts[i], function->location);
  split->result_record = record;
}

// The statements still number the locals as before.
static void split_function(AddressRemoval *removal, Function *function) {
  SplitFunction *split = g_new(SplitFunction, 1);
  *split = (SplitFunction){.parameter_count = function->parameter_count,
                           .local_count = function->local_count,
                           .first_part = g_new(size_t, function->local_count),
                           .layouts = g_new0(PointerLayout *, function->local_count)};
  split_result(removal, function, split);
  for (size_t i = 0; i < split->local_count; i++)
    if (function->locals[i].type.kind == TYPE_ADDRESS) {
      split->layouts[i] = g_new(PointerLayout, 1);
      *split->layouts[i] =
          pointer_layout(points_to_set(removal->points_to, &function->locals[i]), false);
    }
  g_autofree Local *locals = g_steal_pointer(&function->locals);
  function->local_count = 0;
  for (size_t i = 0; i < split->local_count; i++) {
    const PointerLayout *layout = split->layouts[i];
    split->first_part[i] = function->local_count;
    for (size_t part = 0; part < (layout ? layout->part_count : 1); part++)
      function_add_local(function, part_name(removal->program, locals[i].name, part),
                         layout ? layout->parts[part] : locals[i].type);
    if (i == split->parameter_count && split->result_record)
      function_add_local(function, NULL, type_reference_to(split->result_record));
    if (i == split->parameter_count)
      function->parameter_count = function->local_count - 1;
  }
  g_hash_table_insert(removal->functions, function, split);
}

static void split_function_free(SplitFunction *split) {
  for (size_t i = 0; i < split->local_count; i++)
    g_free(split->layouts[i]);
  g_free(split->layouts);
  g_free(split->first_part);
  g_free(split);
}

// ---- Operands

static const SplitFunction *split_of(const Rewriter *rewriter, const Function *function) {
  return g_hash_table_lookup(((const AddressRemoval *)rewriter->context)->functions, function);
}

static size_t renumber(const Rewriter *rewriter, size_t local) {
  return local == NO_INDEX ? NO_INDEX
                           : split_of(rewriter, rewriter->builder.function)->first_part[local];
}

static Operand scalar_operand(const Rewriter *rewriter, Operand operand) {
  operand.local = renumber(rewriter, operand.local);
  return operand;
}

static SplitPointer pointer_in_local(const Rewriter *rewriter, size_t local) {
  const Function *function = rewriter->builder.function;
  SplitPointer pointer = {.layout = *split_of(rewriter, function)->layouts[local]};
  for (size_t i = 0; i < pointer.layout.part_count; i++)
    pointer.parts[i] = operand_local(function, renumber(rewriter, local) + i);
  return pointer;
}

static SplitPointer pointer_operand(const Rewriter *rewriter, Operand operand) {
  if (operand.local == NO_INDEX)
    return pointer_constant(operand.constant);
  return operand.type.kind == TYPE_REFERENCE
             ? pointer_of_reference(scalar_operand(rewriter, operand))
             : pointer_in_local(rewriter, operand.local);
}

static void assign_to_target(Rewriter *rewriter, const Statement *statement, SplitPointer value,
                             int64_t bytes) {
  const SplitPointer target = pointer_in_local(rewriter, statement->target);
  pointer_assign(&rewriter->builder, &target, &value, bytes);
}

// Of two selectors, which are both unset or both set.
static Operand build_either(Builder *builder, Operand first, Operand second) {
  const Operand either = build_temporary(builder, first.type);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, either, first);
  build_branch(builder, first, OPERATOR_NOT_EQUAL, operand_constant(first.type, VALUE_UNSET), end);
  build_branch(builder, first, OPERATOR_EQUAL, operand_bool(false), end);
  build_copy(builder, either, second);
  graph_place(builder->graph, end);
  return either;
}

// Whether the reference that this part holds is selected, at any of its offsets.
static AnchoredPointee anchored_part(Builder *builder, Operand base, const SplitField *field,
                                     const SplitPointer *value, size_t part) {
  const PointerLayout *layout = &field->layout;
  AnchoredPointee pointee = {base, layout->parts[part].record, field->tokens[part], operand_none()};
  for (size_t i = 0; i < layout->pointees.count; i++) {
    if (layout->reference[i] != part)
      continue;
    const Operand selector = value->parts[layout->selector[i]];
    pointee.selector = operand_exists(pointee.selector)
                           ? build_either(builder, pointee.selector, selector)
                           : selector;
  }
  return pointee;
}

static SplitPointer load_pointer(Rewriter *rewriter, Operand base, const SplitField *field) {
  const AddressRemoval *removal = rewriter->context;
  Builder *builder = &rewriter->builder;
  SplitPointer value = {.layout = field->layout};
  for (size_t i = 0; i < field->layout.part_count; i++) {
    if (!field->parts[i])
      continue;
    Statement *load = build_value(builder, STATEMENT_LOAD, field->layout.parts[i], &value.parts[i]);
    load->left = base;
    load->field = field->parts[i];
  }
  for (size_t i = 0; i < field->layout.part_count; i++)
    if (!field->parts[i])
      value.parts[i] =
          anchors_load(removal->anchors, builder, anchored_part(builder, base, field, &value, i));
  return value;
}

static void store_pointer(Rewriter *rewriter, Operand base, const SplitField *field,
                          SplitPointer value) {
  const AddressRemoval *removal = rewriter->context;
  Builder *builder = &rewriter->builder;
  value = pointer_converted(builder, &field->layout, &value);
  for (size_t i = 0; i < field->layout.part_count; i++) {
    if (!field->parts[i]) {
      anchors_store(removal->anchors, builder, anchored_part(builder, base, field, &value, i),
                    value.parts[i]);
      continue;
    }
    Statement *store = build_statement(builder, STATEMENT_STORE);
    store->left = base;
    store->field = field->parts[i];
    store->right = value.parts[i];
  }
}

static Statement *keep_scalars(Rewriter *rewriter, const Statement *statement) {
  Statement *kept = rewriter_keep(rewriter, statement);
  kept->target = renumber(rewriter, kept->target);
  kept->caught = renumber(rewriter, kept->caught);
  for (size_t i = 0; i < statement_operand_count(kept); i++)
    *statement_operand(kept, i) = scalar_operand(rewriter, *statement_operand(kept, i));
  return kept;
}

// ---- Statements

static const char USES_NUMBER[] = "the use of a pointer that is made from a number";

static void access_pointee(Rewriter *rewriter, const Statement *access, Pointee pointee,
                           Operand base) {
  const AddressRemoval *removal = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Field *field = pointee_field(pointee, access);
  const SplitField *split = g_hash_table_lookup(removal->fields, field);
  if (!field) {
    build_unsupported(builder, operand_exists(access->index)
                                   ? "an array"
                                   : "memory that is used as another type");
  } else if (split && access->kind == STATEMENT_LOAD) {
    assign_to_target(rewriter, access, load_pointer(rewriter, base, split), 0);
  } else if (split) {
    store_pointer(rewriter, base, split, pointer_operand(rewriter, access->right));
  } else {
    Statement *kept = keep_scalars(rewriter, access);
    kept->left = base;
    kept->index = operand_none();
    kept->field = field;
    kept->fills_padding = false;
  }
}

static void free_pointee(Rewriter *rewriter, const Statement *release, Pointee pointee,
                         Operand base) {
  const AddressRemoval *removal = rewriter->context;
  if (pointee.offset == 0 &&
      points_to_storage(removal->points_to, pointee.record) == release->storage)
    keep_scalars(rewriter, release)->left = base;
  else
    build_check(&rewriter->builder, base, OPERATOR_EQUAL, operand_zero_like(base), FAULT_BAD_FREE);
}

// If the last pointee has no selector, its reference does for null what the address would do.
static void dispatch(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const SplitPointer base = pointer_operand(rewriter, statement->left);
  const PointerLayout *layout = &base.layout;
  const JumpTarget end = graph_mark(builder->graph);
  for (size_t i = 0; i < layout->pointees.count; i++) {
    const JumpTarget next = graph_mark(builder->graph);
    if (i + 1 < layout->pointees.count || layout->selector[i] != NO_INDEX)
      pointer_test_pointee(builder, &base, i, next);
    if (layout->pointees.members[i].record)
      (statement->kind == STATEMENT_FREE ? free_pointee : access_pointee)(
          rewriter, statement, layout->pointees.members[i], base.parts[layout->reference[i]]);
    else
      build_unsupported(builder, USES_NUMBER);
    build_jump(builder, end);
    graph_place(builder->graph, next);
  }
  if (layout->pointees.count == 0)
    pointer_test_null(builder, &base, end);
  if (statement->kind != STATEMENT_FREE)
    build_fault(builder, FAULT_NULL);
  graph_place(builder->graph, end);
}

static void rewrite_address(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const SplitPointer base = pointer_operand(rewriter, statement->left);
  const JumpTarget is_valid = graph_mark(builder->graph);
  int64_t bytes = 0;
  g_assert(statement->target != statement->left.local);
  if (!place_displacement(statement, &bytes)) {
    build_unsupported(builder, "an array");
    return;
  }
  pointer_test_null(builder, &base, is_valid);
  build_fault(builder, FAULT_NULL);
  graph_place(builder->graph, is_valid);
  for (size_t i = 0; i < base.layout.pointees.count; i++)
    if (!base.layout.pointees.members[i].record)
      build_guard(builder, base.parts[base.layout.selector[i]], OPERATOR_EQUAL, operand_bool(false),
                  USES_NUMBER);
  assign_to_target(rewriter, statement, base, bytes);
}

static void rewrite_reference(Rewriter *rewriter, const Statement *conversion, Operand target) {
  if (target.type.kind != TYPE_REFERENCE) {
    build_unsupported(&rewriter->builder, "a pointer that is used as a number");
    return;
  }
  const SplitPointer reference = pointer_of_reference(target);
  const SplitPointer value = pointer_operand(rewriter, conversion->left);
  pointer_check_set(&rewriter->builder, &value);
  pointer_assign(&rewriter->builder, &reference, &value, 0);
}

static void rewrite_branch(Rewriter *rewriter, const Statement *branch) {
  Builder *builder = &rewriter->builder;
  const SplitPointer left = pointer_operand(rewriter, branch->left),
                     right = pointer_operand(rewriter, branch->right);
  const JumpTarget holds = rewriter_target(rewriter, branch->next),
                   fails = rewriter_target(rewriter, branch->otherwise);
  if (branch->op > OPERATOR_NOT_EQUAL || operand_is_constant(branch->right, VALUE_UNSET)) {
    build_unsupported(builder, "the order of two pointers");
    return;
  }
  pointer_test_equal(builder, &left, &right, branch->op == OPERATOR_EQUAL ? fails : holds);
  build_jump(builder, branch->op == OPERATOR_EQUAL ? holds : fails);
}

static void rewrite_new(Rewriter *rewriter, const Statement *creation) {
  if (!points_to_follows(((const AddressRemoval *)rewriter->context)->points_to, creation)) {
    build_unsupported(&rewriter->builder, "an array, or a block of another size than its type");
    return;
  }
  const Operand block = build_temporary(&rewriter->builder, type_reference_to(creation->record));
  Statement *kept = rewriter_keep(rewriter, creation);
  kept->target = block.local;
  if (kept->storage == STORAGE_STATIC) // each attempt to free it has become a fault
    kept->storage = STORAGE_COLLECTED;
  anchors_note_new(((const AddressRemoval *)rewriter->context)->anchors, &rewriter->builder, block);
  assign_to_target(rewriter, creation, pointer_of_reference(block), 0);
}

static void rewrite_call(Rewriter *rewriter, const Statement *call) {
  Builder *builder = &rewriter->builder;
  const SplitFunction *callee = split_of(rewriter, call->callee);
  g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(Operand));
  g_assert(call->handler == NO_INDEX);
  for (size_t i = 0; i < call->argument_count; i++) {
    const PointerLayout *layout = callee->layouts[1 + i];
    SplitPointer value = {.layout.part_count = 1,
                          .parts = {scalar_operand(rewriter, call->arguments[i])}};
    if (layout) {
      value = pointer_operand(rewriter, call->arguments[i]);
      value = pointer_converted(builder, layout, &value);
    }
    g_array_append_vals(arguments, value.parts, value.layout.part_count);
  }
  Operand holder = operand_none();
  if (callee->result_record) {
    holder = build_new(builder, type_reference_to(callee->result_record), STORAGE_COLLECTED, 0);
    g_array_append_val(arguments, holder);
  }
  const Operand result = build_call(builder, scalar_operand(rewriter, call->left), call->callee,
                                    (const Operand *)arguments->data);
  if (call->target == NO_INDEX)
    return;
  if (callee->result_record)
    assign_to_target(rewriter, call, load_pointer(rewriter, holder, &callee->result), 0);
  else if (callee->result.layout.part_count > 0)
    assign_to_target(rewriter, call, (SplitPointer){callee->result.layout, {result}}, 0);
  else
    build_copy(builder, operand_local(builder->function, renumber(rewriter, call->target)), result);
}

static void rewrite_return(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const SplitFunction *split = split_of(rewriter, builder->function);
  const SplitPointer value = pointer_operand(rewriter, statement->left);
  Operand result = operand_none();
  if (split->result_record)
    store_pointer(rewriter, operand_local(builder->function, builder->function->parameter_count),
                  &split->result, value);
  else
    result = pointer_converted(builder, &split->result.layout, &value).parts[0];
  build_statement(builder, STATEMENT_RETURN)->left = result;
}

static bool mentions_address(const Rewriter *rewriter, const Statement *statement) {
  bool mentions = statement->target != NO_INDEX &&
                  split_of(rewriter, rewriter->builder.function)->layouts[statement->target];
  for (size_t i = 0; i < statement_operand_count(statement); i++)
    mentions |= statement_operand(statement, i)->type.kind == TYPE_ADDRESS;
  return mentions;
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  const AddressRemoval *removal = rewriter->context;
  Builder *builder = &rewriter->builder;
  const bool mentions = mentions_address(rewriter, statement);
  if (removal->breaks_lines && builder->function->is_constructor)
    build_unsupported(builder,
                      "a list that the client can walk, and that holds more than its nodes");
  else if (statement->kind == STATEMENT_PRIMITIVE)
    build_unsupported(builder, primitive_name(statement->primitive));
  else if (statement->kind == STATEMENT_CALL)
    rewrite_call(rewriter, statement);
  else if (!mentions)
    keep_scalars(rewriter, statement);
  else if (statement->kind == STATEMENT_CONVERT &&
           !split_of(rewriter, builder->function)->layouts[statement->target])
    rewrite_reference(rewriter, statement,
                      operand_local(builder->function, renumber(rewriter, statement->target)));
  else if (statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT)
    assign_to_target(rewriter, statement, pointer_operand(rewriter, statement->left), 0);
  else if (statement->kind == STATEMENT_LOAD || statement->kind == STATEMENT_STORE ||
           statement->kind == STATEMENT_FREE)
    dispatch(rewriter, statement);
  else if (statement->kind == STATEMENT_ADDRESS)
    rewrite_address(rewriter, statement);
  else if (statement->kind == STATEMENT_BRANCH)
    rewrite_branch(rewriter, statement);
  else if (statement->kind == STATEMENT_NEW)
    rewrite_new(rewriter, statement);
  else if (statement->kind == STATEMENT_RETURN)
    rewrite_return(rewriter, statement);
  else if (statement->kind == STATEMENT_STRING || statement->kind == STATEMENT_OUTPUT)
    build_unsupported(builder, "this use of a string");
  else
    build_unsupported(builder, "arithmetic on this pointer");
}

// ---- The pass

static void check_lines(AddressRemoval *removal, Correspondence *lines) {
  g_autoptr(GPtrArray) fields = correspondence_fields(lines);
  FOR_EACH (const Field, field, fields)
    removal->breaks_lines |= points_to_set(removal->points_to, field)->count > 1;
  FOR_EACH_VALUE (const FieldPair, pair, lines->fields)
    removal->breaks_lines |=
        !field_node(pair->field[SIDE_SUPER]) || !field_node(pair->field[SIDE_SUB]);
  if (removal->breaks_lines) {
    g_array_set_size(lines->roots, 0);
    g_array_set_size(lines->fields, 0);
  }
}

void remove_addresses(Program *program, SubtypeClaim *claim) {
  g_autoptr(PointsTo) points_to = points_to_new(program, claim);
  g_autoptr(GHashTable) fields = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GHashTable) functions =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)split_function_free);
  AddressRemoval removal = {program, points_to, NULL, fields, functions, false};
  find_nodes(&removal, claim);
  g_autoptr(Anchors) anchors = anchors_new(program, claim, points_to);
  removal.anchors = anchors;
  check_lines(&removal, claim->declared);
  FOR_EACH (Field, field, program->fields)
    if (field->type.kind == TYPE_ADDRESS)
      split_field(&removal, field);
  FOR_EACH (Function, function, program->functions)
    split_function(&removal, function);
  FOR_EACH (Function, function, program->functions)
    function_rewrite(function, rewrite, &removal);
  FOR_EACH (Field, field, program->fields)
    if (field->type.kind == TYPE_ADDRESS) {
      const SplitField *split = g_hash_table_lookup(fields, field);
      field->type = split->layout.parts[split->own];
    }
}
