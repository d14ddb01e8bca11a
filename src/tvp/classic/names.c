// Names, sets of names, and foreach.
//
// Parameters and loop variables are looked up in an environment, so they are scoped lexically and
// replaced all at once: an argument is never mistaken for a parameter that is spelt the same.
#include "tvp/classic/elaborate.h"

#include "tvp/preprocessor/input_limits.h"

// An ordered set of interned names.
typedef struct NameSet {
  GPtrArray *members;
  GHashTable *index;
} NameSet;

static NameSet *name_set_new(void) {
  NameSet *set = g_new(NameSet, 1);
  *set = (NameSet){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  return set;
}

static void name_set_free(NameSet *set) {
  g_ptr_array_unref(set->members);
  g_hash_table_unref(set->index);
  g_free(set);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameSet, name_set_free)

static void name_set_add(NameSet *set, const char *name) {
  if (g_hash_table_add(set->index, (char *)name))
    g_ptr_array_add(set->members, (char *)name);
}

static void clear_global(void *global) {
  g_array_unref(((GlobalClause *)global)->bindings);
}

void elaborator_init(Elaborator *elaborator, Reporter *reporter, ClassicTree *tree,
                     FormulaScope scope) {
  *elaborator = (Elaborator){
      .reporter = reporter,
      .tree = tree,
      .scope = scope,
      .sets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)name_set_free),
      .globals = g_array_new(false, false, sizeof(GlobalClause)),
      .variables = g_array_sized_new(false, false, sizeof(Variable), 16),
      .definitions = g_hash_table_new(NULL, NULL),
      .instances = g_hash_table_new(g_str_hash, g_str_equal),
      .spelling = g_string_new(NULL),
      .filled = g_string_new(NULL),
      .call = g_string_new(NULL),
  };
  g_array_set_clear_func(elaborator->globals, clear_global);
  g_array_append_vals(elaborator->variables, scope.variables, (guint)scope.variable_count);
}

void elaborator_clear(Elaborator *elaborator) {
  g_hash_table_unref(elaborator->sets);
  g_array_unref(elaborator->globals);
  g_array_unref(elaborator->variables);
  g_hash_table_unref(elaborator->definitions);
  g_hash_table_unref(elaborator->instances);
  g_string_free(elaborator->spelling, true);
  g_string_free(elaborator->filled, true);
  g_string_free(elaborator->call, true);
}

bool elaborator_spend(Elaborator *elaborator, size_t offset, size_t steps) {
  elaborator->steps += steps;
  if (elaborator->steps > LIMIT_EXPANSION_STEPS)
    reporter_fatal(elaborator->reporter, offset,
                   "expanding sets, foreach and actions passes the limit of %d steps",
                   LIMIT_EXPANSION_STEPS);
  return !elaborator->reporter->stopped;
}

// Names

bool environment_binds(const Environment *environment, const char *variable) {
  while (environment && environment->variable != variable)
    environment = environment->outer;
  return environment != NULL;
}

static const char *substitute(Elaborator *elaborator, const char *identifier,
                              const Environment *environment) {
  for (size_t passed = 0; environment; environment = environment->outer) {
    if (environment->variable == identifier)
      return environment->value;
    elaborator->steps += ++passed % 32 == 0;
  }
  return holes_fill_name(elaborator, identifier);
}

static void spell(Elaborator *elaborator, const NameSyntax *name, const Environment *environment) {
  GString *out = elaborator->spelling;
  g_string_append(out, substitute(elaborator, name->text, environment));
  for (const GSList *part = name->parts; part && out->len <= LIMIT_NAME_BYTES; part = part->next) {
    g_string_append_c(out, part == name->parts ? '[' : ',');
    spell(elaborator, part->data, environment);
  }
  if (name->parts)
    g_string_append_c(out, ']');
}

const char *elaborate_name(Elaborator *elaborator, const NameSyntax *name,
                           const Environment *environment) {
  if (name->quoted)
    return name->text;
  if (!name->parts)
    return substitute(elaborator, name->text, environment);
  g_string_truncate(elaborator->spelling, 0);
  spell(elaborator, name, environment);
  elaborator_spend(elaborator, name->offset, 1 + elaborator->spelling->len / 8);
  if (elaborator->spelling->len > LIMIT_NAME_BYTES)
    reporter_fatal(elaborator->reporter, name->offset,
                   "this name passes the limit of %d characters", LIMIT_NAME_BYTES);
  return g_string_chunk_insert_const(elaborator->tree->strings, elaborator->spelling->str);
}

// Sets

// A parameter may name a set. If its argument is no set, the name means what it says.
static const NameSet *find_set(Elaborator *elaborator, const NameSyntax *name,
                               const Environment *environment) {
  const char *meant = elaborate_name(elaborator, name, environment);
  const NameSet *set = g_hash_table_lookup(elaborator->sets, meant);
  if (!set)
    set = g_hash_table_lookup(elaborator->sets, name->text);
  if (!set) {
    g_autoptr(GPtrArray) candidates = sorted_keys(elaborator->sets);
    reporter_unknown(elaborator->reporter, name->offset, "set", meant, candidates);
  }
  return set;
}

