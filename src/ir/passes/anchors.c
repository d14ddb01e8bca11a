// Which records get an anchor is a guess. A wrong one stops a run, and never changes it.
#include "ir/passes/anchors.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/memory.h"

struct Anchors {
  PointsTo *points_to;
  GHashTable *ghosts; // Record -> its Field in a class; NULL for the class itself
  GHashTable *tokens; // class -> its Field
};

static bool creates(const Statement *statement, const void *record) {
  return statement->kind == STATEMENT_NEW && statement->record == record;
}

static bool any_creates(const GPtrArray *operations, Side side, const Record *record) {
  FOR_EACH (const Operation, operation, operations)
    if (operation->method[side] && call_graph_find(operation->method[side], creates, record))
      return true;
  return false;
}

static bool only_constructors_create(const Interface *interface, const Record *record) {
  return !any_creates(interface->methods, SIDE_SUPER, record) &&
         !any_creates(interface->methods, SIDE_SUB, record);
}

// Whether the field may point into a record that methods create, and that is another than this.
static bool also_leads_to_items(const Interface *interface, const PointeeSet *set,
                                const Record *record) {
  for (size_t i = 0; i < set->count; i++)
    if (set->members[i].record && set->members[i].record != record &&
        !only_constructors_create(interface, set->members[i].record))
      return true;
  return false;
}

// A bare link that is allocated as a head looks like a node, until it is seen to share its ring.
GPtrArray *anchors_find_heads(const Program *program, const SubtypeClaim *claim,
                              PointsTo *points_to) {
  const Interface *interface = claim->interface;
  GPtrArray *heads = g_ptr_array_new();
  FOR_EACH (const Field, field, program->fields) {
    const PointeeSet *set = points_to_set(points_to, field);
    for (size_t i = 0; i < set->count; i++) {
      const Record *record = set->members[i].record;
      if (record && points_to_storage(points_to, record) == STORAGE_MALLOC &&
          !g_ptr_array_find(heads, record, NULL) && only_constructors_create(interface, record) &&
          (record->is_node ? also_leads_to_items(interface, set, record)
                           : !only_constructors_create(interface, field->record)))
        g_ptr_array_add(heads, (gpointer)record);
    }
  }
  return heads;
}

// An object's field with one pointee is followed by scalarize_objects as it is.
static bool needs_anchor(PointsTo *points_to, const Field *field, const Record *object) {
  return object && !object->is_node &&
         (field_node(field) || points_to_set(points_to, field)->count > 1);
}

static Field *add_token(Program *program, Record *class) {
  Record *record = program_add_record(program, "token", class->location);
  record->is_node = true;
  Field *token =
      program_add_field(program, class, "token", type_reference_to(record), class->location);
  token->offset = SIZE_MAX / 2;
  return token;
}

static void add_ghost(Anchors *anchors, Program *program, const Interface *interface,
                      const Record *object) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    Record *class = (Record *)interface->classes[side];
    Field *ghost = NULL;
    if (any_creates(interface->constructors, side, object) ||
        any_creates(interface->methods, side, object)) {
      ghost = program_add_field(program, class, object->name, type_reference_to(object),
                                object->location);
      ghost->offset = SIZE_MAX / 2; // no address leads there
      ghost->is_ghost = true;
    }
    if (ghost && interface->passes_objects && !g_hash_table_contains(anchors->tokens, class))
      g_hash_table_insert(anchors->tokens, class, add_token(program, class));
    if (ghost || (object == class && !interface->passes_objects)) {
      g_hash_table_insert(anchors->ghosts, (gpointer)object, ghost);
      class_give_receivers(class);
    }
  }
}

