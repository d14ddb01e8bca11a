#include "front/java/operand.h"

JavaOperand *java_operand_new(const char *name) {
  JavaOperand *operand = g_new(JavaOperand, 1);
  *operand = (JavaOperand){.name = g_strdup(name),
                           .compiled = class_store_new_empty(name),
                           .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return operand;
}

void java_operand_free(JavaOperand *operand) {
  if (!operand)
    return;
  class_store_free(operand->compiled);
  g_hash_table_unref(operand->sources);
  g_free(operand->class);
  g_free(operand->name);
  g_free(operand);
}
