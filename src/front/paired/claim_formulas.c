// Reads the %invariant and %brand lines of a %subtype claim.
//
// Their predicates are fields. A field's full name is Class.field or Class.Struct.field, where
// `sub` and `super` may stand for the class; any part before the last may be left out if that
// leaves no doubt.
#include "front/paired/claim_subtype.h"

#include "base/each.h"
#include "logic/formula.h"
#include "tvp/classic/load.h"

#include <string.h>

typedef struct Resolver {
  Front *front;
  SubtypeClaim *claim;
} Resolver;

// A field that formulas can read, with the parts of its name.
typedef struct NamedField {
  Side side;
  const Record *class;
  const Field *field;
} NamedField;

static void add_candidates(GArray *candidates, Side side, const Record *class, const Record *node) {
  const GPtrArray *fields = node ? node->fields : class->fields;
  for (size_t i = 0; i < fields->len; i++) {
    NamedField candidate = {side, class, fields->pdata[i]};
    if (class_find_field(class, node, candidate.field->name) == candidate.field)
      g_array_append_val(candidates, candidate);
  }
}

static GArray *list_candidates(const SubtypeClaim *claim) {
  GArray *candidates = g_array_new(false, false, sizeof(NamedField));
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    add_candidates(candidates, side, claim->interface->classes[side], NULL);
    g_autoptr(GPtrArray) held = held_classes(claim->interface->classes[side]);
    FOR_EACH (const Record, class, held)
      FOR_EACH (const Record, node, class->nested)
        add_candidates(candidates, side, class, node);
  }
  return candidates;
}

static const char *side_name(Side side) {
  return side == SIDE_SUB ? "sub" : "super";
}

// The name without "PART." at its start, or all of it.
static const char *skip_part(const char *name, const char *part) {
  size_t length = strlen(part);
  return g_str_has_prefix(name, part) && name[length] == '.' ? name + length + 1 : name;
}

static bool is_named(const NamedField *candidate, const char *name) {
  const char *rest = skip_part(name, side_name(candidate->side));
  if (rest == name)
    rest = skip_part(name, candidate->class->name);
  if (field_node(candidate->field))
    rest = skip_part(rest, field_node(candidate->field)->name);
  return g_str_equal(rest, candidate->field->name);
}

static char *full_name(const char *class, const Field *field) {
  return field_node(field) ? g_strjoin(".", class, field_node(field)->name, field->name, NULL)
                           : g_strjoin(".", class, field->name, NULL);
}

// Whether the %field lines make the two one predicate between calls.
static bool are_paired(const Correspondence *declared, const Field *super, const Field *sub) {
  FOR_EACH_VALUE (const FieldPair, pair, declared->fields)
    if (pair->field[SIDE_SUPER] == super && pair->field[SIDE_SUB] == sub)
      return true;
  FOR_EACH_VALUE (const RootPair, root, declared->roots)
    if (root->path[SIDE_SUPER].length == 1 && root->path[SIDE_SUPER].fields[0] == super &&
        root->path[SIDE_SUB].length == 1 && root->path[SIDE_SUB].fields[0] == sub)
      return true;
  return false;
}

// With no %field lines, an inherited field means the supertype's, which every state is read as.
static bool mean_the_same(const SubtypeClaim *claim, const NamedField *first,
                          const NamedField *second) {
  if (first->side == second->side)
    return first->field == second->field;
  return are_paired(claim->declared, first->field, second->field) ||
         (first->field == second->field && correspondence_is_empty(claim->declared));
}

static void report_unknown_field(Front *front, const GArray *candidates, Name name) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH_VALUE (const NamedField, candidate, candidates) {
    const Field *field = candidate->field;
    g_ptr_array_add(names, full_name(candidate->class->name, field));
    g_ptr_array_add(names, g_strjoin(".", candidate->class->name, field->name, NULL));
    if (field_node(field))
      g_ptr_array_add(names, g_strjoin(".", field_node(field)->name, field->name, NULL));
    g_ptr_array_add(names, g_strdup(field->name));
  }
  report_unknown(front->diagnostics, name, names, "'%s' is not a field of either class", name.text);
}

