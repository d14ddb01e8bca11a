// Writes the analysis of a plan, runs it, and reads the outcome.
#include "prove/proof.h"

#include "engine/incompleteness.h"
#include "prove/abstractions/brands.h"
#include "prove/objects.h"

// More structures than this in the invariant of one object make too many pairs.
enum { MAX_OBJECT_STATES = 60 };

// Each step on a polyhedron costs the cube of its dimension.
enum { MAX_INTS = 64 };
// The numbers of one object may grow in every round, since nothing widens between rounds.
enum { MAX_OBJECT_ROUNDS = 16 };

ProgramPoint proof_place(const Proof *proof, size_t label) {
  return script_label_place(proof->lowering->script, label);
}

GArray *proof_meanings(const Proof *proof, size_t label) {
  GArray *meanings = g_array_new(false, false, sizeof(PredicateMeaning));
  const ProgramPoint place = proof_place(proof, label);
  proof->lowering->encoding->explain(proof->lowering, proof->analysis->vocabulary, &place,
                                     meanings);
  return meanings;
}

size_t proof_call_case_structures(const Proof *proof, const CallCase *call_case) {
  size_t count = 0;
  for (guint label = 0; proof->fixpoint && label < proof->analysis->labels->len; label++)
    if (proof_place(proof, label).call_case == call_case)
      count += fixpoint_structure_count(proof->fixpoint, label);
  return count;
}

void proof_free(Proof *proof) {
  g_clear_pointer(&proof->fixpoint, fixpoint_free);
  g_clear_pointer(&proof->analysis, analysis_free);
  script_free(proof->lowering->script);
  g_array_unref(proof->lowering->ends);
  g_free(proof->lowering);
  model_free(proof->model);
  correspondence_free(proof->correspondence);
  g_array_unref(proof->plan.schedules);
  g_free(proof->reason);
  g_free(proof);
}

G_GNUC_PRINTF(4, 5)
static void conclude(Proof *proof, ProofStatus status, const CallCase *culprit, const char *format,
                     ...) {
  va_list arguments;
  va_start(arguments, format);
  proof->reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  proof->status = status;
  proof->culprit = culprit;
}

// ---- Building

// Locals that are never live together count as one.
static size_t count_ints(const Model *model) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->sort == SORT_COUNT && variable->predicate)
      g_hash_table_add(names, (gpointer)variable->predicate);
  return g_hash_table_size(names);
}

static bool build(Proof *proof) {
  if (count_ints(proof->model) > MAX_INTS) {
    conclude(proof, PROOF_STOPPED, NULL, "the prover relates at most %d ints", MAX_INTS);
    return false;
  }
  Script *script = proof->lowering->script;
  if (lowering_write(proof->lowering))
    proof->analysis = script_finish(script, proof->lowering->encoding->empty_input);
  if (!proof->analysis) {
    conclude(proof, PROOF_STOPPED, NULL,
             "the generated analysis does not load; is the library intact?\n%s",
             script_errors(script));
    return false;
  }
  const Action *careless = brands_find_careless_action(proof->lowering, proof->analysis);
  if (careless) {
    conclude(proof, PROOF_STOPPED, NULL, "the library's action %s does not update the brands",
             careless->name);
    g_clear_pointer(&proof->analysis, analysis_free);
    return false;
  }
  proof->invariant = script_label(script, proof->lowering->invariant);
  return true;
}

// ---- Reading the outcome

static const CallCase *busiest_call_case(const Proof *proof) {
  g_autofree size_t *counts = g_new0(size_t, proof->model->call_cases->len);
  const CallCase *busiest = proof->model->call_cases->pdata[0];
  for (guint label = 0; label < proof->analysis->labels->len; label++) {
    const CallCase *call_case = proof_place(proof, label).call_case;
    if (!call_case)
      continue;
    counts[call_case->index] += fixpoint_structure_count(proof->fixpoint, label);
    if (counts[call_case->index] > counts[busiest->index])
      busiest = call_case;
  }
  return busiest;
}

static void read_alarm(Proof *proof) {
  proof->alarm = &g_array_index(proof->fixpoint->findings, Finding, 0);
  const Alarm alarm =
      script_read_alarm(proof->lowering->script, proof->alarm->edge->action, proof->alarm->message);
  proof->alarm_kind = alarm.kind;
  const CallCase *culprit = proof_place(proof, proof->alarm->edge->source).call_case;
  if (alarm.kind == ALARM_UNMODELLED)
    conclude(proof, PROOF_UNMODELLED, culprit, "the prover does not model %s", alarm.text);
  else
    conclude(proof, PROOF_ALARM, culprit, "%s", alarm.text);
}

static void read_incompleteness(Proof *proof) {
  g_autoptr(GArray) gaps = fixpoint_incompleteness(proof->fixpoint);
  const Incompleteness *gap = &g_array_index(gaps, Incompleteness, 0);
  g_autofree char *rule =
      gap->constraint ? constraint_to_string(proof->analysis->vocabulary, gap->constraint) : NULL;
  conclude(proof, PROOF_STOPPED, gap->edge ? proof_place(proof, gap->edge->source).call_case : NULL,
           "%s%s%s", gap->text, rule ? "; the constraint is " : "", rule ? rule : "");
}