static void add_names(Elaborator *elaborator, const GSList *names, const Environment *environment,
                      NameSet *result) {
  for (; names; names = names->next) {
    const NameSyntax *name = names->data;
    if (!elaborator_spend(elaborator, name->offset, 4))
      return;
    name_set_add(result, elaborate_name(elaborator, name, environment));
  }
}

static void add_members(Elaborator *elaborator, const SetSyntax *set,
                        const Environment *environment, NameSet *result);

static void add_comprehension(Elaborator *elaborator, const SetSyntax *set,
                              const Environment *environment, NameSet *result) {
  g_autoptr(GPtrArray) range = elaborate_set(elaborator, set->loop.set, environment);
  for (guint i = 0; i < range->len && !elaborator->reporter->stopped; i++) {
    Environment inner = {set->loop.variable->text, range->pdata[i], environment};
    add_names(elaborator, set->members, &inner, result);
  }
}

// Adds the members of `left` that are in `right`, or those that are not.
static void add_filtered(Elaborator *elaborator, const SetSyntax *set,
                         const Environment *environment, NameSet *result) {
  g_autoptr(GPtrArray) left = elaborate_set(elaborator, set->left, environment);
  g_autoptr(NameSet) right = name_set_new();
  add_members(elaborator, set->right, environment, right);
  if (!elaborator_spend(elaborator, set->offset, left->len))
    return;
  for (guint i = 0; i < left->len; i++)
    if ((bool)g_hash_table_contains(right->index, left->pdata[i]) ==
        (set->kind == SET_INTERSECTION))
      name_set_add(result, left->pdata[i]);
}

static void add_members(Elaborator *elaborator, const SetSyntax *set,
                        const Environment *environment, NameSet *result) {
  if (!elaborator_spend(elaborator, set->offset, 4))
    return;
  switch (set->kind) {
  case SET_NAMED: {
    const NameSet *named = find_set(elaborator, set->name, environment);
    if (named && elaborator_spend(elaborator, set->offset, named->members->len))
      for (guint i = 0; i < named->members->len; i++)
        name_set_add(result, named->members->pdata[i]);
    break;
  }
  case SET_LISTED:
    add_names(elaborator, set->members, environment, result);
    break;
  case SET_COMPREHENSION:
    add_comprehension(elaborator, set, environment, result);
    break;
  case SET_UNION:
    add_members(elaborator, set->left, environment, result);
    add_members(elaborator, set->right, environment, result);
    break;
  case SET_DIFFERENCE:
  case SET_INTERSECTION:
    add_filtered(elaborator, set, environment, result);
    break;
  }
}

GPtrArray *elaborate_set(Elaborator *elaborator, const SetSyntax *set,
                         const Environment *environment) {
  if (set->kind == SET_NAMED) {
    const NameSet *named = find_set(elaborator, set->name, environment);
    return named ? g_ptr_array_ref(named->members) : g_ptr_array_new();
  }
  g_autoptr(NameSet) result = name_set_new();
  add_members(elaborator, set, environment, result);
  return g_ptr_array_ref(result->members);
}

static NameSet *set_named(Elaborator *elaborator, const char *interned) {
  NameSet *set = g_hash_table_lookup(elaborator->sets, interned);
  if (!set) {
    set = name_set_new();
    g_hash_table_insert(elaborator->sets, (char *)interned, set);
  }
  return set;
}

void elaborate_set_declaration(Elaborator *elaborator, const Item *item) {
  g_autoptr(GPtrArray) members = elaborate_set(elaborator, item->loop.set, NULL);
  NameSet *set = set_named(elaborator, item->name->text);
  if (elaborator_spend(elaborator, item->offset, members->len))
    for (guint i = 0; i < members->len; i++)
      name_set_add(set, members->pdata[i]);
}

void elaborator_add_member(Elaborator *elaborator, const char *set, const char *member) {
  GStringChunk *strings = elaborator->tree->strings;
  NameSet *named = set_named(elaborator, g_string_chunk_insert_const(strings, set));
  if (member)
    name_set_add(named, g_string_chunk_insert_const(strings, member));
}

// foreach

void elaborate_items(Elaborator *elaborator, const GSList *items, const Environment *environment,
                     ItemVisitor *visit, void *data) {
  for (; items; items = items->next) {
    const Item *item = items->data;
    if (!elaborator_spend(elaborator, item->offset, 1))
      return;
    if (item->kind != ITEM_FOREACH) {
      visit(elaborator, item, environment, data);
      continue;
    }
    const NameSyntax *variable = item->loop.variable;
    if (environment_binds(environment, variable->text) &&
        elaborator_spend(elaborator, item->offset, 16))
      reporter_warning(elaborator->reporter, variable->offset,
                       "this '%s' hides an outer one; TVLA would use the outer one in the loop",
                       variable->text);
    g_autoptr(GPtrArray) range = elaborate_set(elaborator, item->loop.set, environment);
    for (guint i = 0; i < range->len && elaborator_spend(elaborator, item->offset, 1); i++) {
      Environment inner = {item->loop.variable->text, range->pdata[i], environment};
      elaborate_items(elaborator, item->body, &inner, visit, data);
    }
  }
}
