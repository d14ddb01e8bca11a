#include "figure/heap_scene.h"

#include "base/each.h"
#include "figure/text.h"
#include "figure/topology.h"
#include "figure/value_objects.h"
#include "ir/words.h"
#include "run/strings.h"

enum { MOST_CELLS = 2000, MOST_ELEMENTS = 6, MOST_CHARACTERS = 12, MOST_IN_A_ROW = 32 };

HeapScene *heap_scene_new(Scene *scene, const Heap *heap, Selection selection) {
  HeapScene *drawing = g_new(HeapScene, 1);
  *drawing = (HeapScene){.scene = scene,
                         .heap = heap,
                         .selection = selection,
                         .references = g_array_new(FALSE, FALSE, sizeof(Value)),
                         .cells = g_hash_table_new(NULL, NULL),
                         .unfolded = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  return drawing;
}

void heap_scene_free(HeapScene *drawing) {
  g_array_unref(drawing->references);
  g_hash_table_unref(drawing->cells);
  g_hash_table_unref(drawing->unfolded);
  g_free(drawing);
}

// ---- Values

// The block that a value points into, or 0. Of the bytes of an address, the first stands for it.
static Value target_of(const HeapScene *drawing, Type type, Value value) {
  if (drawing->program && is_value_object(drawing->heap, type, value))
    return 0;
  const bool is_later_byte = type_is_byte(type) && address_offset(value) % (int)sizeof(void *) != 0;
  return type_is_pointer(type) && value != VALUE_UNSET && !is_later_byte ? address_cell(value) : 0;
}

static char *value_text(const HeapScene *drawing, Type type, Value value) {
  if (drawing->program && is_value_object(drawing->heap, type, value))
    return value_object_text(drawing->program, drawing->heap, type, value);
  if (value == VALUE_UNSET && type_may_be_unset(type))
    return g_strdup("unset");
  if (value == 0 && type.kind != TYPE_BOOL && (type.kind != TYPE_INT || type.is_function))
    return g_strdup("null");
  if (type.is_function)
    return g_strdup("a function");
  if (type_is_pointer(type))
    return g_strdup_printf("%#" G_GINT64_MODIFIER "x", address_number(value));
  if (type.kind == TYPE_DATA && !type.is_string)
    return text_with_subscript("d", (size_t)value);
  GString *text = g_string_new(NULL);
  plain_value_format(type, value, text);
  return g_string_free(text, FALSE);
}

static size_t heap_of(const HeapScene *drawing, Side side) {
  return MIN((size_t)side, drawing->scene->heap_count - 1);
}

static Mark mark_of(const HeapScene *drawing, Side side, Value holder, const Field *field,
                    Value target) {
  return drawing->marker ? drawing->marker(drawing, side, holder, field, target) : MARK_NONE;
}

// ---- Cells

static size_t count_ints(const Cell *cell) {
  size_t count = 0;
  FOR_EACH (const Field, field, cell_fields(cell))
    count += field->type.kind == TYPE_INT;
  return count;
}

// The field that is written inside a cell: its first data, or else its first int.
static const Field *inner_field(const HeapScene *drawing, const Cell *cell) {
  if (cell->record->is_array)
    return NULL;
  for (size_t i = 0; drawing->program && i < cell->length; i++)
    if (is_value_object(drawing->heap, cell_field(cell, i)->type, cell->fields[i]))
      return cell_field(cell, i);
  if (drawing->program && count_ints(cell) > 1) // such as a size and a modification count
    return NULL;
  const Field *found = NULL;
  for (size_t i = MIN(cell_fields(cell)->len, cell->length); i-- > 0;) {
    const Field *field = cell_fields(cell)->pdata[i];
    if (field->type.kind == TYPE_DATA ||
        (field->type.kind == TYPE_INT && !field->type.is_function && !strchr(field->name, '[') &&
         (found == NULL || found->type.kind == TYPE_INT)))
      found = field;
  }
  return cell->length > cell_fields(cell)->len ? NULL : found;
}

// Such as "d1 d2 · ·". An element that leads to a cell has an arrow too.
static char *array_label(const HeapScene *drawing, const Cell *cell) {
  GString *label = g_string_new(NULL);
  for (size_t i = 0; i < MIN(cell->length, MOST_IN_A_ROW); i++) {
    const Type type = cell_field(cell, i)->type;
    g_autofree char *text =
        target_of(drawing, type, cell->fields[i]) != 0 ? g_strdup("•")
        : (type_is_pointer(type) || type.kind == TYPE_DATA) && cell->fields[i] == 0
            ? g_strdup("·")
            : value_text(drawing, type, cell->fields[i]);
    g_string_append_printf(label, "%s%s", i > 0 ? " " : "", text);
  }
  g_string_prepend_c(g_string_append(label, cell->length > MOST_IN_A_ROW ? " …]" : "]"), '[');
  return g_string_free(label, FALSE);
}

static char *cell_label(const HeapScene *drawing, const Cell *cell) {
  if (cell->record->is_array)
    return array_label(drawing, cell);
  const Field *inner = cell->freed ? NULL : inner_field(drawing, cell);
  if (inner == NULL || (inner->type.kind == TYPE_DATA && cell->fields[inner->slot] == 0))
    return g_strdup(" ");
  const Value value = cell->fields[inner->slot];
  return value == VALUE_UNSET && type_may_be_unset(inner->type)
             ? g_strdup("?")
             : value_text(drawing, inner->type, value);
}

size_t heap_scene_find(const HeapScene *drawing, Value block) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(drawing->cells, GSIZE_TO_POINTER(block))) - 1;
}

