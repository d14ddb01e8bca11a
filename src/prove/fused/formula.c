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

const char *formula_range(const FormulaTranslation *translation, const char *v) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (translation->sides[side])
      return roots_reach(translation->lowering, side, HOLDER_RECEIVER, NULL, v);
  return "1";
}

// The field of the receiver, or of any object that it holds.
static const char *translate_root(const Lowering *lowering, const Atom *atom, const char *v) {
  const char *roots = NULL;
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->field == atom->field &&
        variable->side == atom->side && variable->object->holder == HOLDER_RECEIVER &&
        (variable->sort == SORT_NODE || variable->sort == SORT_FLAG))
      roots = script_or(lowering->script, roots, "%s(%s)", variable->predicate, v);
  return roots ? script_any(lowering->script, roots) : "1/2";
}

// What the vocabulary cannot express is 1/2.
static const char *translate_atom(const Lowering *lowering, const Formula *formula) {
  Script *script = lowering->script;
  const Atom *atom = atom_of(lowering, formula->predicate);
  const char *v =
      formula->variable_count > 0 ? formula_variable(script, formula->variables[0]) : "";
  const char *w =
      formula->variable_count > 1 ? formula_variable(script, formula->variables[1]) : "";
  if (atom && lowering->encoding->claim_atom)
    return lowering->encoding->claim_atom(lowering, atom, v, w);
  if (!atom || !field_node(atom->field))
    return atom && atom->kind == ATOM_FIELD ? translate_root(lowering, atom, v) : "1/2";
  const HeapField *field = model_heap_field(lowering->model, atom->side, atom->field);
  const char *f = field->predicate;
  if (atom->kind == ATOM_FIELD && field->sort == SORT_FLAG)
    return script_text(script, "%s(%s)", f, v);
  if (atom->kind == ATOM_FIELD && type_is_node(atom->field->type)) {
    const char *edge = script_text(script, "%s(%s, %s)", f, v, w);
    g_autoptr(GPtrArray) pins = side_pins(lowering, atom->side);
    FOR_EACH (const char, pin, pins)
      edge = script_or(script, edge, "via[%s, %s](%s) & %s(%s)", f, pin, v, pin, w);
    return pins->len ? script_any(script, edge) : edge;
  }
  if (atom->kind == ATOM_FIELD || field->sort != SORT_DATA ||
      field->data_class != sorted_class(lowering))
    return "1/2";
  const char *order = script_text(script, "le(%s, %s)", v, w);
  if (atom->kind == ATOM_EQUAL)
    order = script_and(script, order, "le(%s, %s)", w, v);
  return script_text(script, "(nil[%s](%s) | nil[%s](%s) ? 1/2 : %s)", f, v, f, w, order);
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

static const char *translate_closure(const FormulaTranslation *translation,
                                     const Formula *closure) {
  Script *script = translation->lowering->script;
  const char *names[4];
  for (size_t i = 0; i < 4; i++)
    names[i] = formula_variable(script, closure->variables[i]);
  Side side = SIDE_SUPER;
  if (closes_list(translation->lowering, closure, &side))
    return script_text(script, "(t[%s](%s, %s) & %s != %s)", side_letter(side), names[0], names[1],
                       names[0], names[1]);
  return script_text(script, "(TC(%s, %s)(%s, %s) %s & %s)", names[0], names[1], names[2], names[3],
                     formula_range(translation, names[3]),
                     formula_translate(translation, closure->operands[0]));
}

// next*(v,w) is stored as v == w | next+(v,w).
static const char *translate_or(const FormulaTranslation *translation, const Formula *formula) {
  Script *script = translation->lowering->script;
  const Formula *left = formula->operands[0];
  const Formula *right = formula->operands[1];
  Side side = SIDE_SUPER;
  if (left->kind == FORMULA_EQUAL && closes_list(translation->lowering, right, &side) &&
      left->variables[0] == right->variables[0] && left->variables[1] == right->variables[1])
    return script_text(script, "t[%s](%s, %s)", side_letter(side),
                       formula_variable(script, left->variables[0]),
                       formula_variable(script, left->variables[1]));
  return script_text(script, "(%s | %s)", formula_translate(translation, left),
                     formula_translate(translation, right));
}

const char *formula_translate(const FormulaTranslation *translation, const Formula *formula) {
  Script *script = translation->lowering->script;
  if (formula->kind == FORMULA_TC)
    return translate_closure(translation, formula);
  if (formula->kind == FORMULA_OR)
    return translate_or(translation, formula);
  const char *parts[3] = {"", "", ""};
  for (size_t i = 0; i < formula->operand_count; i++)
    parts[i] = formula_translate(translation, formula->operands[i]);
  const char *v = formula->variable_count ? formula_variable(script, formula->variables[0]) : "";
  switch (formula->kind) {
  case FORMULA_ATOM:
    return translate_atom(translation->lowering, formula);
  case FORMULA_EQUAL:
    return script_text(script, "(%s == %s)", v, formula_variable(script, formula->variables[1]));
  case FORMULA_NOT:
    return script_text(script, "!%s", parts[0]);
  case FORMULA_AND:
    return script_text(script, "(%s & %s)", parts[0], parts[1]);
  case FORMULA_IFF:
    return script_text(script, "(%s <-> %s)", parts[0], parts[1]);
  case FORMULA_IF:
    return script_text(script, "(%s ? %s : %s)", parts[0], parts[1], parts[2]);
  case FORMULA_EXISTS:
    return script_text(script, "(E(%s) %s & %s)", v, formula_range(translation, v), parts[0]);
  case FORMULA_FORALL:
    return script_text(script, "(A(%s) %s -> %s)", v, formula_range(translation, v), parts[0]);
  default:
    return kleene_name(formula->value);
  }
}
