// The closure of a set of methods under calls and `new`.
#include "apps/preserve/reachable_classes.h"

ReachableClasses *reachable_classes_new(const Revision *revision, Version version) {
  ReachableClasses *reachable = g_new(ReachableClasses, 1);
  *reachable =
      (ReachableClasses){revision, version, g_array_new(false, false, sizeof(CreatedClass)),
                         g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  return reachable;
}

void reachable_classes_free(ReachableClasses *reachable) {
  if (!reachable)
    return;
  g_array_unref(reachable->instances);
  g_ptr_array_unref(reachable->methods);
  g_hash_table_unref(reachable->known);
  g_free(reachable);
}

void reachable_classes_add_instance(ReachableClasses *reachable, CreatedClass instance) {
  for (guint i = 0; i < reachable->instances->len; i++) {
    const CreatedClass known = g_array_index(reachable->instances, CreatedClass, i);
    if (known.written == instance.written && known.class == instance.class)
      return;
  }
  g_array_append_val(reachable->instances, instance);
}

void reachable_classes_add_method(ReachableClasses *reachable, const Function *method) {
  if (method && g_hash_table_add(reachable->known, (gpointer)method))
    g_ptr_array_add(reachable->methods, (gpointer)method);
}

bool instance_fits(CreatedClass instance, const Record *type) {
  return class_extends(instance.class, type) || class_extends(instance.written, type);
}

static CreatedClass created_by(const ReachableClasses *reachable, const Function *method,
                               const Record *written) {
  return (CreatedClass){
      written, revision_creates(reachable->revision, reachable->version, method->owner, written)};
}

bool reachable_classes_may_receive(const ReachableClasses *reachable, CreatedClass instance,
                                   const Function *caller, const Statement *call) {
  if (statement_constructs(call)) {
    const CreatedClass created = created_by(reachable, caller, call->callee->owner);
    return instance.written == created.written && instance.class == created.class;
  }
  if (call->left.local == 0)
    return class_extends(instance.class, caller->owner);
  return instance_fits(instance, type_object(call->left.type));
}

static void scan_statement(ReachableClasses *reachable, const Function *method,
                           const Statement *statement, InstanceTest *is_closed) {
  if (statement->kind == STATEMENT_NEW && !statement->record->is_node)
    reachable_classes_add_instance(reachable, created_by(reachable, method, statement->record));
  for (guint i = 0; statement->kind == STATEMENT_CALL && i < reachable->instances->len; i++) {
    const CreatedClass instance = g_array_index(reachable->instances, CreatedClass, i);
    if (reachable_classes_may_receive(reachable, instance, method, statement) &&
        !(is_closed && is_closed(reachable->revision, instance)))
      reachable_classes_add_method(reachable,
                                   class_dispatch_substituted(instance.class, statement));
  }
}

void reachable_classes_complete(ReachableClasses *reachable, InstanceTest *is_closed) {
  guint known = 0;
  do {
    known = reachable->instances->len;
    for (guint m = 0; m < reachable->methods->len; m++) {
      const Function *method = reachable->methods->pdata[m];
      for (size_t s = 0; s < method->statement_count; s++)
        scan_statement(reachable, method, &method->statements[s], is_closed);
    }
  } while (known < reachable->instances->len);
}

ReachableClasses *reachable_classes_of_program(const Revision *revision, InstanceTest *is_closed) {
  ReachableClasses *reachable = reachable_classes_new(revision, VERSION_AFTER);
  reachable_classes_add_method(reachable, revision->start);
  reachable_classes_complete(reachable, is_closed);
  return reachable;
}

bool reachable_classes_call_leaves(const ReachableClasses *reachable, const Statement *statement) {
  if (statement->kind != STATEMENT_CALL || statement->callee->is_constructor)
    return false;
  for (guint i = 0; i < reachable->instances->len; i++)
    if (instance_fits(g_array_index(reachable->instances, CreatedClass, i),
                      type_object(statement->left.type)))
      return false;
  return true;
}