size_t heap_scene_cell(HeapScene *drawing, Side side, Value block) {
  if (heap_scene_find(drawing, block) != NO_CELL)
    return heap_scene_find(drawing, block);
  const Cell *cell = heap_cell(drawing->heap, block);
  g_autofree char *label = cell_label(drawing, cell);
  const size_t index = scene_add_cell(drawing->scene, heap_of(drawing, side), label,
                                      cell->freed ? CELL_FREED : CELL_SINGLE);
  g_hash_table_insert(drawing->cells, GSIZE_TO_POINTER(block), GSIZE_TO_POINTER(index + 1));
  g_array_append_val(drawing->references, block);
  if (cell->freed)
    scene_add_property(drawing->scene, index, cell->storage == STORAGE_STACK ? "ended" : "freed",
                       MARK_NONE);
  return index;
}

static bool is_drawn(const HeapScene *drawing, Side side, const Cell *cell, const Field *field) {
  const Record *class = drawing->classes[side];
  // A struct has the fields that any subclass adds, and a base class never uses those.
  const bool is_foreign =
      class && cell->record->is_node && field->owner != class && class_extends(field->owner, class);
  return !is_foreign && !field->leads_back && !patterns_match(drawing->selection.hide, field->name);
}

// ---- Variables

static const char *unfolded_name(const HeapScene *drawing, Value block) {
  return g_hash_table_lookup(drawing->unfolded, GSIZE_TO_POINTER(block));
}

// How a pointer to an unfolded block is written, or NULL. The caller frees it.
static char *variable_at(const HeapScene *drawing, Type type, Value block) {
  const char *name = unfolded_name(drawing, block);
  return name && (type.kind == TYPE_ADDRESS || drawing->program)
             ? g_strconcat(drawing->program ? "" : "&", name, NULL)
             : NULL;
}

// Such an array is written in one line, and needs no cell.
static bool is_array_of_values(const HeapScene *drawing, Value block) {
  const Cell *cell = block != 0 ? heap_cell(drawing->heap, block) : NULL;
  bool is_flat = cell && cell->record->is_array;
  for (size_t i = 0; is_flat && i < cell->length; i++)
    is_flat = target_of(drawing, cell_field(cell, i)->type, cell->fields[i]) == 0;
  return is_flat;
}

