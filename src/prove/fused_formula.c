// The formulas of %invariant and %brand lines, translated to the fused vocabulary.
#include "prove/fused.h"

typedef struct FormulaTranslation {
  const Lowering *lowering;
  bool sides[SIDE_COUNT]; // whose nodes the quantifiers range over; for a brand, neither: all
} FormulaTranslation;

// The claim's variables get a prefix, so that they cannot meet those of the generated formulas.
static const char *name_of(Script *script, Variable bound) {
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

static const char *side_nodes(const Lowering *lowering, Side side, const char *v) {
  return fused_reach(lowering, side, HOLDER_RECEIVER, NULL, v);
}

static const char *in_range(const FormulaTranslation *translation, const char *v) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (translation->sides[side])
      return side_nodes(translation->lowering, side, v);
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
  const char *v = formula->variable_count > 0 ? name_of(script, formula->variables[0]) : "";
  const char *w = formula->variable_count > 1 ? name_of(script, formula->variables[1]) : "";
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
    g_autofree const char **pins = fused_pins(lowering, atom->side);
    for (size_t i = 0; pins[i]; i++)
      edge = script_or(script, edge, "via[%s, %s](%s) & %s(%s)", f, pins[i], v, pins[i], w);
    return pins[0] ? script_any(script, edge) : edge;
  }
  if (atom->kind == ATOM_FIELD || field->sort != SORT_DATA ||
      field->data_class != fused_sorted_class(lowering))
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
  const HeapField *list = fused_list_link(lowering, atom->side);
  g_autofree const char **pins = fused_pins(lowering, atom->side);
  *side = atom->side;
  return !lowering->encoding->claim_atom && list && list->declared == atom->field && !pins[0];
}

static const char *translate(const FormulaTranslation *translation, const Formula *formula);

static const char *translate_closure(const FormulaTranslation *translation,
                                     const Formula *closure) {
  Script *script = translation->lowering->script;
  const char *names[4];
  for (size_t i = 0; i < 4; i++)
    names[i] = name_of(script, closure->variables[i]);
  Side side = SIDE_SUPER;
  if (closes_list(translation->lowering, closure, &side))
    return script_text(script, "(t[%s](%s, %s) & %s != %s)", side_letter(side), names[0], names[1],
                       names[0], names[1]);
  return script_text(script, "(TC(%s, %s)(%s, %s) %s & %s)", names[0], names[1], names[2], names[3],
                     in_range(translation, names[3]), translate(translation, closure->operands[0]));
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
                       name_of(script, left->variables[0]), name_of(script, left->variables[1]));
  return script_text(script, "(%s | %s)", translate(translation, left),
                     translate(translation, right));
}

static const char *translate(const FormulaTranslation *translation, const Formula *formula) {
  Script *script = translation->lowering->script;
  if (formula->kind == FORMULA_TC)
    return translate_closure(translation, formula);
  if (formula->kind == FORMULA_OR)
    return translate_or(translation, formula);
  const char *parts[3] = {"", "", ""};
  for (size_t i = 0; i < formula->operand_count; i++)
    parts[i] = translate(translation, formula->operands[i]);
  const char *v = formula->variable_count ? name_of(script, formula->variables[0]) : "";
  switch (formula->kind) {
  case FORMULA_ATOM:
    return translate_atom(translation->lowering, formula);
  case FORMULA_EQUAL:
    return script_text(script, "(%s == %s)", v, name_of(script, formula->variables[1]));
  case FORMULA_NOT:
    return script_text(script, "!%s", parts[0]);
  case FORMULA_AND:
    return script_text(script, "(%s & %s)", parts[0], parts[1]);
  case FORMULA_IFF:
    return script_text(script, "(%s <-> %s)", parts[0], parts[1]);
  case FORMULA_IF:
    return script_text(script, "(%s ? %s : %s)", parts[0], parts[1], parts[2]);
  case FORMULA_EXISTS:
    return script_text(script, "(E(%s) %s & %s)", v, in_range(translation, v), parts[0]);
  case FORMULA_FORALL:
    return script_text(script, "(A(%s) %s -> %s)", v, in_range(translation, v), parts[0]);
  default:
    return kleene_name(formula->value);
  }
}