Anchors *anchors_new(Program *program, const SubtypeClaim *claim, PointsTo *points_to) {
  const Interface *interface = claim->interface;
  Anchors *anchors = g_new(Anchors, 1);
  *anchors = (Anchors){points_to, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
  FOR_EACH (const Field, field, program->fields) {
    const PointeeSet *set = points_to_set(points_to, field);
    for (size_t i = 0; i < set->count; i++) {
      const Record *object = set->members[i].record;
      if (needs_anchor(points_to, field, object) && object != field->record &&
          !g_hash_table_contains(anchors->ghosts, object) && field_node(field))
        add_ghost(anchors, program, interface, object);
    }
  }
  return anchors;
}

void anchors_free(Anchors *anchors) {
  g_hash_table_unref(anchors->ghosts);
  g_hash_table_unref(anchors->tokens);
  g_free(anchors);
}

bool anchors_cover(const Anchors *anchors, const Field *field, const Record *object) {
  return needs_anchor(anchors->points_to, field, object) &&
         (object == field->record || g_hash_table_contains(anchors->ghosts, object));
}

static const Field *token_of(const Anchors *anchors, const Record *object) {
  const Field *ghost = g_hash_table_lookup(anchors->ghosts, object);
  return ghost ? g_hash_table_lookup(anchors->tokens, ghost->record) : NULL;
}

Type anchors_token(const Anchors *anchors, const Field *field, const Record *object) {
  const Field *token = object == field->record ? NULL : token_of(anchors, object);
  return token ? token->type : (Type){.kind = TYPE_VOID};
}

// ---- Statements

static const char OTHER_HEAD[] = "a pointer to a second head of this kind";

// The parameter that is the client's other object, if this is a driver that has one; else `this`.
static Operand other_object(const Function *function) {
  for (size_t i = function->parameter_count; i > 0; i--)
    if (type_equal(function->locals[i].type, function->locals[0].type))
      return operand_local(function, i);
  return operand_local(function, 0);
}

static Operand load_anchor(const Anchors *anchors, Builder *builder, AnchoredPointee pointee,
                           Operand client_object) {
  const Field *ghost = g_hash_table_lookup(anchors->ghosts, pointee.object);
  if (pointee.holder.type.record == pointee.object)
    return pointee.holder;
  if (client_object.type.record == (ghost ? ghost->record : pointee.object))
    return ghost ? build_load(builder, client_object, ghost) : client_object;
  build_unsupported(builder, "a pointer to a head, in a function that no operation calls");
  return operand_constant(type_reference_to(pointee.object), 0);
}

// An unset selector may be copied, so it must not be tested.
static void skip_unless_selected(Builder *builder, Operand selector, JumpTarget end) {
  build_branch(builder, selector, OPERATOR_NOT_EQUAL, operand_constant(selector.type, VALUE_UNSET),
               end);
  build_branch(builder, selector, OPERATOR_EQUAL, operand_bool(true), end);
}

Operand anchors_load(const Anchors *anchors, Builder *builder, AnchoredPointee pointee) {
  const Operand self = operand_local(builder->function, 0), other = other_object(builder->function);
  const Operand anchor = load_anchor(anchors, builder, pointee, self);
  if (!pointee.token || anchor.local == NO_INDEX)
    return anchor;
  const Field *own = token_of(anchors, pointee.object);
  const JumpTarget end = graph_mark(builder->graph);
  skip_unless_selected(builder, pointee.selector, end);
  const Operand token = build_load(builder, pointee.holder, pointee.token);
  build_branch(builder, token, OPERATOR_NOT_EQUAL, build_load(builder, self, own), end);
  build_guard(builder, token, OPERATOR_EQUAL, build_load(builder, other, own), OTHER_HEAD);
  if (other.local != self.local)
    build_copy(builder, anchor, load_anchor(anchors, builder, pointee, other));
  graph_place(builder->graph, end);
  return anchor;
}

static void store_token(const Anchors *anchors, Builder *builder, AnchoredPointee pointee,
                        Operand reference) {
  const Operand objects[] = {operand_local(builder->function, 0), other_object(builder->function)};
  const JumpTarget end = graph_mark(builder->graph);
  build_store(builder, pointee.holder, pointee.token, operand_constant(pointee.token->type, 0));
  skip_unless_selected(builder, pointee.selector, end);
  for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
    const JumpTarget next = graph_mark(builder->graph);
    const Operand anchor = load_anchor(anchors, builder, pointee, objects[i]);
    if (anchor.local == NO_INDEX)
      break;
    build_branch(builder, reference, OPERATOR_EQUAL, anchor, next);
    build_store(builder, pointee.holder, pointee.token,
                build_load(builder, objects[i], token_of(anchors, pointee.object)));
    build_jump(builder, end);
    graph_place(builder->graph, next);
  }
  build_unsupported(builder, OTHER_HEAD);
  graph_last(builder->graph)->is_guarded = true;
  graph_place(builder->graph, end);
}

// The references are known while scalarizing, so without a token mostly nothing is left of this.
void anchors_store(const Anchors *anchors, Builder *builder, AnchoredPointee pointee,
                   Operand reference) {
  if (pointee.token) {
    store_token(anchors, builder, pointee, reference);
    return;
  }
  const Operand selector = pointee.selector;
  const JumpTarget fits = graph_mark(builder->graph);
  build_branch(builder, selector, OPERATOR_NOT_EQUAL, operand_constant(selector.type, VALUE_UNSET),
               fits);
  build_branch(builder, reference, OPERATOR_NOT_EQUAL,
               load_anchor(anchors, builder, pointee, operand_local(builder->function, 0)), fits);
  build_guard(builder, selector, OPERATOR_EQUAL, operand_bool(false), OTHER_HEAD);
  graph_place(builder->graph, fits);
}

void anchors_note_new(const Anchors *anchors, Builder *builder, Operand block) {
  const Operand self = operand_local(builder->function, 0);
  const Field *ghost = g_hash_table_lookup(anchors->ghosts, block.type.record);
  if (!ghost || self.type.record != ghost->record)
    return;
  const JumpTarget is_taken = graph_mark(builder->graph);
  build_branch(builder, build_load(builder, self, ghost), OPERATOR_EQUAL, operand_zero_like(block),
               is_taken);
  build_store(builder, self, ghost, block);
  const Field *token = token_of(anchors, block.type.record);
  if (token) {
    build_branch(builder, build_load(builder, self, token), OPERATOR_EQUAL,
                 operand_constant(token->type, 0), is_taken);
    build_store(builder, self, token, build_new(builder, token->type, STORAGE_COLLECTED, 0));
  }
  graph_place(builder->graph, is_taken);
}
