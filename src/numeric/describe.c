// The numbers of a structure, for reading.
#include "numeric/domain.h"

#include "base/each.h"

GArray *numbers_constraints(const Structure *structure) {
  if (!structure->layout->domain)
    return linear_system_new();
  g_autoptr(Structure) settled = structure_copy(structure);
  numbers_settle(settled);
  GArray *system = polyhedron_constraints(settled->numbers);
  settled->numbers = NULL;
  numbers_settle(settled);
  for (guint i = system->len; i-- > 0;)
    if (polyhedron_entails(settled->numbers, &g_array_index(system, LinearConstraint, i)))
      g_array_remove_index(system, i);
  return system;
}

typedef struct DimensionNames {
  const Vocabulary *vocabulary;
  NumbersStyle style;
} DimensionNames;

static void print_dimension(Dimension dimension, const void *data, GString *out) {
  const DimensionNames *names = data;
  if (dimension < FIRST_SIZE && names->style.int_names)
    g_string_append(out, names->style.int_names[dimension]);
  else if (dimension < FIRST_SIZE)
    g_string_append(out, ints_name(names->vocabulary, dimension));
  else if (names->style.node_names)
    g_string_append_printf(out, "|%s|", names->style.node_names[dimension - FIRST_SIZE]);
  else
    g_string_append_printf(out, "|%s%u|", names->style.node_prefix, dimension - FIRST_SIZE);
}

GPtrArray *numbers_describe(const Structure *structure, NumbersStyle style) {
  g_autoptr(GArray) system = numbers_constraints(structure);
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH_VALUE (const LinearConstraint, constraint, system) {
    GString *line = g_string_new(NULL);
    linear_print(constraint, style.equals_sign, print_dimension,
                 &(DimensionNames){structure_vocabulary(structure), style}, line);
    g_ptr_array_add(lines, g_string_free(line, false));
  }
  return lines;
}

char *numbers_to_string(const Structure *structure, NumbersStyle style) {
  if (!structure->layout->domain)
    return NULL;
  g_autoptr(GPtrArray) lines = numbers_describe(structure, style);
  g_ptr_array_add(lines, NULL);
  return lines->len > 1 ? g_strjoinv(", ", (char **)lines->pdata) : NULL;
}
