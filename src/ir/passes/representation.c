#include "ir/passes/representation.h"

#include "base/each.h"
#include "ir/boxes.h"

size_t layouts_main_class(const Layouts *layouts, ClassSet set) {
  size_t best = MAX_MEMBERS;
  FOR_EACH_CLASS (number, set)
    if (best == MAX_MEMBERS ||
        layouts->classes[number].representation < layouts->classes[best].representation)
      best = number;
  return best;
}

ClassRepresentation layouts_representation(const Layouts *layouts, ClassSet set) {
  const size_t main = layouts_main_class(layouts, set);
  return main == MAX_MEMBERS ? AS_NOTHING : layouts->classes[main].representation;
}

// Objects and exceptions tell their class, so a variable can hold several kinds of them.
bool layouts_is_foreign(const Layouts *layouts, ClassSet set, size_t class) {
  const ClassRepresentation own = layouts->classes[class].representation;
  return own == AS_OBJECT || own == AS_EXCEPTION ? own != layouts_representation(layouts, set)
                                                 : class != layouts_main_class(layouts, set);
}

Type layouts_type(const Layouts *layouts, Type declared, ClassSet set) {
  if (declared.kind != TYPE_REFERENCE)
    return declared;
  const size_t main = layouts_main_class(layouts, set);
  switch (layouts_representation(layouts, set)) {
  case AS_DATUM:
    return (Type){.kind = TYPE_DATA};
  case AS_NUMBER:
    return box_field(class_flow_class(layouts->flow, main)->record)->type;
  case AS_NODE:
    return type_reference_to(layouts->classes[main].record);
  case AS_OBJECT:
    return type_reference_to(class_set_next(set, main + 1) == MAX_MEMBERS
                                 ? layouts->classes[main].record
                                 : layouts->object);
  case AS_EXCEPTION:
    return (Type){.kind = TYPE_EXCEPTION};
  case AS_FLAG:
    return (Type){.kind = TYPE_BOOL};
  default:
    return (Type){.kind = TYPE_VOID};
  }
}

// ---- Which class is held how

// The classes that an object of this one leads to, in one step or more.
static ClassSet find_reached(const ClassFlow *flow, size_t start) {
  ClassSet reached = {0};
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(size_t));
  g_array_append_val(pending, start);
  for (guint i = 0; i < pending->len; i++) {
    const FlowClass *class = class_flow_class(flow, g_array_index(pending, size_t, i));
    // The record may have gained fields since, of which the flow knows nothing.
    for (guint slot = 0; slot < class->declared->len; slot++) {
      const Field *field = class->record->fields->pdata[slot];
      FOR_EACH_CLASS (held, class->fields[slot])
        if (class->is_read[slot] && !field->leads_back && !class_set_has(reached, held)) {
          class_set_add(&reached, held);
          g_array_append_val(pending, held);
        }
    }
  }
  return reached;
}

static ClassRepresentation plain_representation(const FlowClass *class) {
  const Field *content = class->record->box ? box_field(class->record) : NULL;
  if (class->is_global || class->is_thrown)
    return class->is_global ? AS_NOTHING : AS_EXCEPTION;
  if (class->record->box && !content)
    return AS_FLAG;
  if (content && content->type.kind == TYPE_INT)
    return AS_NUMBER;
  return content && content->type.kind == TYPE_DATA ? AS_DATUM : AS_OBJECT;
}

ClassRepresentation class_representation(const ClassFlow *flow, size_t class) {
  const ClassRepresentation plain = plain_representation(class_flow_class(flow, class));
  if (plain != AS_OBJECT || class_flow_class(flow, class)->record->box)
    return plain;
  for (size_t number = FIRST_CLASS; number < flow->classes->len; number++) {
    const ClassSet reached = find_reached(flow, number);
    if (class_set_has(reached, number) && class_set_has(reached, class))
      return AS_NODE;
  }
  return AS_OBJECT;
}

// ---- Records

// The sides share no class, and all of one side extend its Object.
static const Record *root_of(const Record *record) {
  while (record->base)
    record = record->base;
  return record;
}

