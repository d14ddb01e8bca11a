// Reads object graphs off a heap, and builds them into one.
#include "smt/integer/object_graph.h"

#include "base/each.h"

enum { MAX_OBJECTS = 24 };

struct ObjectGraphs {
  Quantities *pool;
  GPtrArray *all;          // ObjectGraph
  GPtrArray *plain_values; // Record
};

static bool holds_object(const Field *field) {
  return type_is_pointer(field->type);
}

static bool tells_copies_apart(const Function *method, const Record *class) {
  for (size_t i = 0; i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    if (statement->kind == STATEMENT_STORE && class_extends(class, statement->field->owner) &&
        !(method->is_constructor && statement->left.local == 0))
      return true;
    if (statement->kind == STATEMENT_BRANCH && type_is_object(statement->left.type) &&
        statement->left.local != NO_INDEX && statement->right.local != NO_INDEX &&
        (!type_object(statement->left.type) ||
         class_extends(class, type_object(statement->left.type))))
      return true;
  }
  return false;
}

// The client compares the objects of the claim's own classes.
static bool is_plain_value(const Program *program, const SubtypeClaim *claim, const Record *class) {
  for (size_t side = 0; side < SIDE_COUNT; side++)
    for (const Record *base = claim->interface->classes[side]; base; base = base->base)
      if (class_extends(class, base))
        return false;
  FOR_EACH (const Function, method, program->functions)
    if (tells_copies_apart(method, class))
      return false;
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    if (tells_copies_apart(relation->holds, class))
      return false;
  return true;
}

static void graph_free(ObjectGraph *graph) {
  g_ptr_array_unref(graph->classes);
  g_array_unref(graph->links);
  g_ptr_array_unref(graph->fields);
  g_ptr_array_unref(graph->names);
  g_ptr_array_unref(graph->nulls);
  g_free(graph);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectGraph, graph_free)

ObjectGraphs *object_graphs_new(const Program *program, const SubtypeClaim *claim,
                                Quantities *pool) {
  ObjectGraphs *graphs = g_new(ObjectGraphs, 1);
  *graphs = (ObjectGraphs){pool, g_ptr_array_new_with_free_func((GDestroyNotify)graph_free),
                           g_ptr_array_new()};
  FOR_EACH (Record, class, program->classes)
    if (is_plain_value(program, claim, class))
      g_ptr_array_add(graphs->plain_values, class);
  return graphs;
}

void object_graphs_free(ObjectGraphs *graphs) {
  g_ptr_array_unref(graphs->all);
  g_ptr_array_unref(graphs->plain_values);
  g_free(graphs);
}

bool object_graphs_is_plain_value(const ObjectGraphs *graphs, const Record *class) {
  return g_ptr_array_find(graphs->plain_values, class, NULL);
}

static bool graph_equal(const ObjectGraph *a, const ObjectGraph *b) {
  return a->classes->len == b->classes->len &&
         memcmp(a->classes->pdata, b->classes->pdata, a->classes->len * sizeof(Record *)) == 0 &&
         (a->links->len == 0 ||
          memcmp(a->links->data, b->links->data, a->links->len * sizeof(size_t)) == 0);
}

typedef struct Capture {
  const ObjectGraphs *graphs;
  SymbolicHeap heap;
  ObjectGraph *graph;
  GPtrArray *objects;  // Quantity
  GPtrArray *prefixes; // such as "rect.", or NULL
  GPtrArray *declared; // Record: the type that its path has
} Capture;

// The number of the object. A plain value gets a new one each time, as if it were a copy.
static size_t meet(Capture *capture, const Quantity *object, const char *name, const Record *type) {
  guint index = 0;
  if (quantity_is(object, 0))
    return 0;
  const Record *class = symbolic_heap_class(capture->heap, object);
  if (!object_graphs_is_plain_value(capture->graphs, class) &&
      g_ptr_array_find(capture->objects, object, &index))
    return index + 1;
  g_ptr_array_add(capture->objects, (gpointer)object);
  g_ptr_array_add(capture->prefixes, name ? g_strconcat(name, *name ? "." : "", NULL) : NULL);
  g_ptr_array_add(capture->declared, (gpointer)(type ? type : class));
  g_ptr_array_add(capture->graph->classes, (gpointer) class);
  return capture->objects->len;
}

