// The closure of a set of methods under calls and `new`.
#include "preserve/census.h"

Census *census_new(const Revision *revision, Version version) {
  Census *census = g_new(Census, 1);
  *census = (Census){revision, version, g_array_new(false, false, sizeof(Instance)),
                     g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  return census;
}

void census_free(Census *census) {
  if (!census)
    return;
  g_array_unref(census->instances);
  g_ptr_array_unref(census->methods);
  g_hash_table_unref(census->known);
  g_free(census);
}

void census_add_instance(Census *census, Instance instance) {
  for (guint i = 0; i < census->instances->len; i++) {
    const Instance known = g_array_index(census->instances, Instance, i);
    if (known.written == instance.written && known.class == instance.class)
      return;
  }
  g_array_append_val(census->instances, instance);
}

void census_add_method(Census *census, const Method *method) {
  if (method && g_hash_table_add(census->known, (gpointer)method))
    g_ptr_array_add(census->methods, (gpointer)method);
}

bool instance_fits(Instance instance, const Class *type) {
  return class_extends(instance.class, type) || class_extends(instance.written, type);
}

static Instance created_by(const Census *census, const Method *method, const Class *written) {
  return (Instance){written,
                    revision_creates(census->revision, census->version, method->owner, written)};
}

bool census_may_receive(const Census *census, Instance instance, const Method *caller,
                        const Statement *call) {
  if (statement_constructs(call)) {
    const Instance created = created_by(census, caller, call->callee->owner);
    return instance.written == created.written && instance.class == created.class;
  }
  if (call->left.local == 0)
    return class_extends(instance.class, caller->owner);
  return instance_fits(instance, call->left.type.object);
}

static void scan_statement(Census *census, const Method *method, const Statement *statement,
                           InstanceTest *is_closed) {
  if (statement->kind == STATEMENT_NEW_OBJECT)
    census_add_instance(census, created_by(census, method, statement->created));
  for (guint i = 0; statement->kind == STATEMENT_CALL && i < census->instances->len; i++) {
    const Instance instance = g_array_index(census->instances, Instance, i);
    if (census_may_receive(census, instance, method, statement) &&
        !(is_closed && is_closed(census->revision, instance)))
      census_add_method(census, class_dispatch_substituted(instance.class, statement));
  }
}

void census_complete(Census *census, InstanceTest *is_closed) {
  guint known = 0;
  do {
    known = census->instances->len;
    for (guint m = 0; m < census->methods->len; m++) {
      const Method *method = census->methods->pdata[m];
      for (size_t s = 0; s < method->statement_count; s++)
        scan_statement(census, method, &method->statements[s], is_closed);
    }
  } while (known < census->instances->len);
}

Census *census_of_program(const Revision *revision, InstanceTest *is_closed) {
  Census *census = census_new(revision, VERSION_AFTER);
  census_add_method(census, revision->start);
  census_complete(census, is_closed);
  return census;
}

bool census_call_leaves(const Census *census, const Statement *statement) {
  if (statement->kind != STATEMENT_CALL || statement->callee->is_constructor)
    return false;
  for (guint i = 0; i < census->instances->len; i++)
    if (instance_fits(g_array_index(census->instances, Instance, i), statement->left.type.object))
      return false;
  return true;
}
