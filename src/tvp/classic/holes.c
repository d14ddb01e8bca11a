// Fills the holes of the template that is being elaborated (template.h).
#include "tvp/classic/elaborate.h"

#include <string.h>

// What fills the hole that `hole` starts with, such as $2; NULL if there is none.
static const Filler *filler_at(const Elaborator *elaborator, const char *hole) {
  const int number = hole[1] - '0';
  return elaborator->template && number >= 1 && number <= MOST_FILLERS
             ? &elaborator->template->fillers[number]
             : NULL;
}

const char *holes_fill_name(Elaborator *elaborator, const char *identifier) {
  if (!elaborator->template || !strchr(identifier, '$'))
    return identifier;
  GString *name = g_string_truncate(elaborator->filled, 0);
  for (const char *next = identifier; *next; next++) {
    if (*next != '$') {
      g_string_append_c(name, *next);
      continue;
    }
    const Filler *filler = filler_at(elaborator, next++);
    g_assert(filler && (filler->kind == FILLER_NUMBER || filler->kind == FILLER_NAME));
    if (filler->kind == FILLER_NUMBER)
      g_string_append_printf(name, "%zu", filler->number);
    else
      g_string_append(name, filler->name);
  }
  return g_string_chunk_insert_const(elaborator->tree->strings, name->str);
}

Variable holes_fill_variable(Elaborator *elaborator, const NameSyntax *name) {
  return variable_named(holes_fill_name(elaborator, name->text));
}

const Formula *holes_formula(const Elaborator *elaborator, const NameSyntax *hole) {
  const Filler *filler = filler_at(elaborator, hole->text);
  g_assert(filler && filler->kind == FILLER_FORMULA && filler->formula);
  return filler->formula;
}

const Affine *holes_sum(const Elaborator *elaborator, const NameSyntax *name) {
  const Filler *filler = name->text[0] == '$' ? filler_at(elaborator, name->text) : NULL;
  return filler && filler->kind == FILLER_SUM ? filler->sum : NULL;
}