// ---- Invariants

void fused_check_closed(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *letter = side_letter(side);
  const char *leaks =
      script_text(script, "freed[%s](v) | (|/{lost[f](v) : f in Datum_%s})", letter, letter);
  FOR_EACH (const HeapField, link, lowering->model->fields)
    if (is_link(link) && link->side == side)
      leaks = script_or(
          script, leaks,
          "junk[%s](v) | (E(w) (%s(v, w) | (|/{via[%s, s](v) & s(w) : s in Pin_%s})) & !%s)",
          link->predicate, link->predicate, link->predicate, letter,
          side_nodes(lowering, side, "w"));
  script_check(
      script, from, script_text(script, "E(v) %s & (%s)", side_nodes(lowering, side, "v"), leaks),
      "a node may be freed, or point out of the structure, where an invariant has to be checked");
  if (fused_loop_pin(lowering, side))
    script_check(script, from,
                 script_text(script, "SET(%s) & !(E(v) r[%s](v) & (|/{r[z](v) : z in Root_%s}))",
                             fused_loop_pin(lowering, side), fused_loop_pin(lowering, side),
                             letter),
                 "a ring may be unreachable where an invariant has to be checked");
}

// On a summary node a formula about two nodes is mostly 1/2. So where it may fail, two nodes are
// picked out, their relations are made definite, and coerce decides.
void fused_check_pairs(Lowering *lowering, Point from, const char *const variables[2],
                       const char *bad, const char *message) {
  Script *script = lowering->script;
  from = script_assume(script, from, "look closer",
                       script_text(script, "E(%s, %s) %s", variables[0], variables[1], bad));
  from = fused_pick(lowering, from, "pick1", "v == v");
  from = fused_pick(lowering, from, "pick2", "v == v");
  // One action, because a join in between would merge the cases again.
  const char *relations = script_text(script, "Link + {t[a], t[b]%s}",
                                      fused_sorted_class(lowering) == NO_INDEX ? "" : ", le");
  script_action(script, from, "check two nodes",
                script_text(script,
                            "%%f { foreach (q in %s) { pick1(v) & pick2(w) & q(v, w), pick1(v) & "
                            "pick2(w) & q(w, v) } }\n"
                            "  %%message (E(%s, %s) pick1(%s) & pick2(%s) & %s)\n    -> \"%s\"",
                            relations, variables[0], variables[1], variables[0], variables[1], bad,
                            message));
}

static void check_formula(Lowering *lowering, Point from, const FormulaTranslation *translation,
                          const Formula *formula, const char *message) {
  Script *script = lowering->script;
  if (formula->kind == FORMULA_AND) {
    check_formula(lowering, from, translation, formula->operands[0], message);
    check_formula(lowering, from, translation, formula->operands[1], message);
    return;
  }
  // The formula fails if there are values of its leading universal variables for which it does.
  const char *variables[2] = {"unused1", "unused2"};
  const char *bad = NULL;
  bool negated = false;
  for (size_t count = 0; count < 2;) {
    if (formula->kind == FORMULA_NOT) {
      negated = !negated;
    } else if (formula->kind == (negated ? FORMULA_EXISTS : FORMULA_FORALL) &&
               !g_str_equal(variables[0], name_of(script, formula->variables[0]))) {
      variables[count] = name_of(script, formula->variables[0]);
      bad = script_and(script, bad, "%s", in_range(translation, variables[count++]));
    } else {
      break;
    }
    formula = formula->operands[0];
  }
  const char *fails =
      script_text(script, "%s%s", negated ? "" : "!", translate(translation, formula));
  if (bad)
    fused_check_pairs(lowering, from, variables, script_and(script, bad, "%s", fails), message);
  else
    script_check(script, from, fails, message);
}

// Whether fused_live holds of just the nodes that the claim pairs: no line has been added to the
// declared ones, and these name the whole backbone.
static bool live_nodes_are_declared(const Lowering *lowering) {
  const Correspondence *declared = lowering->model->problem->claim->declared;
  const Plan *plan = lowering->plan;
  size_t tracked = 0;
  FOR_EACH_VALUE (const FieldPair, pair, declared->fields)
    tracked +=
        plan_tracks(plan, model_heap_field(lowering->model, SIDE_SUPER, pair->field[SIDE_SUPER]));
  return plan->correspondence->roots->len == declared->roots->len &&
         plan->correspondence->fields->len == declared->fields->len &&
         tracked == plan->backbone[SIDE_SUPER].count;
}