void heap_scene_add_variable(HeapScene *drawing, Side side, const char *name, Type type,
                             Value value, Mark mark) {
  const Value target = target_of(drawing, type, value);
  g_autofree char *variable = is_array_of_values(drawing, target)
                                  ? array_label(drawing, heap_cell(drawing->heap, target))
                                  : variable_at(drawing, type, target);
  if (patterns_match(drawing->selection.hide, name))
    return;
  if (target != 0 && !variable) {
    scene_add_variable(drawing->scene, heap_scene_cell(drawing, side, target), name, mark);
    return;
  }
  g_autofree char *text = variable ? g_strdup(variable) : value_text(drawing, type, value);
  g_autofree char *note = g_strdup_printf("%s = %s", name, text);
  scene_add_note(drawing->scene, heap_of(drawing, side), note, mark);
}

void heap_scene_unfold(HeapScene *drawing, Side side, Value object, const char *prefix) {
  const Cell *cell = heap_cell(drawing->heap, object);
  const Field *first = cell->length > 0 ? cell_field(cell, 0) : NULL;
  g_hash_table_insert(drawing->unfolded, GSIZE_TO_POINTER(object),
                      g_strconcat(prefix, first ? first->name : NULL, NULL));
  FOR_EACH (const Field, field, cell_fields(cell)) {
    const Value value = cell->fields[field->slot], target = target_of(drawing, field->type, value);
    g_autofree char *name = g_strconcat(prefix, field->name, NULL);
    if (!is_drawn(drawing, side, cell, field))
      continue;
    if (target != 0 && type_is_object(field->type) && !type_is_array(field->type) &&
        heap_cell(drawing->heap, target)->record != cell->record &&
        !unfolded_name(drawing, target)) {
      g_autofree char *inner = g_strconcat(name, ".", NULL);
      heap_scene_unfold(drawing, side, target, inner);
    } else {
      heap_scene_add_variable(drawing, side, name, field->type, value,
                              mark_of(drawing, side, object, field, target));
    }
  }
}

static void add_fields_as_variables(HeapScene *drawing, Side side, Value object, size_t first,
                                    const char *prefix) {
  const Cell *cell = heap_cell(drawing->heap, object);
  for (size_t slot = first; slot < cell->length; slot++) {
    const Field *field = cell_field(cell, slot);
    const Value value = cell->fields[slot];
    g_autofree char *name = g_strconcat(prefix, field->name, NULL);
    if (is_drawn(drawing, side, cell, field))
      heap_scene_add_variable(
          drawing, side, name, field->type, value,
          mark_of(drawing, side, object, field, target_of(drawing, field->type, value)));
  }
}

void heap_scene_unfold_once(HeapScene *drawing, Side side, Value object, const char *prefix) {
  g_hash_table_insert(drawing->unfolded, GSIZE_TO_POINTER(object),
                      *prefix ? g_strndup(prefix, strlen(prefix) - 1) : g_strdup("this"));
  add_fields_as_variables(drawing, side, object, 0, prefix);
}

// The first field only says whether the class is initialized. A library has no source text.
static void add_static_fields(HeapScene *drawing, Side side, const Global *statics) {
  const Source *source = statics->record->location.source;
  g_autofree char *prefix = g_strconcat(statics->name, ".", NULL);
  if (source && source->length > 0)
    add_fields_as_variables(drawing, side, heap_global(statics), 1, prefix);
}

void heap_scene_add_named_block(HeapScene *drawing, Side side, const char *name, Value block) {
  const Cell *cell = heap_cell(drawing->heap, block);
  if (patterns_match(drawing->selection.hide, name))
    return;
  const Field *field = cell->length == 1 ? cell_field(cell, 0) : NULL;
  if (!field || !g_str_equal(field->name, name) || heap_scene_find(drawing, block) != NO_CELL) {
    g_autofree char *address = g_strconcat("&", name, NULL);
    scene_add_variable(drawing->scene, heap_scene_cell(drawing, side, block), address, MARK_NONE);
    return;
  }
  g_hash_table_insert(drawing->unfolded, GSIZE_TO_POINTER(block), g_strdup(name));
  heap_scene_add_variable(
      drawing, side, name, field->type, cell->fields[0],
      mark_of(drawing, side, block, field, target_of(drawing, field->type, cell->fields[0])));
}