// The client's class on the side that has this record or global.
static Record *client_of(const Interface *interface, const Record *record) {
  const Record *sub = interface->classes[SIDE_SUB];
  const Field *object = sub->fields->pdata[0];
  const Record *owner = record->owner ? record->owner : record;

  return (Record *)
      interface->classes[root_of(owner) == object->type.record ? SIDE_SUB : SIDE_SUPER];
}

static bool is_client(const Interface *interface, const Record *record) {
  return record == interface->classes[SIDE_SUPER] || record == interface->classes[SIDE_SUB];
}

static void add_record(Layouts *layouts, Program *program, const Interface *interface,
                       size_t number) {
  ClassLayout *layout = &layouts->classes[number];
  const Record *old = class_flow_class(layouts->flow, number)->record;
  if (is_client(interface, old)) {
    layout->record = (Record *)old;
  } else if (layout->representation == AS_EXCEPTION) {
    layout->exception = (int64_t)program_add_exception(program, (Exception){.name = old->name});
  } else if (layout->representation == AS_NODE) {
    layout->record = program_add_record(program, old->name, old->location);
    layout->record->is_node = true;
    g_ptr_array_add(client_of(interface, old)->nested, layout->record);
  } else if (layout->representation == AS_OBJECT) {
    layout->record = program_add_class(program, old->name, old->location);
    layout->record->base = layouts->object;
  }
}

// One field that is still to be added.
typedef struct PlannedField {
  const Field **place;
  Record *record;
  const char *name;
  Type type;
  const Field *old;
} PlannedField;

// A global, and the one outer object of all nodes, belong to the client's object.
static void plan_fields(Layouts *layouts, Program *program, const Interface *interface,
                        size_t number, GArray *planned) {
  ClassLayout *layout = &layouts->classes[number];
  const FlowClass *class = class_flow_class(layouts->flow, number);
  layout->fields = g_new0(const Field *, class->record->fields->len);
  FOR_EACH (const Field, field, class->record->fields) {
    const bool is_moved =
        class->is_global || (layout->representation == AS_NODE && field->leads_back);
    const PlannedField plan = {
        &layout->fields[field_index],
        is_moved ? client_of(interface, class->record) : layout->record,
        is_moved ? program_name(program, "%s.%s", class->record->name, field->name) : field->name,
        layouts_type(layouts, field->type, class->fields[field_index]), field};
    if (plan.record && class->is_read[field_index] && plan.type.kind != TYPE_VOID)
      g_array_append_val(planned, plan);
  }
}

// The client's classes keep their records, so their old fields are read before any is replaced.
Layouts *layouts_new(Program *program, const Interface *interface, const ClassFlow *flow) {
  Layouts *layouts = g_new(Layouts, 1);
  *layouts =
      (Layouts){flow, g_new0(ClassLayout, flow->classes->len),
                program_add_record(program, "Object", interface->classes[SIDE_SUB]->location)};
  for (size_t number = FIRST_CLASS; number < flow->classes->len; number++)
    layouts->classes[number].representation = class_representation(flow, number);
  g_autoptr(GArray) planned = g_array_new(false, false, sizeof(PlannedField));
  for (size_t number = FIRST_CLASS; number < flow->classes->len; number++)
    add_record(layouts, program, interface, number);
  for (size_t number = FIRST_CLASS; number < flow->classes->len; number++)
    plan_fields(layouts, program, interface, number, planned);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    g_ptr_array_set_size(interface->classes[side]->fields, 0);
  FOR_EACH_VALUE (const PlannedField, plan, planned) {
    Field *field =
        program_add_field(program, plan->record, plan->name, plan->type, plan->old->location);
    field->leads_back = plan->old->leads_back;
    *plan->place = field;
  }
  return layouts;
}

void layouts_free(Layouts *layouts) {
  if (!layouts)
    return;
  for (size_t number = FIRST_CLASS; number < layouts->flow->classes->len; number++)
    g_free(layouts->classes[number].fields);
  g_free(layouts->classes);
  g_free(layouts);
}
