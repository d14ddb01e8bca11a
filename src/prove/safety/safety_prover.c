// The search for a plan. It starts with the cheapest, and each failure suggests some more.
#include "prove/safety/safety_prover.h"

#include "base/each.h"
#include "engine/incompleteness.h"
#include "prove/safety/vacuity.h"

// In structures.
enum {
  FIRST_LIMIT = 40000,
  SECOND_LIMIT = 600000,
  EFFORT = 1000000,
  ATTEMPT_COST = 5000,
  MAX_FOCUSED = 20000
};
enum { MAX_REFINED = 3 };
enum { SHORT_UNROLLING = 3, LONG_UNROLLING = 40 };

void safety_proof_free(SafetyProof *proof) {
  if (!proof)
    return;
  g_clear_pointer(&proof->fixpoint, fixpoint_free);
  g_clear_pointer(&proof->analysis, analysis_free);
  g_clear_pointer(&proof->encoding.script, script_free);
  if (proof->encoding.links)
    g_array_unref((GArray *)proof->encoding.links);
  g_free(proof->encoding.points);
  heap_program_free(proof->code);
  g_free(proof->reason);
  g_free(proof);
}

// ---- One attempt

static void read_failure(SafetyProof *proof) {
  const Fixpoint *fixpoint = proof->fixpoint;
  const Script *script = proof->encoding.script;
  const Edge *edge = NULL;
  if (fixpoint->findings->len > 0) {
    const Finding *finding = &g_array_index(fixpoint->findings, Finding, 0);
    const Alarm alarm = script_read_alarm(script, finding->edge->action, finding->message);
    edge = finding->edge;
    proof->alarm = alarm.kind;
    proof->reason = g_strconcat(alarm.kind == ALARM_UNMODELLED ? "the prover does not model " : "",
                                alarm.text, NULL);
  } else if (fixpoint->ending == ENDED_BY_STRUCTURE_LIMIT) {
    proof->reason = g_strdup("the structures grow too many");
  } else if (fixpoint->ending == ENDED_BY_BUDGET) {
    proof->reason = g_strconcat("stopped by ", exhaustion_describe(fixpoint->exhaustion), NULL);
  } else {
    g_autoptr(GArray) gaps = fixpoint_incompleteness(fixpoint);
    const Incompleteness *gap = &g_array_index(gaps, Incompleteness, 0);
    g_autofree char *rule =
        gap->constraint ? constraint_to_string(proof->analysis->vocabulary, gap->constraint) : NULL;
    edge = gap->edge;
    proof->alarm = ALARM_LOST_TRACK;
    proof->reason = g_strconcat(gap->text, rule ? "; the constraint is " : NULL, rule, NULL);
  }
  if (edge)
    proof->location = script_label_place(script, edge->source).at[SIDE_SUB]->location;
}

static void reject_if_vacuous(SafetyProof *proof) {
  const Statement *endless = vacuity_find_endless_allocation(&proof->encoding, proof->fixpoint);
  if (!endless)
    return;
  proof->is_complete = false;
  proof->alarm = ALARM_OVERFLOW;
  proof->reason = g_strdup("the loop around this allocation may go on until a count overflows");
  proof->location = endless->location;
}

static SafetyProof *attempt(const Program *program, const Function *entry,
                            const HeapSamples *samples, SafetyPlan plan,
                            const FixpointOptions *options) {
  SafetyProof *proof = g_new0(SafetyProof, 1);
  proof->plan = plan;
  proof->code = specialize(program, entry, plan.specialization, options->budget);
  if (!proof->code) {
    proof->reason = g_strdup("the program has too many variables or paths");
    return proof;
  }
  proof->encoding =
      (HeapEncoding){proof->code, backbone_guess(samples, proof->code->layout, plan.backbone),
                     .sharpness = plan.sharpness, .marks_recent = plan.marks_recent};
  proof->analysis = encode_heap_program(&proof->encoding);
  if (!proof->analysis) {
    proof->reason = g_strconcat("the generated analysis does not load; is the library intact?\n",
                                script_errors(proof->encoding.script), NULL);
    return proof;
  }
  proof->fixpoint = fixpoint_run(proof->analysis, options);
  proof->is_complete = fixpoint_is_proof(proof->fixpoint);
  if (proof->is_complete)
    reject_if_vacuous(proof);
  else
    read_failure(proof);
  return proof;
}

// ---- The next plans

static bool plans_equal(const SafetyPlan *a, const SafetyPlan *b) {
  return a->sharpness == b->sharpness && a->backbone == b->backbone &&
         a->marks_recent == b->marks_recent && a->is_patient == b->is_patient &&
         a->specialization.unrolling == b->specialization.unrolling &&
         a->specialization.counts == b->specialization.counts &&
         a->specialization.keeps_dead == b->specialization.keeps_dead;
}

static void propose(GArray *plans, SafetyPlan plan) {
  FOR_EACH_VALUE (const SafetyPlan, known, plans)
    if (plans_equal(known, &plan))
      return;
  g_array_append_val(plans, plan);
}

static bool has_cross_links(const HeapEncoding *encoding) {
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (!link->owns && link->traits[EDGE_UP])
      return true;
  return false;
}

