// Which records get an anchor is a guess. A wrong one stops a run, and never changes it.
#include "ir/passes/anchors.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/memory.h"

struct Anchors {
  PointsTo *points_to;
  GHashTable *ghosts; // Record -> its Field in a class; NULL for the class itself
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
    for (size_t i = 0; !interface->passes_objects && i < set->count; i++) {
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
    if (ghost || object == class) {
      g_hash_table_insert(anchors->ghosts, (gpointer)object, ghost);
      class_give_receivers(class);
    }
  }
}

// With several client objects, a node could not tell whose head it points to.
Anchors *anchors_new(Program *program, const SubtypeClaim *claim, PointsTo *points_to) {
  const Interface *interface = claim->interface;
  Anchors *anchors = g_new(Anchors, 1);
  *anchors = (Anchors){points_to, g_hash_table_new(NULL, NULL)};
  FOR_EACH (const Field, field, program->fields) {
    const PointeeSet *set = points_to_set(points_to, field);
    for (size_t i = 0; !interface->passes_objects && i < set->count; i++) {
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
  g_free(anchors);
}

bool anchors_cover(const Anchors *anchors, const Field *field, const Record *object) {
  return needs_anchor(anchors->points_to, field, object) &&
         (object == field->record || g_hash_table_contains(anchors->ghosts, object));
}

Operand anchors_load(const Anchors *anchors, Builder *builder, Operand holder,
                     const Record *object) {
  const Operand self = operand_local(builder->function, 0);
  const Field *ghost = g_hash_table_lookup(anchors->ghosts, object);
  if (holder.type.record == object)
    return holder;
  if (self.type.record == (ghost ? ghost->record : object))
    return ghost ? build_load(builder, self, ghost) : self;
  build_unsupported(builder, "a pointer to a head, in a function that no operation calls");
  return operand_constant(type_reference_to(object), 0);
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
  graph_place(builder->graph, is_taken);
}