static void capture_fields(Capture *capture, size_t index, GPtrArray *values) {
  ObjectGraph *graph = capture->graph;
  const Record *class = graph->classes->pdata[index];
  const char *prefix = capture->prefixes->pdata[index];
  FOR_EACH (const Field, field, class->fields) {
    const Quantity *value =
        symbolic_heap_fields(capture->heap, capture->objects->pdata[index])[field->slot];
    bool is_nameable =
        prefix && class_find_field(capture->declared->pdata[index], NULL, field->name) == field;
    g_autofree char *name = is_nameable ? g_strconcat(prefix, field->name, NULL) : NULL;
    if (holds_object(field)) {
      size_t link = meet(capture, value, name, type_object(field->type));
      g_array_append_val(graph->links, link);
      if (name)
        g_ptr_array_add(graph->nulls, g_strconcat(name, link ? " != null" : " == null", NULL));
    } else {
      g_ptr_array_add(graph->fields, (gpointer)field);
      g_ptr_array_add(graph->names, g_steal_pointer(&name));
      g_ptr_array_add(values, (gpointer)value);
    }
  }
}

const ObjectGraph *object_graphs_capture(ObjectGraphs *graphs, SymbolicHeap heap,
                                         const Quantity *object, GHashTable *taken,
                                         GPtrArray *values, const char **why) {
  g_autoptr(ObjectGraph) graph = g_new(ObjectGraph, 1);
  *graph =
      (ObjectGraph){g_ptr_array_new(), g_array_new(false, false, sizeof(size_t)), g_ptr_array_new(),
                    g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  g_autoptr(GPtrArray) prefixes = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) declared = g_ptr_array_new();
  Capture capture = {graphs, heap, graph, objects, prefixes, declared};
  meet(&capture, object, "", NULL);
  for (size_t i = 0; i < objects->len; i++) {
    bool is_shared = !g_hash_table_add(taken, objects->pdata[i]) &&
                     !object_graphs_is_plain_value(graphs, graph->classes->pdata[i]);
    if (is_shared || i == MAX_OBJECTS) {
      *why = is_shared ? "two of the client's objects may share a part"
                       : "an object may hold too many others";
      return NULL;
    }
    capture_fields(&capture, i, values);
  }
  FOR_EACH (const ObjectGraph, known, graphs->all)
    if (graph_equal(known, graph))
      return known;
  g_ptr_array_add(graphs->all, graph);
  return g_steal_pointer(&graph);
}

GPtrArray *object_graph_variables(const ObjectGraph *graph, Quantities *pool, size_t group) {
  GPtrArray *variables = g_ptr_array_new();
  FOR_EACH (const Field, field, graph->fields)
    g_ptr_array_add(variables,
                    (gpointer)quantity_variable(pool, field->type.kind, group, variables->len));
  return variables;
}

const Quantity *object_graph_build(const ObjectGraph *graph, Quantities *pool,
                                   const GPtrArray *values, SymbolicHeap heap) {
  const Quantity *objects[MAX_OBJECTS + 1] = {quantity_constant(pool, TYPE_REFERENCE, 0)};
  for (size_t i = 0; i < graph->classes->len; i++)
    objects[1 + i] = symbolic_heap_allocate(heap, pool, graph->classes->pdata[i]);
  size_t links = 0, used = 0;
  for (size_t i = 0; i < graph->classes->len; i++) {
    const Record *class = graph->classes->pdata[i];
    FOR_EACH (const Field, field, class->fields)
      symbolic_heap_fields(heap, objects[1 + i])[field->slot] =
          holds_object(field) ? objects[g_array_index(graph->links, size_t, links++)]
                              : values->pdata[used++];
  }
  return objects[1];
}