static void check_invariant(Lowering *lowering, Point from, const ClaimFormula *invariant) {
  Script *script = lowering->script;
  const SubtypeClaim *claim = lowering->model->problem->claim;
  FormulaTranslation translation = {lowering, {false, false}};
  FOR_EACH_VALUE (const Atom, atom, claim->atoms)
    translation.sides[atom->side] |= formula_mentions(invariant->formula, atom->predicate);
  // Over both sides, an individual stands for one node only if the claim pairs the two that it is.
  if (translation.sides[SIDE_SUPER] == translation.sides[SIDE_SUB]) {
    translation.sides[SIDE_SUPER] = translation.sides[SIDE_SUB] = true;
    const char *live = live_nodes_are_declared(lowering)
                           ? fused_live(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v")
                           : "0";
    script_check(script, from,
                 script_text(script, "E(v) !(%s <-> %s) | !(%s <-> %s)", live,
                             side_nodes(lowering, SIDE_SUPER, "v"), live,
                             side_nodes(lowering, SIDE_SUB, "v")),
                 UNMODELLED_PREFIX
                 "an %invariant over both sides, with nodes that no %field line pairs");
  }
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (translation.sides[side])
      fused_check_closed(lowering, from, side);
  check_formula(
      lowering, from, &translation, invariant->formula,
      script_text(script, "the %%invariant of line %u may not hold", invariant->location.line));
}

static bool some_new_method_writes(const Model *model) {
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (operation_is_new(call_case->operation) && call_case_has(call_case, statement_writes))
      return true;
  return false;
}

void fused_check_invariants(Lowering *lowering, Point from) {
  const CallCase *call_case = lowering->call_case;
  if (call_case->operation->constructor || call_case_has(call_case, statement_writes))
    FOR_EACH_VALUE (const ClaimFormula, invariant, lowering->model->problem->claim->invariants)
      check_invariant(lowering, from, invariant);
  // Super's own methods may break a fact in a state that a new method has made. A new method that
  // only reads then ends in a state without that fact.
  if (operation_is_new(call_case->operation) && some_new_method_writes(lowering->model))
    fused_check_facts(lowering, from);
}

// ---- Brands

const char *fused_brand_name(const Lowering *lowering, const ClaimFormula *brand) {
  g_autofree char *name =
      g_strcanon(g_strdup(brand->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  return script_text(lowering->script, BRAND_PREFIX "%s", name);
}

// A brand is an instrumentation predicate. The rules are its definition; each action that might
// change it sets it to 1/2, and proof.c checks that none has been left out.
void fused_declare_brands(Lowering *lowering) {
  Script *script = lowering->script;
  const FormulaTranslation translation = {lowering, {false, false}};
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands) {
    const char *definition = translate(&translation, brand->formula);
    const char *v = brand->formula->free_count ? name_of(script, brand->formula->free[0]) : "v";
    const char *name = fused_brand_name(lowering, brand);
    script_declare(script, "%%r %s & %s == %s ==> %s(%s)\n%%r !%s & %s == %s ==> !%s(%s)",
                   definition, v, v, name, v, definition, v, v, name, v);
  }
}

// Focus takes only existential conjunctions of atoms.
static bool can_focus(const Formula *formula) {
  if (formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_AND ||
      formula->kind == FORMULA_OR)
    return can_focus(formula->operands[0]) &&
           can_focus(formula->operands[formula->operand_count - 1]);
  return formula->kind == FORMULA_ATOM;
}

Point fused_focus_brands(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  const FormulaTranslation translation = {lowering, {false, false}};
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    if (!lowering->plan->features.lazy_brands && can_focus(brand->formula))
      from =
          script_action(script, from, "find the branded nodes",
                        script_text(script, "%%f { %s }", translate(&translation, brand->formula)));
  return from;
}
