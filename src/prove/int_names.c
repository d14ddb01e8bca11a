// The names of a proof's ints for a reader of the classes.
#include "prove/proof.h"

// The counts that have a value at the place.
static GPtrArray *live_counts(const Proof *proof, const ProgramPoint *place) {
  GPtrArray *counts = g_ptr_array_new();
  FOR_EACH (ProgramVariable, x, proof->model->variables) {
    const bool is_live =
        x->kind != VARIABLE_LOCAL ||
        (place->at[x->side] && routine_is_live(place->routine[x->side], place->at[x->side], x));
    if (x->sort == SORT_COUNT && x->predicate && is_live)
      g_ptr_array_add(counts, x);
  }
  return counts;
}

static const char *source_name(const ProgramPoint *place, const ProgramVariable *x) {
  if (x->kind == VARIABLE_ARGUMENT)
    return call_case_argument_name(place->call_case, x);
  if (x->name)
    return x->name;
  return x->kind == VARIABLE_LOCAL && place->at[x->side]->kind == STATEMENT_RETURN ? "result"
                                                                                   : x->predicate;
}

char **proof_int_names(const Proof *proof, size_t label) {
  const Vocabulary *vocabulary = proof->analysis->vocabulary;
  const ProgramPoint place = proof_place(proof, label);
  char **names = g_new0(char *, ints_count(vocabulary) + 1);
  g_autoptr(GPtrArray) counts = live_counts(proof, &place);
  FOR_EACH (const ProgramVariable, x, counts) {
    const Dimension dimension = ints_find(vocabulary, x->predicate);
    const char *name = source_name(&place, x);
    if (dimension == NO_DIMENSION || !name || names[dimension])
      continue;
    bool is_shared = false;
    FOR_EACH (const ProgramVariable, y, counts)
      is_shared |= y != x && g_strcmp0(source_name(&place, y), name) == 0;
    const char *owner = proof->model->problem->interface->classes[x->side]->name;
    names[dimension] = is_shared && x->kind != VARIABLE_ARGUMENT
                           ? g_strconcat(owner, ".", name, NULL)
                           : g_strdup(name);
  }
  for (Dimension x = 0; x < ints_count(vocabulary); x++)
    if (!names[x])
      names[x] = g_strdup(ints_name(vocabulary, x));
  return names;
}
