#include "prove/fused/formula.h"

#include "prove/abstractions/data.h"
#include "prove/abstractions/reachability.h"

const char *formula_variable(Script *script, Variable bound) {
  g_autofree char *name =
      g_strcanon(g_strdup(variable_name(bound)), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "$.", '_');
  return script_text(script, "v_%s", name);
}

static const Atom *atom_of(const Lowering *lowering, size_t predicate) {
  FOR_EACH_VALUE (const Atom, atom, lowering->model->problem->claim->atoms)
    if (atom->predicate == predicate)
      return atom;
  return NULL;
}

const Formula *formula_range(const FormulaTranslation *translation, const char *v) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (translation->sides[side])
      return roots_reach(translation->lowering, side, HOLDER_RECEIVER, NULL, v);
  return script_constant(translation->lowering->script, KLEENE_TRUE);
}

// The field of the receiver, or of any object that it holds.
static const Formula *translate_root(const Lowering *lowering, const Atom *atom, const char *v) {
  Script *script = lowering->script;
  const Formula *none = script_constant(script, KLEENE_FALSE), *roots = none;
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->field == atom->field &&
        variable->side == atom->side && variable->object->holder == HOLDER_RECEIVER &&
        (variable->sort == SORT_NODE || variable->sort == SORT_FLAG))
      roots =
          script_or(script, roots, FORMULA(script, v ? "$1($2)" : "$1()", variable->predicate, v));
  return roots == none ? script_constant(script, KLEENE_HALF) : roots;
}

// What the vocabulary cannot express is 1/2.
static const Formula *translate_atom(const Lowering *lowering, const Formula *formula) {
  Script *script = lowering->script;
  const Formula *unknown = script_constant(script, KLEENE_HALF);
  const Atom *atom = atom_of(lowering, formula->predicate);
  const char *v =
      formula->variable_count > 0 ? formula_variable(script, formula->variables[0]) : NULL;
  const char *w =
      formula->variable_count > 1 ? formula_variable(script, formula->variables[1]) : NULL;
  if (atom && lowering->encoding->claim_atom)
    return lowering->encoding->claim_atom(lowering, atom, v, w);
  if (!atom || !field_node(atom->field))
    return atom && atom->kind == ATOM_FIELD ? translate_root(lowering, atom, v) : unknown;
  const HeapField *field = model_heap_field(lowering->model, atom->side, atom->field);
  const char *f = field->predicate;
  if (atom->kind == ATOM_FIELD && field->sort == SORT_FLAG)
    return FORMULA(script, "$1($2)", f, v);
  if (atom->kind == ATOM_FIELD && type_is_node(atom->field->type)) {
    const Formula *edge = FORMULA(script, "$1($2, $3)", f, v, w);
    g_autoptr(GPtrArray) pins = side_pins(lowering, atom->side);
    FOR_EACH (const char, pin, pins)
      edge = FORMULA(script, "@1 | via[$2, $3]($4) & $3($5)", edge, f, pin, v, w);
    return edge;
  }
  if (atom->kind == ATOM_FIELD || field->sort != SORT_DATA ||
      field->data_class != sorted_class(lowering))
    return unknown;
  const Formula *order =
      FORMULA(script, atom->kind == ATOM_EQUAL ? "le($1, $2) & le($2, $1)" : "le($1, $2)", v, w);
  return FORMULA(script, "(nil[$1]($2) | nil[$1]($3) ? 1/2 : @4)", f, v, w, order);
}

// The side of a closure that is simply that of a list's link, for which `t` is exact.
static bool closes_list(const Lowering *lowering, const Formula *closure, Side *side) {
  const Formula *step = closure->kind == FORMULA_TC ? closure->operands[0] : closure;
  const Atom *atom =
      step != closure && step->kind == FORMULA_ATOM ? atom_of(lowering, step->predicate) : NULL;
  if (!atom || atom->kind != ATOM_FIELD || step->variable_count != 2 ||
      step->variables[0] != closure->variables[2] || step->variables[1] != closure->variables[3])
    return false;
  const HeapField *list = list_link(lowering, atom->side);
  g_autoptr(GPtrArray) pins = side_pins(lowering, atom->side);
  *side = atom->side;
  return !lowering->encoding->claim_atom && list && list->declared == atom->field && !pins->len;
}

static const Formula *translate_closure(const FormulaTranslation *translation,
                                        const Formula *closure) {
  Script *script = translation->lowering->script;
  const char *names[4];
  for (size_t i = 0; i < 4; i++)
    names[i] = formula_variable(script, closure->variables[i]);
  Side side = SIDE_SUPER;
  if (closes_list(translation->lowering, closure, &side))
    return FORMULA(script, "t[$1]($2, $3) & $2 != $3", side_letter(side), names[0], names[1]);
  return FORMULA(script, "TC($1, $2)($3, $4) @5 & @6", names[0], names[1], names[2], names[3],
                 formula_range(translation, names[3]),
                 formula_translate(translation, closure->operands[0]));
}

// next*(v,w) is stored as v == w | next+(v,w).
static const Formula *translate_or(const FormulaTranslation *translation, const Formula *formula) {
  Script *script = translation->lowering->script;
  const Formula *left = formula->operands[0];
  const Formula *right = formula->operands[1];
  Side side = SIDE_SUPER;
  if (left->kind == FORMULA_EQUAL && closes_list(translation->lowering, right, &side) &&
      left->variables[0] == right->variables[0] && left->variables[1] == right->variables[1])
    return FORMULA(script, "t[$1]($2, $3)", side_letter(side),
                   formula_variable(script, left->variables[0]),
                   formula_variable(script, left->variables[1]));
  return FORMULA(script, "@1 | @2", formula_translate(translation, left),
                 formula_translate(translation, right));
}

const Formula *formula_translate(const FormulaTranslation *translation, const Formula *formula) {
  Script *script = translation->lowering->script;
  if (formula->kind == FORMULA_TC)
    return translate_closure(translation, formula);
  if (formula->kind == FORMULA_OR)
    return translate_or(translation, formula);
  const Formula *parts[3] = {NULL, NULL, NULL};
  for (size_t i = 0; i < formula->operand_count; i++)
    parts[i] = formula_translate(translation, formula->operands[i]);
  const char *v = formula->variable_count ? formula_variable(script, formula->variables[0]) : NULL;
  switch (formula->kind) {
  case FORMULA_CONSTANT:
    return script_constant(script, formula->value);
  case FORMULA_ATOM:
    return translate_atom(translation->lowering, formula);
  case FORMULA_EQUAL:
    return FORMULA(script, "$1 == $2", v, formula_variable(script, formula->variables[1]));
  case FORMULA_EXISTS:
    return FORMULA(script, "E($1) @2 & @3", v, formula_range(translation, v), parts[0]);
  case FORMULA_FORALL:
    return FORMULA(script, "A($1) @2 -> @3", v, formula_range(translation, v), parts[0]);
  default: // a connective, which mentions no vocabulary
    return formula_with_operands(script_vocabulary(script), formula, parts);
  }
}