// A refinement is first tried under the lower limit again.
static void suggest(const SafetyProof *proof, GArray *plans) {
  SafetyPlan base = proof->plan;
  base.is_patient = false;
  SafetyPlan counting = base, unrolled = base, keeping = base, marking = base;
  SafetyPlan sharper = base, blunter = base, contrary = base, widest = base, patient = base;
  counting.specialization.counts = true;
  unrolled.specialization.unrolling = LONG_UNROLLING;
  keeping.specialization.keeps_dead = true;
  marking.marks_recent = true;
  sharper.sharpness = MIN(base.sharpness + 1, SHARPNESS_HIGH);
  blunter.sharpness = SHARPNESS_LOW;
  contrary.backbone = BACKBONE_CONTRARY;
  widest.backbone = BACKBONE_WIDEST;
  patient.is_patient = true;
  if (proof->alarm == ALARM_NONE) {
    propose(plans, blunter);
    propose(plans, patient);
    return;
  }
  const bool is_about_shapes = proof->alarm != ALARM_OVERFLOW && proof->alarm != ALARM_UNMODELLED;
  if (proof->alarm == ALARM_LEAK) {
    propose(plans, keeping);
    propose(plans, widest);
  }
  if (is_about_shapes)
    propose(plans, marking);
  if (proof->alarm == ALARM_OVERFLOW || proof->code->compares_unknown_ints || proof->code->widens)
    propose(plans, counting);
  if (proof->code->widens)
    propose(plans, unrolled);
  if (is_about_shapes)
    propose(plans, sharper);
  if (is_about_shapes && has_cross_links(&proof->encoding))
    propose(plans, contrary);
}

static void log_attempt(const SafetyProof *proof, GString *log) {
  static const char *const SHARPNESS[] = {"low", "usual", "high"};
  static const char *const BACKBONES[] = {"", ", contrary backbone", ", widest backbone"};
  const SafetyPlan *plan = &proof->plan;
  g_string_append_printf(log, "%s sharpness%s%s%s%s%s: %s", SHARPNESS[plan->sharpness],
                         plan->marks_recent ? ", recent blocks" : "",
                         plan->specialization.counts ? ", counting" : "",
                         plan->specialization.unrolling == LONG_UNROLLING ? ", unrolled" : "",
                         plan->specialization.keeps_dead ? ", dead variables" : "",
                         BACKBONES[plan->backbone], proof->is_complete ? "proved" : proof->reason);
  if (proof->location.source)
    g_string_append_printf(log, ", at line %u", proof->location.line);
  g_string_append_printf(log, " (%zu structures)\n",
                         proof->fixpoint ? proof->fixpoint->statistics.changes : 0);
}

// An alarm tells the user more than a limit does, and the later it comes, the more.
static size_t worth(const SafetyProof *proof) {
  if (proof->is_complete)
    return SIZE_MAX;
  size_t reached = 0;
  for (size_t label = 0; proof->alarm != ALARM_NONE && label < proof->analysis->labels->len;
       label++)
    reached += fixpoint_reached(proof->fixpoint, label);
  return proof->alarm == ALARM_NONE ? 0 : 1 + 1000 * reached / proof->analysis->labels->len;
}

// Where and how an attempt has ended.
typedef struct SafetySetback {
  AlarmKind alarm;
  Location location;
  size_t count; // of the attempts that have ended so
} SafetySetback;

// Two refinements may help only together, but one alarm is not worth trying all their combinations.
static bool is_worth_refining(const SafetyProof *proof, GArray *setbacks) {
  FOR_EACH_VALUE (SafetySetback, setback, setbacks)
    if (setback->alarm == proof->alarm && setback->location.source == proof->location.source &&
        setback->location.line == proof->location.line)
      return ++setback->count <= MAX_REFINED || proof->alarm == ALARM_NONE;
  g_array_append_vals(setbacks, &(SafetySetback){proof->alarm, proof->location, 1}, 1);
  return true;
}

SafetyProof *safety_prove(const Program *program, const Function *entry,
                          const ProverOptions *options) {
  g_autoptr(HeapSamples) samples = samples_new(program, entry);
  g_autoptr(GArray) plans = g_array_new(false, false, sizeof(SafetyPlan));
  propose(plans,
          (SafetyPlan){.specialization.unrolling = SHORT_UNROLLING, .sharpness = SHARPNESS_USUAL});
  FixpointOptions limits = {.budget = options->budget,
                            .interlude = options->interlude,
                            .limit_structures = true,
                            .max_focused = MAX_FOCUSED,
                            .limit_messages = true,
                            .threads = options->threads,
                            .record_paths = true,
                            .time_phases = options->time_phases,
                            .progress = options->progress,
                            .progress_data = options->progress_data};
  g_autoptr(GArray) setbacks = g_array_new(false, false, sizeof(SafetySetback));
  SafetyProof *best = NULL;
  size_t effort = 0;
  for (guint next = 0; next < plans->len && effort < MAX(EFFORT, 2 * options->max_structures);
       next++) {
    const SafetyPlan plan = g_array_index(plans, SafetyPlan, next);
    limits.max_structures = plan.is_patient ? SECOND_LIMIT : FIRST_LIMIT;
    if (options->max_structures)
      limits.max_structures = options->max_structures;
    if (options->max_structures && plan.is_patient)
      continue;
    g_autoptr(SafetyProof) proof = attempt(program, entry, samples, plan, &limits);
    effort += ATTEMPT_COST + (proof->fixpoint ? proof->fixpoint->statistics.changes : 0);
    if (options->log)
      log_attempt(proof, options->log);
    if (proof->fixpoint && !proof->is_complete && is_worth_refining(proof, setbacks))
      suggest(proof, plans);
    if (!best || worth(proof) > worth(best)) {
      safety_proof_free(best);
      best = g_steal_pointer(&proof);
    }
    if (best->is_complete || budget_check(options->budget) != EXHAUSTED_NOTHING ||
        interlude_ends(options->interlude, ATTEMPT_COST))
      break;
  }
  return best;
}
