// The checks of %invariant lines, and that guessed %field lines leave no node out.
#include "prove/abstractions/data.h"
#include "prove/fused/formula.h"
#include "prove/fused/fused.h"
#include "prove/fused/paths.h"

void fused_check_closed(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *letter = side_letter(side);
  const Formula *leaks = FORMULA(script, "freed[$1](v) | (|/{lost[f](v) : f in Datum_$1})", letter);
  FOR_EACH (const HeapField, link, lowering->model->fields)
    if (is_link(link) && link->side == side)
      leaks = FORMULA(
          script,
          "@1 | junk[$2](v) | (E(w) ($2(v, w) | (|/{via[$2, s](v) & s(w) : s in Pin_$3})) & !@4)",
          leaks, link->predicate, letter, roots_reach(lowering, side, HOLDER_RECEIVER, NULL, "w"));
  script_check(
      script, from,
      FORMULA(script, "E(v) @1 & @2", roots_reach(lowering, side, HOLDER_RECEIVER, NULL, "v"),
              leaks),
      (Alarm){
          ALARM_INVARIANT,
          "a node may be freed, or point out of the structure, where all of it has to be known"});
}

// On a summary node a formula about two nodes is mostly 1/2. So where it may fail, two nodes are
// picked out, their relations are made definite, and coerce decides.
void fused_check_pairs(Lowering *lowering, Point from, const char *const variables[2],
                       const Formula *bad, const char *message) {
  Script *script = lowering->script;
  from = ACTION(script, from, "look closer", "%p E($1, $2) @3", variables[0], variables[1], bad);
  from = pick_node(lowering, from, "pick1", FORMULA(script, "v == v"));
  from = pick_node(lowering, from, "pick2", FORMULA(script, "v == v"));
  // One action, because a join in between would merge the cases again.
  Action *draft = script_draft(script, "check two nodes");
  CLAUSES(script, draft,
          "%f { foreach (q in Link + {t[a], t[b]}) {"
          "  pick1(v) & pick2(w) & q(v, w), pick1(v) & pick2(w) & q(w, v) } }");
  if (sorted_class(lowering) != NO_INDEX)
    CLAUSES(script, draft, "%f { pick1(v) & pick2(w) & le(v, w), pick1(v) & pick2(w) & le(w, v) }");
  script_add_check(
      script, draft,
      FORMULA(script, "E($1, $2) pick1($1) & pick2($2) & @3", variables[0], variables[1], bad),
      (Alarm){ALARM_INVARIANT, message});
  script_take(script, from, draft);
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
  const Formula *range = script_constant(script, KLEENE_TRUE);
  bool negated = false;
  size_t count = 0;
  while (count < 2) {
    if (formula->kind == FORMULA_NOT) {
      negated = !negated;
    } else if (formula->kind == (negated ? FORMULA_EXISTS : FORMULA_FORALL) &&
               !g_str_equal(variables[0], formula_variable(script, formula->variables[0]))) {
      variables[count] = formula_variable(script, formula->variables[0]);
      range = script_and(script, range, formula_range(translation, variables[count++]));
    } else {
      break;
    }
    formula = formula->operands[0];
  }
  const Formula *rest = formula_translate(translation, formula);
  const Formula *fails = negated ? rest : script_not(script, rest);
  if (count > 0)
    fused_check_pairs(lowering, from, variables, script_and(script, range, fails), message);
  else
    script_check(script, from, fails, (Alarm){ALARM_INVARIANT, message});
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

// On v: the claim surely pairs it.
static const Formula *declared_live(const Lowering *lowering) {
  return live_nodes_are_declared(lowering) ? fused_live(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v")
                                           : script_constant(lowering->script, KLEENE_FALSE);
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
    script_check(script, from,
                 FORMULA(script, "E(v) !(@1 <-> @2) | !(@1 <-> @3)", declared_live(lowering),
                         roots_reach(lowering, SIDE_SUPER, HOLDER_RECEIVER, NULL, "v"),
                         roots_reach(lowering, SIDE_SUB, HOLDER_RECEIVER, NULL, "v")),
                 (Alarm){ALARM_UNMODELLED,
                         "an %invariant over both sides, with nodes that no %field line pairs"});
  }
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (translation.sides[side])
      fused_check_closed(lowering, from, side);
  check_formula(
      lowering, from, &translation, invariant->formula,
      script_text(script, "the %%invariant of line %u may not hold", invariant->location.line));
}

static bool assigns(const Routine *routine, const ProgramVariable *variable) {
  FOR_EACH_STATEMENT (const Statement, at, routine->function)
    if (routine_variable(routine, at->target) == variable)
      return true;
  return false;
}

// Whether the call may make another node a sentinel of Super. The client may hold that node.
static bool replaces_sentinel(const Lowering *lowering) {
  const CallCase *call_case = lowering->call_case;
  const Routine *super = call_case->routine[SIDE_SUPER];
  if (!super || (call_case->operation->constructor && !call_case->passes_other))
    return false;
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots)
    for (Holder holder = HOLDER_RECEIVER; holder < call_case_holders(call_case); holder++) {
      const Path *path = &pair->path[SIDE_SUPER];
      size_t used = 0;
      if (!pair->path[SIDE_SUB].length &&
          assigns(super, model_path_root(lowering->model, SIDE_SUPER, holder, path, &used)))
        return true;
    }
  return false;
}

// The client passes only nodes that the lines pair. If the user has not chosen the lines, they must
// not spare the proof any node of Super, other than a sentinel that is never handed out.
static void check_all_nodes_paired(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  const Formula *spared = replaces_sentinel(lowering)
                              ? script_constant(script, KLEENE_FALSE)
                              : fused_stands_for_null(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v");
  Action *draft = script_draft(script, "are all nodes paired?");
  fused_focus_paths(lowering, draft, HOLDER_RECEIVER);
  script_add_check(script, draft,
                   FORMULA(script, "E(v) @1 & !@2 & !@3",
                           roots_reach(lowering, SIDE_SUPER, HOLDER_RECEIVER, NULL, "v"),
                           declared_live(lowering), spared),
                   (Alarm){ALARM_CORRESPONDENCE,
                           "the client may pass a node that no inferred %field line pairs"});
  script_take(script, from, draft);
  fused_check_closed(lowering, from, SIDE_SUPER);
}

static bool some_new_method_writes(const Model *model) {
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (operation_is_new(call_case->operation) && call_case_has(call_case, statement_writes))
      return true;
  return false;
}

void fused_check_invariants(Lowering *lowering, Point from) {
  const CallCase *call_case = lowering->call_case;
  const SubtypeProblem *problem = lowering->model->problem;
  const bool writes =
      call_case->operation->constructor || call_case_has(call_case, statement_writes);
  if (writes) {
    FOR_EACH_VALUE (const ClaimFormula, invariant, problem->claim->invariants)
      check_invariant(lowering, from, invariant);
    if (problem->guessed)
      check_all_nodes_paired(lowering, from);
  }
  // Super's own methods may break a fact in a state that a new method has made. A new method that
  // only reads then ends in a state without that fact.
  if (operation_is_new(call_case->operation) && some_new_method_writes(lowering->model))
    fused_check_facts(lowering, from);
  // A fact is proved of Super by checking it in every state.
  if (problem->goal && writes && lowering->facts->len > 0)
    fused_check_facts(lowering, from);
}
