// Virtual calls. Each name and descriptor that is called so, a *selector*, has one slot in the
// tables of all classes. So a call through an interface is like any other.
#include "front/java/side.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/call_graph.h"

#include <string.h>

// Beyond so many, a method is not translated. The JDK's collections need a few hundred.
enum { MAX_METHODS = 20000 };

typedef struct VirtualCall {
  const JavaClass *receiver;
  const JavaMethod *resolved;
  Function *stub;
  guint seen; // how many of the classes that are created have been given their method
} VirtualCall;

// ---- Selection (JVMS 5.4.5 and 5.4.6)

static int package_length(const JavaClass *class) {
  const char *end = strrchr(class->name, '/');
  return end ? (int)(end - class->name) : 0;
}

static bool is_of_package(const JavaMethod *method) {
  return !(method->member.flags & (ACCESS_PUBLIC | ACCESS_PROTECTED));
}

static bool may_override(const JavaClass *class, const JavaMethod *method) {
  return !is_of_package(method) ||
         (package_length(class) == package_length(method->class) &&
          strncmp(class->name, method->class->name, (size_t)package_length(class)) == 0);
}

static JavaMethod *select_in_classes(JavaSide *side, JavaClass *class, const JavaMethod *resolved) {
  if (!class)
    return NULL;
  JavaMethod *inherited = select_in_classes(side, class->base, resolved);
  JavaMethod *own =
      side_declared_method(side, class, resolved->member.name, resolved->member.descriptor);
  const bool overrides =
      own && !(own->member.flags & (ACCESS_PRIVATE | ACCESS_STATIC)) &&
      (may_override(class, resolved) || (inherited && may_override(class, inherited)));
  return overrides ? own : inherited;
}

// A native method of Object, such as getClass, is written anew for each class.
JavaMethod *side_select(JavaSide *side, JavaClass *class, const JavaMethod *resolved) {
  JavaMethod *method = select_in_classes(side, class, resolved);
  if (!method)
    method = side_interface_method(side, class, resolved->member.name, resolved->member.descriptor);
  if (!method || (method->member.flags & ACCESS_ABSTRACT))
    return NULL;
  const bool is_per_class = method->write == write_object_method ||
                            (!method->class->base && (method->member.flags & ACCESS_NATIVE));
  if (is_per_class && (method->class != class || method->write != write_object_method))
    return side_add_method(side, class, method->member, write_object_method);
  return method;
}

// ---- Slots and tables

static Function *give_up(Function *function, const char *construct) {
  Builder builder = builder_start(function);
  build_unsupported(&builder, construct);
  graph_last(builder.graph)->is_guarded = true;
  builder_finish(&builder);
  return function;
}

static size_t slot_of(JavaSide *side, const char *selector) {
  if (!g_hash_table_contains(side->slots, selector))
    g_hash_table_insert(side->slots, g_strdup(selector),
                        GSIZE_TO_POINTER(g_hash_table_size(side->slots) + 1));
  return GPOINTER_TO_SIZE(g_hash_table_lookup(side->slots, selector)) - 1;
}

const Function *side_virtual(JavaSide *side, JavaClass *receiver, JavaMethod *resolved) {
  g_autofree char *selector = g_strdup_printf(
      "%.*s.%s%s", is_of_package(resolved) ? package_length(resolved->class) + 1 : 0,
      resolved->class->name, resolved->member.name, resolved->member.descriptor);
  g_autofree char *key = g_strconcat(receiver->name, ".", selector, NULL);
  VirtualCall *call = g_hash_table_lookup(side->stubs, key);
  if (call)
    return call->stub;
  call = g_new(VirtualCall, 1);
  *call = (VirtualCall){receiver, resolved, side_declare(side, resolved), 0};
  call->stub->owner = receiver->record;
  call->stub->origin = ORIGIN_MODEL;
  call->stub->slot = slot_of(side, selector);
  g_ptr_array_add(side->owned, call);
  g_ptr_array_add(side->virtuals, call);
  g_hash_table_insert(side->stubs, g_steal_pointer(&key), call);
  return give_up(call->stub,
                 program_name(side->program, "the method %s of this class", resolved->member.name));
}

// Where a class has no method, its table gets the stub.
static bool fill_slots(JavaSide *side, VirtualCall *call) {
  const bool has_news = call->seen < side->created->len;
  for (; call->seen < side->created->len; call->seen++) {
    JavaClass *class = side->created->pdata[call->seen];
    GPtrArray *table = class->record->methods;
    const size_t slot = call->stub->slot;
    g_ptr_array_set_size(table, (gint)MAX(table->len, slot + 1));
    JavaMethod *method =
        java_class_extends(class, call->receiver) ? side_select(side, class, call->resolved) : NULL;
    if (method)
      table->pdata[slot] = (gpointer)side_function(side, method);
    else if (!table->pdata[slot])
      table->pdata[slot] = call->stub;
  }
  return has_news;
}

void side_complete(JavaSide *side) {
  for (bool has_news = true; has_news;) {
    for (; side->written < side->called->len; side->written++) {
      const JavaMethod *method = side->called->pdata[side->written];
      if (method->write == write_array_table)
        continue;
      if (side->written < MAX_METHODS && !side->error)
        method->write(side, method);
      else
        give_up(method->function, "a program with so many methods");
    }
    has_news = false;
    FOR_EACH (VirtualCall, call, side->virtuals)
      has_news |= fill_slots(side, call);
  }
  FOR_EACH (const JavaMethod, method, side->called)
    if (method->write == write_array_table)
      write_array_table(side, method);
}

void side_close_calls(const JavaSide *side, GPtrArray *functions) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  FOR_EACH (const JavaClass, class, side->created)
    g_ptr_array_add(classes, class->record);
  call_graph_close_over(classes, functions);
}
