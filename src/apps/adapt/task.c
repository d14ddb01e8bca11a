// Reads the goals and the components off the two classes.
#include "apps/adapt/task.h"

#include "base/each.h"

enum { STEP_LIMIT = 20000, CALL_WORK = 16, MAX_CONSTANTS = 12 };

static void add_once(GPtrArray *list, gconstpointer item) {
  if (item && !g_ptr_array_find(list, item, NULL))
    g_ptr_array_add(list, (gpointer)item);
}

static GPtrArray *members_of(const Record *class) {
  GPtrArray *members = g_ptr_array_new();
  g_ptr_array_extend(members, class->constructors, NULL, NULL);
  g_ptr_array_extend(members, class->methods, NULL, NULL);
  return members;
}

static void add_used_classes(GPtrArray *classes, const Record *class) {
  add_once(classes, class->base);
  FOR_EACH (const Field, field, class->fields)
    add_once(classes, type_object(field->type));
  FOR_EACH (const Record, node, class->nested)
    FOR_EACH (const Field, field, node->fields)
      add_once(classes, type_object(field->type));
  g_autoptr(GPtrArray) members = members_of(class);
  FOR_EACH (const Function, method, members) {
    add_once(classes, type_object(method->result));
    for (size_t i = 0; i < method->local_count; i++)
      add_once(classes, type_object(method->locals[i].type));
    FOR_EACH_STATEMENT (const Statement, statement, method)
      add_once(classes, type_object(type_reference_to(statement->record)));
  }
}

static GPtrArray *classes_used_by(const Record *first, const Record *second) {
  GPtrArray *classes = g_ptr_array_new();
  add_once(classes, first);
  add_once(classes, second);
  FOR_EACH (const Record, class, classes)
    add_used_classes(classes, class);
  return classes;
}

GPtrArray *task_classes(const AdaptTask *task) {
  g_autoptr(GPtrArray) used = classes_used_by(task->old, task->new);
  GPtrArray *ordered = g_ptr_array_new();
  FOR_EACH (const Record, class, task->program->classes)
    if (g_ptr_array_find(used, class, NULL))
      add_once(ordered, class);
  return ordered;
}

// A constructor that it calls writes only to a new object.
static bool may_write(const Program *program, const Function *start) {
  g_autoptr(GPtrArray) first = g_ptr_array_new();
  add_once(first, start);
  g_autoptr(GPtrArray) methods = methods_reached(program, first);
  FOR_EACH (const Function, method, methods)
    FOR_EACH_STATEMENT (const Statement, statement, method)
      if (statement->kind == STATEMENT_FREE ||
          (statement->kind == STATEMENT_STORE &&
           !(method->is_constructor && statement->left.local == 0)))
        return true;
  return false;
}

static bool is_callable(const Function *method) {
  bool callable =
      method->visibility == VISIBILITY_PUBLIC && method->parameter_count <= ADAPT_MAX_PARAMETERS;
  for (size_t i = 0; callable && i < method->parameter_count; i++)
    callable = !type_is_node(parameter_type(method, i));
  return callable;
}

static void add_components(AdaptTask *task, const Record *class) {
  g_autoptr(GPtrArray) members = members_of(class);
  FOR_EACH (const Function, method, members) {
    Component component = {method, class,
                           type_is_plain(method->result) && !may_write(task->program, method)};
    if (is_callable(method))
      g_array_append_val(task->components, component);
  }
}

static void add_signature_classes(GPtrArray *classes, const Function *method) {
  add_once(classes, type_object(method->result));
  for (size_t i = 0; i < method->parameter_count; i++)
    add_once(classes, type_object(parameter_type(method, i)));
}

static void add_all_components(AdaptTask *task) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  add_once(classes, task->new);
  add_components(task, task->new);
  FOR_EACH (const Function, goal, task->goals)
    add_signature_classes(classes, goal);
  FOR_EACH_VALUE (const Component, component, task->components)
    add_signature_classes(classes, component->method);
  FOR_EACH (const Record, class, classes)
    if (!class_extends(task->new, class) && !class_extends(task->old, class))
      add_components(task, class);
}

static void scan_code(AdaptTask *task, const GPtrArray *classes) {
  g_autoptr(GArray) constants = g_array_new(false, false, sizeof(Value));
  FOR_EACH (const Record, class, classes) {
    g_autoptr(GPtrArray) members = members_of(class);
    FOR_EACH (const Function, method, members) {
      function_list_constants(method, constants);
      FOR_EACH_STATEMENT (const Statement, statement, method)
        task->orders_data |= statement_orders_data(statement);
    }
  }
  FOR_EACH_VALUE (const Value, constant, constants)
    if (*constant != 0 && *constant >= -G_MAXINT32 && *constant <= G_MAXINT32 &&
        task->constants->len < MAX_CONSTANTS)
      g_array_append_vals(task->constants, constant, 1);
}

AdaptTask *task_new(const Program *program, const Record *old, const Record *new, Budget *budget) {
  AdaptTask *task = g_new(AdaptTask, 1);
  *task = (AdaptTask){.program = program,
                      .old = old,
                      .new = new,
                      .goals = g_ptr_array_new(),
                      .components = g_array_new(false, false, sizeof(Component)),
                      .constants = g_array_new(false, false, sizeof(Value)),
                      .budget = budget,
                      .machine = machine_new()};
  g_autoptr(GPtrArray) members = members_of(old);
  FOR_EACH (const Function, method, members)
    if (method->visibility == VISIBILITY_PUBLIC)
      add_once(task->goals, method);
  add_all_components(task);
  g_autoptr(GPtrArray) own = classes_used_by(old, NULL);
  FOR_EACH (const Record, class, own)
    task->is_linked |= class->nested->len > 0;
  g_autoptr(GPtrArray) all = classes_used_by(old, new);
  scan_code(task, all);
  return task;
}

void task_free(AdaptTask *task) {
  g_ptr_array_unref(task->goals);
  g_array_unref(task->components);
  g_array_unref(task->constants);
  machine_free(task->machine);
  g_free(task);
}

const char *task_obstacle(const AdaptTask *task, const Function *goal) {
  if (goal->parameter_count > ADAPT_MAX_PARAMETERS)
    return "it has too many parameters";
  for (size_t i = 0; i <= goal->parameter_count; i++) {
    Type type = i == 0 ? goal->result : goal->locals[i].type;
    if (type_is_node(type))
      return "it takes or returns a node, which only its own class can name";
    if (i > 0 && goal->is_constructor && type_is_object(type))
      return "a client can pass a constructor only int, bool and data";
    if (type_object(type) && type_object(type) != task->old &&
        (class_extends(task->old, type_object(type)) ||
         class_extends(task->new, type_object(type))))
      return "it takes or returns the new class or a base class";
  }
  return NULL;
}

CallEnd task_call(AdaptTask *task, Heap *heap, const Record *class, const Function *method,
                  Value receiver, const Value *arguments) {
  if (method->is_constructor)
    receiver = heap_allocate(heap, class);
  else if (receiver == 0 || !class_extends(heap_cell(heap, receiver)->record, class))
    return (CallEnd){.status = STATUS_FAULTED};
  else
    method = heap_cell(heap, receiver)->record->methods->pdata[method->slot];
  CallEnd end = machine_call(task->machine, heap, method, receiver, arguments, STEP_LIMIT);
  task->work += CALL_WORK + task->machine->steps;
  if (method->is_constructor && end.status == STATUS_RETURNED)
    end.value = receiver;
  return end;
}