void heap_scene_add_globals(HeapScene *drawing, Side side, const GPtrArray *functions) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->global && !at->global->text && !function->is_driver &&
          g_hash_table_add(seen, (gpointer)at->global)) {
        if (drawing->program)
          add_static_fields(drawing, side, at->global);
        else
          heap_scene_add_named_block(drawing, side, at->global->name, heap_global(at->global));
      }
}

// ---- Fields

// Returns false unless the block is an array of characters that holds a string.
static bool add_string(const HeapScene *drawing, size_t index, Value block) {
  const Cell *cell = heap_cell(drawing->heap, block);
  g_autoptr(GString) text = g_string_new(NULL);
  if (cell->record->size != 1 || cell->length < 2 ||
      !memory_outcome_is_good(string_read(drawing->heap, block, MOST_CHARACTERS, text)))
    return false;
  g_autofree char *escaped = g_strescape(text->str, NULL);
  g_autofree char *quoted =
      g_strdup_printf("\"%s%s\"", escaped, text->len == MOST_CHARACTERS ? "…" : "");
  scene_add_property(drawing->scene, index, quoted, MARK_NONE);
  return true;
}

// `listed` counts the elements of arrays that are written beside the cell.
static void add_field(HeapScene *drawing, size_t index, size_t slot, size_t *listed) {
  Scene *scene = drawing->scene;
  const Value holder = g_array_index(drawing->references, Value, index);
  const Cell *cell = heap_cell(drawing->heap, holder);
  const Field *field = cell_field(cell, slot);
  const Side side = scene->heap_count == 1 ? SIDE_SUB : scene_cell(scene, index)->heap;
  const Value value = cell->fields[slot], target = target_of(drawing, field->type, value);
  if (!is_drawn(drawing, side, cell, field) ||
      ((type_is_byte(field->type) || cell->record->is_array) && target == 0))
    return;
  const Mark mark = mark_of(drawing, side, holder, field, target);
  const size_t width = cell_fields(cell)->len;
  g_autofree char *name = cell->length <= width && !cell->record->is_array ? g_strdup(field->name)
                          : width == 1 ? g_strdup_printf("[%zu]", slot)
                                       : g_strdup_printf("[%zu].%s", slot / width, field->name);
  g_autofree char *variable = variable_at(drawing, field->type, target);
  if (type_is_pointer(field->type) && (target != 0 || (!strchr(name, '[') && !drawing->program))) {
    const size_t number = scene_field(scene, name, FIELD_POINTER);
    g_array_index(scene->fields, SceneField, number).declared_in[heap_of(drawing, side)] = true;
    if (target != 0 && !variable) {
      scene_add_edge(scene, index, heap_scene_cell(drawing, side, target), number, mark);
      return;
    }
  }
  scene_cell(scene, index)->mark |= mark;
  if (field == inner_field(drawing, cell) ||
      (type_is_pointer(field->type) && value == 0 && !mark) ||
      (strchr(name, '[') && (value == VALUE_UNSET || (*listed)++ > MOST_ELEMENTS)))
    return;
  g_autofree char *text = variable ? g_strdup(variable) : value_text(drawing, field->type, value);
  g_autofree char *property = g_strdup_printf("%s=%s", name, text);
  scene_add_property(scene, index, strchr(name, '[') && *listed > MOST_ELEMENTS ? "…" : property,
                     mark);
}

// Following a field may add a cell, which then has its turn.
void heap_scene_follow(HeapScene *drawing) {
  while (drawing->followed < drawing->references->len) {
    const size_t index = drawing->followed++;
    const Value block = g_array_index(drawing->references, Value, index);
    const Cell *cell = heap_cell(drawing->heap, block);
    if (cell->freed || (!drawing->program && add_string(drawing, index, block)))
      continue;
    for (size_t slot = 0, listed = 0; slot < cell->length; slot++) {
      if (drawing->references->len > MOST_CELLS) {
        scene_add_note(drawing->scene, heap_of(drawing, SIDE_SUB), "more nodes than are drawn",
                       MARK_NONE);
        return;
      }
      add_field(drawing, index, slot, &listed);
    }
  }
}
