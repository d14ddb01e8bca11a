// The order of the attempts: the smallest units first, and each in both directions.
#include "apps/preserve/equivalence.h"

#include "smt/integer_prover.h"

// In structures, more or less.
enum { WIDENING_EFFORT = 60000 };

typedef struct UnitAttempt {
  const Revision *revision;
  const ProverOptions *options;
  bool searches;
} UnitAttempt;

static void unit_proof_free(UnitProof *proof) {
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    Direction *direction = &proof->directions[version];
    g_clear_pointer(&direction->proof, proof_free);
    g_clear_pointer(&direction->search, search_result_free);
    problem_free(direction->problem);
    g_clear_pointer(&direction->claim, claim_free);
  }
  slice_free(proof->slice);
  unit_free(proof->unit);
  g_free(proof->obstacle.reason);
  g_free(proof);
}

static void search_direction(const UnitAttempt *attempt, UnitProof *proof, Direction *direction) {
  const SearchResult *search = direction->search = search_run(
      direction->problem, &(SearchOptions){.effort = EFFORT_QUICK}, attempt->options->budget);
  if (search->counterexample)
    obstacle_set(&proof->obstacle, (Location){0}, "another client could tell them apart");
  else if (search->step_limit)
    obstacle_set(&proof->obstacle, search->step_limit->location[SIDE_SUB],
                 "a call exceeds the step limit, and may never end");
  else if (search->exhaustion != EXHAUSTED_NOTHING)
    obstacle_set(&proof->obstacle, (Location){0}, "the search was stopped by %s",
                 exhaustion_describe(search->exhaustion));
}

// A chain of objects has more shapes than the integer prover can list.
static bool links_objects(const Program *program) {
  FOR_EACH (const Field, field, program->fields)
    if (type_object(field->type) && class_extends(field->owner, type_object(field->type)))
      return true;
  return false;
}

static void blame(UnitProof *proof, const char *culprit, Location location, const char *reason) {
  obstacle_set(&proof->obstacle, location, "%s%s%.*s", culprit ? culprit : "", culprit ? ": " : "",
               (int)strcspn(reason, "\n"), reason);
}

// If both provers fail on classes without nodes, Z3's reason is the one that helps.
static void prove_direction(const UnitAttempt *attempt, UnitProof *proof, Direction *direction) {
  g_autoptr(IntegerProof) by_integers =
      integer_claim_applies(direction->problem) && !links_objects(proof->slice->program)
          ? integer_prove(direction->problem, attempt->options->budget)
          : NULL;
  if (by_integers && by_integers->proved)
    return;
  const Proof *shapes = direction->proof = prover_prove(direction->problem, attempt->options);
  // A call to the outside that no run makes is never answered, and that leaves nothing open.
  if (shapes->status == PROOF_COMPLETE ||
      (shapes->status == PROOF_NO_EXIT && proof->slice->calls_out &&
       !shapes->culprit->operation->constructor))
    return;
  if (by_integers) {
    blame(proof, by_integers->culprit ? by_integers->culprit->name : NULL, by_integers->location,
          by_integers->reason);
    g_clear_pointer(&direction->proof, proof_free);
  } else {
    blame(proof, shapes->culprit ? shapes->culprit->name : NULL, (Location){0}, shapes->reason);
  }
}

static void state_direction(const UnitAttempt *attempt, UnitProof *proof, Direction *direction) {
  direction->claim = slice_claim(proof->slice, (Version)(direction - proof->directions));
  if (!direction->claim) {
    obstacle_set(&proof->obstacle, (Location){0}, "their public methods do not pair up");
    return;
  }
  direction->problem =
      problem_new(proof->slice->program, direction->claim->subtype, attempt->options->budget);
  if (attempt->searches)
    search_direction(attempt, proof, direction);
}

typedef void UnitStage(const UnitAttempt *attempt, UnitProof *proof, Direction *direction);

static void in_both_directions(const UnitAttempt *attempt, UnitProof *proof, UnitStage *stage) {
  for (size_t version = VERSION_COUNT; version-- > 0 && !proof->obstacle.reason;) {
    stage(attempt, proof, &proof->directions[version]);
    proof->failed = proof->obstacle.reason ? &proof->directions[version] : NULL;
  }
}

// Takes the unit.
static UnitProof *prove_as_is(const UnitAttempt *attempt, Unit *unit, bool any_client) {
  UnitProof *proof = g_new(UnitProof, 1);
  *proof = (UnitProof){.unit = unit, .any_client = any_client, .obstacle = unit->obstacle};
  unit->obstacle.reason = NULL;
  if (!proof->obstacle.reason)
    proof->slice = slice_new(attempt->revision, unit, &proof->obstacle);
  // What the client does when it is called is taken from the program.
  proof->any_client &= !unit_proof_calls_out(proof);
  in_both_directions(attempt, proof, state_direction);
  in_both_directions(attempt, proof, prove_direction);
  return proof;
}

// The claim needs no more than the use that the program makes. That any client will do is worth
// knowing, but only if it comes cheaply.
static UnitProof *prove_unit(const UnitAttempt *attempt, Unit *unit) {
  g_autoptr(Unit) wide = unit_widen(unit);
  UnitProof *proof = prove_as_is(attempt, unit, wide == NULL);
  if (proof->obstacle.reason || !wide || unit_proof_calls_out(proof))
    return proof;
  ProverOptions modest = *attempt->options;
  modest.max_effort = WIDENING_EFFORT;
  UnitAttempt bonus = *attempt;
  bonus.options = &modest;
  UnitProof *general = prove_as_is(&bonus, g_steal_pointer(&wide), true);
  const bool is_better = !general->obstacle.reason && general->any_client;
  unit_proof_free(is_better ? proof : general);
  return is_better ? general : proof;
}

static Equivalence *prove_units(const UnitAttempt *attempt, GPtrArray *units) {
  Equivalence *equivalence = g_new(Equivalence, 1);
  *equivalence =
      (Equivalence){g_ptr_array_new_with_free_func((GDestroyNotify)unit_proof_free), true};
  while (equivalence->proved && units->len > 0) {
    UnitProof *proof = prove_unit(attempt, g_ptr_array_steal_index(units, 0));
    g_ptr_array_add(equivalence->units, proof);
    equivalence->proved = !proof->obstacle.reason;
  }
  return equivalence;
}

static bool are_all_changed(const GPtrArray *units) {
  FOR_EACH (const Unit, unit, units)
    if (unit->classes[VERSION_BEFORE] == unit->classes[VERSION_AFTER])
      return false;
  return true;
}

Equivalence *equivalence_prove(const Revision *revision, const ProverOptions *options,
                               bool searches) {
  const UnitAttempt attempt = {revision, options, searches};
  g_autoptr(GPtrArray) changed = units_find(revision, CUT_CHANGED);
  g_autoptr(Equivalence) first = prove_units(&attempt, changed);
  g_autoptr(GPtrArray) holders = first->proved ? NULL : units_find(revision, CUT_AFFECTED);
  if (first->proved || are_all_changed(holders))
    return g_steal_pointer(&first);
  return prove_units(&attempt, holders);
}

void equivalence_free(Equivalence *equivalence) {
  if (!equivalence)
    return;
  g_ptr_array_unref(equivalence->units);
  g_free(equivalence);
}