// Says why the fixpoint is no proof.
static void read_failure(Proof *proof) {
  const Fixpoint *fixpoint = proof->fixpoint;
  if (fixpoint->findings->len) {
    read_alarm(proof);
  } else if (fixpoint->ending == ENDED_BY_STRUCTURE_LIMIT) {
    conclude(proof, PROOF_TOO_LARGE, busiest_call_case(proof),
             "the structures grow too many (%zu so far)", fixpoint->statistics.changes);
  } else if (fixpoint->ending == ENDED_BY_BUDGET) {
    conclude(proof, PROOF_STOPPED, NULL, "stopped by %s",
             exhaustion_describe(fixpoint->exhaustion));
  } else {
    read_incompleteness(proof);
  }
}

static bool is_reached(const Proof *proof, Point point) {
  const size_t label = script_label(proof->lowering->script, point);
  return label != NO_INDEX && fixpoint_reached(proof->fixpoint, label);
}

static bool has_ended(const Proof *proof, const Operation *operation) {
  FOR_EACH (const CallCase, call_case, proof->model->call_cases) {
    const CallEnds ends = g_array_index(proof->lowering->ends, CallEnds, call_case->index);
    if (call_case->operation == operation &&
        (is_reached(proof, ends.goes_on) || is_reached(proof, ends.last)))
      return true;
  }
  return false;
}

// A fixpoint in which a method never ends has no message, and says nothing about that method.
static void demand_exits(Proof *proof) {
  if (!fixpoint_reached(proof->fixpoint, proof->invariant)) {
    conclude(proof, PROOF_NO_EXIT, proof->model->call_cases->pdata[0],
             "no pair of objects can be built");
    return;
  }
  FOR_EACH (const CallCase, call_case, proof->model->call_cases)
    if (!proof->reason && !call_case->operation->constructor &&
        !call_case->operation->may_never_end && !has_ended(proof, call_case->operation))
      conclude(proof, PROOF_NO_EXIT, call_case, "no call of it ever returns or throws");
}

// Adds the pairs of states of the invariant to the input.
static void assume_pairs(Proof *proof, const GPtrArray *invariant) {
  g_autoptr(GPtrArray) products = objects_products(proof, invariant);
  g_clear_pointer(&proof->fixpoint, fixpoint_free);
  g_ptr_array_set_size(proof->analysis->initial, 1);
  FOR_EACH (const Structure, structure, products)
    analysis_add_initial(proof->analysis, structure_copy(structure), (Location){0});
}

static void run(Proof *proof, const FixpointOptions *options) {
  g_autoptr(GPtrArray) assumed = structure_array_new();
  for (size_t round = 1;; round++) {
    proof->fixpoint = fixpoint_run(proof->analysis, options);
    if (!fixpoint_is_proof(proof->fixpoint)) {
      read_failure(proof);
      return;
    }
    if (!proof->model->problem->interface->passes_objects)
      break;
    g_autoptr(GPtrArray) invariant = objects_invariant(proof);
    if (objects_covered(invariant, assumed))
      break;
    if (invariant->len > MAX_OBJECT_STATES || round == MAX_OBJECT_ROUNDS) {
      conclude(proof, PROOF_TOO_LARGE, NULL, "one object has too many states to try all pairs");
      return;
    }
    assume_pairs(proof, invariant);
    g_ptr_array_unref(assumed);
    assumed = g_steal_pointer(&invariant);
  }
  demand_exits(proof);
}

static Correspondence *copy_correspondence(const Correspondence *original) {
  Correspondence *copy = correspondence_new();
  g_array_append_vals(copy->roots, original->roots->data, original->roots->len);
  g_array_append_vals(copy->fields, original->fields->data, original->fields->len);
  return copy;
}

Proof *proof_attempt(const Model *any, const Plan *plan, const GArray *facts,
                     const FixpointOptions *options) {
  Proof *proof = g_new0(Proof, 1);
  proof->correspondence = copy_correspondence(plan->correspondence);
  proof->plan = *plan;
  proof->plan.correspondence = proof->correspondence;
  proof->plan.schedules = g_array_copy(plan->schedules);
  proof->model =
      model_new(any->problem, proof->correspondence, (Modelling){plan->features.suspending}, any);
  proof->lowering = g_new(Lowering, 1);
  *proof->lowering = (Lowering){.model = proof->model,
                                .plan = &proof->plan,
                                .facts = facts,
                                .encoding = plan->encoding == ENCODING_TWO_HEAP ? &two_heap_encoding
                                                                                : &fused_encoding,
                                .script = script_new(),
                                .ends = g_array_new(false, false, sizeof(CallEnds))};
  const bool is_built = build(proof);
  proof->lowering->facts = NULL;
  if (is_built)
    run(proof, options);
  return proof;
}
