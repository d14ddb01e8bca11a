// The checks of %invariant lines, and that guessed %field lines leave no node out.
#include "prove/abstractions/data.h"
#include "prove/fused/formula.h"
#include "prove/fused/fused.h"
#include "prove/fused/paths.h"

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
          roots_reach(lowering, side, HOLDER_RECEIVER, NULL, "w"));
  script_check(
      script, from,
      script_text(script, "E(v) %s & (%s)", roots_reach(lowering, side, HOLDER_RECEIVER, NULL, "v"),
                  leaks),
      ALARM_INVARIANT,
      "a node may be freed, or point out of the structure, where all of it has to be known");
}

// On a summary node a formula about two nodes is mostly 1/2. So where it may fail, two nodes are
// picked out, their relations are made definite, and coerce decides.
void fused_check_pairs(Lowering *lowering, Point from, const char *const variables[2],
                       const char *bad, const char *message) {
  Script *script = lowering->script;
  from = script_assume(script, from, "look closer",
                       script_text(script, "E(%s, %s) %s", variables[0], variables[1], bad));
  from = pick_node(lowering, from, "pick1", "v == v");
  from = pick_node(lowering, from, "pick2", "v == v");
  // One action, because a join in between would merge the cases again.
  const char *relations = script_text(script, "Link + {t[a], t[b]%s}",
                                      sorted_class(lowering) == NO_INDEX ? "" : ", le");
  const ScriptCheck check = {script_text(script, "E(%s, %s) pick1(%s) & pick2(%s) & %s",
                                         variables[0], variables[1], variables[0], variables[1],
                                         bad),
                             {ALARM_INVARIANT, message}};
  script_checks(script, from, "check two nodes",
                script_text(script,
                            "%%f { foreach (q in %s) { pick1(v) & pick2(w) & q(v, w), pick1(v) & "
                            "pick2(w) & q(w, v) } }",
                            relations),
                &check, 1);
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
               !g_str_equal(variables[0], formula_variable(script, formula->variables[0]))) {
      variables[count] = formula_variable(script, formula->variables[0]);
      bad = script_and(script, bad, "%s", formula_range(translation, variables[count++]));
    } else {
      break;
    }
    formula = formula->operands[0];
  }
  const char *fails =
      script_text(script, "%s%s", negated ? "" : "!", formula_translate(translation, formula));
  if (bad)
    fused_check_pairs(lowering, from, variables, script_and(script, bad, "%s", fails), message);
  else
    script_check(script, from, fails, ALARM_INVARIANT, message);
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
                             roots_reach(lowering, SIDE_SUPER, HOLDER_RECEIVER, NULL, "v"), live,
                             roots_reach(lowering, SIDE_SUB, HOLDER_RECEIVER, NULL, "v")),
                 ALARM_UNMODELLED,
                 "an %invariant over both sides, with nodes that no %field line pairs");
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
  const char *live = live_nodes_are_declared(lowering)
                         ? fused_live(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v")
                         : "0";
  const char *spared = replaces_sentinel(lowering)
                           ? "0"
                           : fused_stands_for_null(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v");
  const ScriptCheck check = {
      script_text(script, "E(v) %s & !%s & !%s",
                  roots_reach(lowering, SIDE_SUPER, HOLDER_RECEIVER, NULL, "v"), live, spared),
      {ALARM_CORRESPONDENCE, "the client may pass a node that no inferred %field line pairs"}};
  script_checks(script, from, "are all nodes paired?", fused_path_focus(lowering, HOLDER_RECEIVER),
                &check, 1);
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