static bool find_field(const Resolver *resolver, Name name, Atom *atom) {
  g_autoptr(GArray) candidates = list_candidates(resolver->claim);
  const NamedField *found = NULL;
  FOR_EACH_VALUE (const NamedField, candidate, candidates) {
    if (!is_named(candidate, name.text))
      continue;
    if (found && !mean_the_same(resolver->claim, found, candidate)) {
      g_autofree char *one = full_name(side_name(found->side), found->field);
      g_autofree char *other = full_name(side_name(candidate->side), candidate->field);
      return front_error(resolver->front, name.location, "'%s' is ambiguous; write '%s' or '%s'",
                         name.text, one, other);
    }
    found = found ? found : candidate;
  }
  if (!found) {
    report_unknown_field(resolver->front, candidates, name);
    return false;
  }
  atom->side = found->side;
  atom->field = found->field;
  return true;
}

static bool check_field_type(const Front *front, const Atom *atom, Name name) {
  const Field *field = atom->field;
  bool is_node_data = field->type.kind == TYPE_DATA && field_node(field);
  if (atom->kind != ATOM_FIELD && !is_node_data)
    return front_error(front, name.location, "eq[...] and le[...] take a struct's data field");
  if (atom->kind == ATOM_FIELD && is_node_data)
    return front_error(front, name.location,
                       "data can only be compared: write eq[%s](v, w) or le[%s](v, w)", name.text,
                       name.text);
  if (!is_node_data && !type_is_node(field->type) && field->type.kind != TYPE_BOOL)
    return front_error(front, name.location,
                       "a formula cannot read '%s', of type %s; use %%relation", name.text,
                       type_name(field->type));
  return true;
}

static size_t declare_atom(SubtypeClaim *claim, Atom atom, const char *name, Location location) {
  FOR_EACH_VALUE (const Atom, earlier, claim->atoms)
    if (earlier->kind == atom.kind && earlier->side == atom.side && earlier->field == atom.field)
      return earlier->predicate;
  size_t arity = (field_node(atom.field) != NULL) + (atom.field->type.kind != TYPE_BOOL);
  // A field may be named like a built-in predicate, such as `ready`.
  g_autofree char *qualified = full_name(side_name(atom.side), atom.field);
  if (vocabulary_find(claim->vocabulary, name) != NO_PREDICATE)
    name = qualified;
  atom.predicate = vocabulary_add(claim->vocabulary, name, arity, location)->index;
  g_array_append_val(claim->atoms, atom);
  return atom.predicate;
}

static size_t resolve_predicate(const char *name, size_t arity, Location location, void *data) {
  (void)arity;
  const Resolver *resolver = data;
  Atom atom = {.kind = g_str_has_prefix(name, "eq[")   ? ATOM_EQUAL
                       : g_str_has_prefix(name, "le[") ? ATOM_LESS_EQUAL
                                                       : ATOM_FIELD};
  g_autofree char *field = atom.kind == ATOM_FIELD
                               ? g_strdup(name)
                               : g_strndup(name + strlen("eq["), strlen(name) - strlen("eq[]"));
  if (!find_field(resolver, (Name){field, location}, &atom) ||
      !check_field_type(resolver->front, &atom, (Name){field, location}))
    return NO_PREDICATE;
  return declare_atom(resolver->claim, atom, name, location);
}

static void read_formula_line(Front *front, SubtypeClaim *claim, const Preprocessed *file,
                              const Line *line) {
  if (!claim->vocabulary)
    claim->vocabulary = vocabulary_new();
  bool is_brand = line->kind == LINE_BRAND;
  Variable parameter = is_brand ? variable_named(line->second.text) : 0;
  FormulaScope scope = {.vocabulary = claim->vocabulary,
                        .resolve = resolve_predicate,
                        .data = &(Resolver){front, claim},
                        .variables = &parameter,
                        .variable_count = is_brand};
  const char *text = preprocessed_text(file);
  const Formula *formula = classic_read_formula(file, line->text.begin - text,
                                                line->text.end - text, &scope, front->diagnostics);
  if (!formula)
    return;
  if (is_brand && formula->free_count == 0)
    front_error(front, line->second.location, "the formula must say something about '%s'",
                line->second.text);
  ClaimFormula read = {is_brand ? front_keep_name(front, line->first.text) : NULL, formula,
                       span_text(line->text), line->location};
  g_array_append_val(is_brand ? claim->brands : claim->invariants, read);
}

void read_formula_lines(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax) {
  g_autoptr(GHashTable) brands = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const Line, line, syntax->lines) {
    if (line->kind == LINE_BRAND && !g_hash_table_add(brands, (char *)line->first.text))
      front_error(front, line->first.location, "brand '%s' is already declared", line->first.text);
    else if (line->kind == LINE_BRAND || line->kind == LINE_INVARIANT)
      read_formula_line(front, claim, syntax->file, line);
  }
}
