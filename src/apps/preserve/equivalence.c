// The order of the attempts: the smallest units first, and each in both directions.
#include "apps/preserve/equivalence.h"

#include "base/each.h"

// In structures, more or less.
enum { WIDENING_EFFORT = 60000 };

static void unit_proof_free(UnitProof *proof) {
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    Direction *direction = &proof->directions[version];
    outcome_free(direction->outcome);
    g_clear_pointer(&direction->claim, claim_free);
  }
  slice_free(proof->slice);
  unit_free(proof->unit);
  g_free(proof->obstacle.reason);
  g_free(proof);
}

// A chain of objects has more shapes than the integer prover can list.
static bool links_objects(const Program *program) {
  FOR_EACH (const Field, field, program->fields)
    if (type_object(field->type) && class_extends(field->owner, type_object(field->type)))
      return true;
  return false;
}

// Does nothing once the unit has an obstacle.
static void decide_both_directions(UnitProof *proof, const DecideOptions *options) {
  for (size_t version = VERSION_COUNT; version-- > 0 && !proof->obstacle.reason;) {
    Direction *direction = &proof->directions[version];
    if (!direction->claim)
      direction->claim = slice_claim(proof->slice, (Version)version);
    if (!direction->claim) {
      obstacle_set(&proof->obstacle, (Location){0}, "their public methods do not pair up");
      return;
    }
    outcome_free(direction->outcome);
    const Outcome *outcome = direction->outcome =
        decide(proof->slice->program, direction->claim->subtype, options);
    if (outcome->cause == CAUSE_NONE)
      continue;
    proof->failed = outcome;
    obstacle_set(&proof->obstacle, outcome->location, "%s",
                 outcome->verdict == VERDICT_REFUTED ? "another client could tell them apart"
                                                     : outcome->summary);
  }
}

static bool unit_is_proved(const UnitProof *proof) {
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Outcome *outcome = proof->directions[version].outcome;
    if (!outcome || outcome->verdict != VERDICT_PROVED)
      return false;
  }
  g_assert(!proof->obstacle.reason);
  return true;
}

// Takes the unit. A search is cheaper than a proof, so both directions get theirs first.
static UnitProof *prove_as_is(const Revision *revision, const DecideOptions *options, Unit *unit,
                              bool any_client) {
  UnitProof *proof = g_new(UnitProof, 1);
  *proof = (UnitProof){.unit = unit, .any_client = any_client, .obstacle = unit->obstacle};
  unit->obstacle.reason = NULL;
  if (!proof->obstacle.reason)
    proof->slice = slice_new(revision, unit, &proof->obstacle);
  if (proof->obstacle.reason)
    return proof;
  // What the client does when it is called is taken from the program.
  proof->any_client &= !unit_proof_calls_out(proof);
  const DecideOptions searching = {SEARCHES_QUICK, PROVERS_NONE, options->prover,
                                   .may_be_vacuous = true, .one_thread = true};
  if (options->searches != SEARCHES_NONE)
    decide_both_directions(proof, &searching);
  // A call to the outside that no run makes is never answered, and that leaves nothing open.
  const DecideOptions proving = {SEARCHES_NONE,
                                 links_objects(proof->slice->program) ? PROVERS_SHAPES
                                                                      : PROVERS_ALL,
                                 options->prover,
                                 .may_be_vacuous = unit_proof_calls_out(proof),
                                 .sameness = SAMENESS_IGNORED,
                                 .one_thread = true};
  decide_both_directions(proof, &proving);
  return proof;
}

// The claim needs no more than the use that the program makes. That any client will do is worth
// knowing, but only if it comes cheaply.
static UnitProof *prove_unit(const Revision *revision, const DecideOptions *options, Unit *unit) {
  g_autoptr(Unit) wide = unit_widen(unit);
  UnitProof *proof = prove_as_is(revision, options, unit, wide == NULL);
  if (!unit_is_proved(proof) || !wide || unit_proof_calls_out(proof))
    return proof;
  DecideOptions modest = *options;
  modest.prover.max_effort = WIDENING_EFFORT;
  UnitProof *general = prove_as_is(revision, &modest, g_steal_pointer(&wide), true);
  const bool is_better = unit_is_proved(general) && general->any_client;
  unit_proof_free(is_better ? proof : general);
  return is_better ? general : proof;
}

static Equivalence *prove_units(const Revision *revision, const DecideOptions *options,
                                GPtrArray *units) {
  Equivalence *equivalence = g_new(Equivalence, 1);
  *equivalence =
      (Equivalence){g_ptr_array_new_with_free_func((GDestroyNotify)unit_proof_free), true};
  while (equivalence->proved && units->len > 0) {
    UnitProof *proof = prove_unit(revision, options, g_ptr_array_steal_index(units, 0));
    g_ptr_array_add(equivalence->units, proof);
    equivalence->proved = unit_is_proved(proof);
  }
  return equivalence;
}

static bool are_all_changed(const GPtrArray *units) {
  FOR_EACH (const Unit, unit, units)
    if (unit->classes[VERSION_BEFORE] == unit->classes[VERSION_AFTER])
      return false;
  return true;
}

Equivalence *equivalence_prove(const Revision *revision, const DecideOptions *options) {
  g_autoptr(GPtrArray) changed = units_find(revision, CUT_CHANGED);
  g_autoptr(Equivalence) first = prove_units(revision, options, changed);
  g_autoptr(GPtrArray) holders = first->proved ? NULL : units_find(revision, CUT_AFFECTED);
  if (first->proved || are_all_changed(holders))
    return g_steal_pointer(&first);
  return prove_units(revision, options, holders);
}

void equivalence_free(Equivalence *equivalence) {
  if (!equivalence)
    return;
  g_ptr_array_unref(equivalence->units);
  g_free(equivalence);
}
