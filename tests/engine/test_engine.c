// The engine on small analyses: each stage of an action, the joins, and how a run ends.
// W1 and so on are the faults of TVLA that doc/tvla-compatibility.md lists.
#include "support/support.h"

#include "engine/stages.h"
#include "engine/statistics.h"
#include "logic/model.h"
#include "tvp/classic/load.h"
#include "tvp/classic/tvs.h"

#define DECLARATIONS                                                                               \
  "%p p() %p q() %p c(v) %p k(v) %p x(v) unique %p m(a,b) %p n(a,b) function %p t(a,b,c)\n"

// An analysis and its result, which go out of scope together.
typedef struct Trial {
  Sources *sources;
  Analysis *analysis;
  Fixpoint *fixpoint;
} Trial;

static void trial_clear(Trial *trial) {
  fixpoint_free(trial->fixpoint);
  analysis_free(trial->analysis);
  sources_free(trial->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static Trial load(const char *program, const char *input) {
  Trial trial = {.sources = sources_new()};
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  trial.analysis =
      classic_load_text(trial.sources, "test", program, input, NULL, NULL, diagnostics);
  if (!trial.analysis) {
    GString *errors = g_string_new(NULL);
    diagnostics_format(diagnostics, false, errors);
    fail_msg("%s", errors->str);
  }
  return trial;
}

// One action, from the location "start" to the location "end".
static Trial load_action(const char *rules, const char *body, const char *input) {
  g_autofree char *program = g_strconcat(DECLARATIONS, rules, "\n%%\n%action act() {", body,
                                         "}\n%%\nstart act() end\n", NULL);
  return load(program, input);
}

static const Fixpoint *run(Trial *trial, FixpointOptions options) {
  fixpoint_free(trial->fixpoint);
  return trial->fixpoint = fixpoint_run(trial->analysis, &options);
}

static size_t label(const Trial *trial, const char *name) {
  return analysis_find_label(trial->analysis, name)->index;
}

// Runs the analysis. The location must then hold exactly these structures, up to renaming.
static void assert_holds(Trial *trial, const char *name, const char *expected) {
  const Fixpoint *fixpoint = run(trial, (FixpointOptions){0});
  assert_int_equal(fixpoint->ending, ENDED_AT_FIXPOINT);
  assert_int_equal(fixpoint->dropped->len, 0);
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Preprocessed) text = preprocess(
      trial->sources, sources_add(trial->sources, "expected", expected), NULL, diagnostics);
  g_autoptr(TvsFile) file = tvs_read(text, trial->analysis->vocabulary, diagnostics);
  assert_non_null(file);
  size_t count = fixpoint_structure_count(fixpoint, label(trial, name));
  for (size_t i = 0; i < count; i++) {
    const Structure *actual = fixpoint_peek(fixpoint, label(trial, name), i);
    bool found = false;
    for (size_t j = 0; j < file->structures->len; j++)
      found |=
          structure_isomorphic(actual, ((TvsStructure *)file->structures->pdata[j])->structure);
    if (!found)
      fail_msg("got %s, expected %s", structure_to_string(actual), expected);
  }
  assert_int_equal(count, file->structures->len);
}

// Under the concrete join, so that blur hides nothing.
static void assert_action(const char *rules, const char *body, const char *input,
                          const char *expected) {
  g_auto(Trial) trial = load_action(rules, body, input);
  trial.analysis->settings.join = JOIN_CONCRETE;
  assert_holds(&trial, "end", expected);
}

static void assert_join(JoinKind join, const char *input, const char *expected) {
  g_auto(Trial) trial = load_action("%p loose() nonabs", "", input);
  trial.analysis->settings.join = join;
  assert_holds(&trial, "start", expected);
}

// The texts of the findings, with their values.
static void assert_findings(const GArray *findings, const char *expected) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < findings->len; i++) {
    const Finding *finding = &g_array_index(findings, Finding, i);
    g_string_append_printf(text, "%s=%s;", finding->message->text, kleene_name(finding->value));
  }
  assert_string_equal(text->str, expected);
}

// Evaluation, where TVLA gives a wrong value or crashes

// W1
static void quantifiers_keep_their_order(void **state G_GNUC_UNUSED) {
  const char *input = "%n={a,b} %p={k={a} m={a->a,b->b}}";
  assert_action("", "{p() = E(v) A(w) (m(w,w) & m(v,w))}", input, input);
  assert_action("", "{p() = (E(v) A(w) m(v,w)) & (E(z) k(z))}", input, input);
}

// W2
static void nothing_exists_in_an_empty_structure(void **state G_GNUC_UNUSED) {
  assert_action("", "%p E(v)(c(v) | 1)", "%n={} %p={}", "");
  assert_action("", "%p c(v) | 1", "%n={} %p={}", "");
  assert_action("", "{p() = A(v) 0  c(v) = 1  m(v,w) = 1}", "%n={} %p={}", "%n={} %p={p=1}");
}

// W19
static void predicates_may_have_three_arguments(void **state G_GNUC_UNUSED) {
  assert_action("%r t(a,b,d) & c(a) ==> t(d,a,a)",
                "{c(v) = E(w) t(v,w,w)  t(a,b,d) = t(a,b,d) | 1/2 & k(a) & c(b) & c(d)}",
                "%n={u,w} %p={k={w} c={u:1/2} t={(u,w,w)}}",
                "%n={u,w} %p={k={w} c={u} t={(u,w,w),(w,u,u)}}");
}

// W20
static void an_update_may_ignore_its_arguments(void **state G_GNUC_UNUSED) {
  assert_action("", "{c(v) = p()  m(v,w) = k(v)  k(v) = E(w) k(w)}", "%n={a,b} %p={p=1/2 k={a}}",
                "%n={a,b} %p={p=1/2 c={a:1/2,b:1/2} k={a,b} m={a->a,a->b}}");
}

// W21
static void maybe_active_nodes_weaken_quantifiers(void **state G_GNUC_UNUSED) {
  assert_action("", "{c(v) = A(w) m(v,w)}", "%n={a,b} %p={inac={b:1/2} m={a->a}}",
                "%n={a,b} %p={inac={b:1/2} m={a->a} c={a:1/2}}");
}

// W22
static void variable_names_do_not_matter(void **state G_GNUC_UNUSED) {
  assert_action("", "{c(w) = !c(w)} %retain !k(w)", "%n={a,b} %p={k={b}}", "%n={a} %p={c={a}}");
}

// Coerce

// W9
static void coerce_watches_every_occurrence(void **state G_GNUC_UNUSED) {
  assert_action("%r c(v) & m(v,w) & c(w) ==> k(w)", "{c(v) = 1}",
                "%n={a,b} %p={c={a} m={a->b} k={b:1/2}}", "%n={a,b} %p={c={a,b} m={a->b} k={b}}");
  assert_action("%r (E(v) c(v)) & (E(v) k(v)) ==> p()", "", "%n={a,b} %p={p=1/2 c={a} k={b}}",
                "%n={a,b} %p={p=1 c={a} k={b}}");
}

// W11
static void a_head_of_one_is_no_breach(void **state G_GNUC_UNUSED) {
  assert_action("%r p() ==> 1", "", "%n={} %p={p=1}", "%n={} %p={p=1}");
}

static void coerce_sharpens_summaries_and_skips_maybe_active_nodes(void **state G_GNUC_UNUSED) {
  assert_action("", "", "%n={a,b} %p={sm={a:1/2} x={a,b:1/2}}", "%n={a,b} %p={x={a}}");
  const char *maybe = "%n={a,b} %p={inac={b:1/2} x={a,b}}";
  assert_action("", "", maybe, maybe);
}

// The tuple (a, a) of a summary also stands for pairs of different cells.
static void a_repeated_variable_says_little_about_a_summary(void **state G_GNUC_UNUSED) {
  assert_action("%r c(v) ==> !m(v,v)", "", "%n={a,b} %p={sm={a:1/2} c={a,b} m={a->a:1/2,b->b:1/2}}",
                "%n={a,b} %p={sm={a:1/2} c={a,b} m={a->a:1/2}}");
  assert_action("%r c(v) ==> m(v,v)", "%f {p()} %p p()",
                "%n={a} %p={p=1/2 sm={a:1/2} m={a->a:1/2} c={a}}",
                "%n={a} %p={p=1 sm={a:1/2} m={a->a:1/2} c={a}}");
  assert_action("%r p() & c(v) ==> m(v,v)", "%f {p()}", "%n={a} %p={p=1/2 sm={a:1/2} c={a}}",
                "%n={a} %p={sm={a:1/2} c={a}}");
  assert_action("", "{m(v,v) = 1}", "%n={a} %p={sm={a:1/2}}",
                "%n={a} %p={sm={a:1/2} m={a->a:1/2}}");
}

static void coerce_notices_that_a_node_is_gone(void **state G_GNUC_UNUSED) {
  assert_action("%r !(E(v) c(v)) ==> p()", "%retain !c(v)", "%n={a} %p={p=1/2 c={a}}",
                "%n={} %p={p=1}");
}

// Updates

static void updates_are_simultaneous(void **state G_GNUC_UNUSED) {
  assert_action("", "{c(v) = k(v)  k(v) = c(v)  m(v,v) = c(v)}", "%n={a,b} %p={c={a} m={a->b}}",
                "%n={a,b} %p={k={a} m={a->a}}");
}

static void new_adds_one_node_or_one_for_each(void **state G_GNUC_UNUSED) {
  assert_action("", "%new {c(v) = isNew(v)}", "%n={} %p={}", "%n={a} %p={c={a}}");
  assert_action(
      "", "%new c(v) {m(v,w) = instance(v,w)}", "%n={a,b,d} %p={sm={a:1/2} c={a,b:1/2}}",
      "%n={a,b,d,a2,b2} %p={sm={a:1/2,a2:1/2} inac={b2:1/2} c={a,b:1/2} m={a2->a:1/2,b2->b}}");
}

// The action copies a summary of cells that all have c, and then sets p to the formula.
static void assert_on_copies(const char *formula, const char *value) {
  g_autofree char *body = g_strdup_printf("%%new c(v) {p() = %s}", formula);
  g_autofree char *expected = g_strdup_printf("%%n={a,b} %%p={sm={a:1/2,b:1/2} c={a} p=%s}", value);
  assert_action("", body, "%n={a} %p={sm={a:1/2} c={a}}", expected);
}

// W24
static void instance_pairs_the_cells_of_two_summaries(void **state G_GNUC_UNUSED) {
  assert_on_copies("A(v) isNew(v) -> E(w) instance(v,w) & c(w)", "1");
  assert_on_copies("E(v) isNew(v) & A(w) instance(v,w) -> !c(w)", "0");
  assert_on_copies("A(w) c(w) <-> E(v) instance(v,w)", "1");
  assert_on_copies("A(u,v) isNew(u) & isNew(v) -> E(a,b) instance(u,a) & instance(v,b)", "1");
  // These are true of one cell, and false of two.
  assert_on_copies("A(v,w) isNew(v) & c(w) -> instance(v,w)", "1/2");
  assert_on_copies("E(w) A(v) isNew(v) -> instance(v,w)", "1/2");
  assert_on_copies("A(u,v) isNew(u) & isNew(v) -> E(w) instance(u,w) & instance(v,w)", "1/2");
  assert_on_copies("A(v,w) isNew(v) & c(w) -> instance+(v,w)", "1/2");
  assert_on_copies("!(E(v,w) isNew(v) & c(w) & (instance(v,w) ? 0 : 1))", "1/2");
}

// W25
static void a_possible_clone_may_not_exist(void **state G_GNUC_UNUSED) {
  assert_action("", "%clone c(v) {k(v) = isNew(v)}", "%n={a} %p={c={a:1/2}}",
                "%n={a,b} %p={inac={b:1/2} c={a:1/2,b:1/2} k={b}}");
}

static void clones_have_edges_only_among_themselves(void **state G_GNUC_UNUSED) {
  assert_action(
      "", "%clone c(v) {k(v) = isNew(v)}", "%n={a,b,d} %p={c={a,b} m={a->b,b->d} t={(a,b,a)}}",
      "%n={a,b,d,a2,b2} %p={c={a,b,a2,b2} k={a2,b2} m={a->b,b->d,a2->b2} t={(a,b,a),(a2,b2,a2)}}");
}

static void retain_reads_the_old_structure(void **state G_GNUC_UNUSED) {
  assert_action("", "%new {c(v) = 0  k(v) = isNew(v)} %retain c(v)", "%n={a,b,d} %p={c={a,b:1/2}}",
                "%n={a,b,e} %p={inac={b:1/2} k={e}}");
}

static void each_assignment_of_the_precondition_gives_a_result(void **state G_GNUC_UNUSED) {
  assert_action("", "%p m(a,b) & m(b,d) {c(v) = v == a  k(v) = v == d  m(v,w) = m(v,w) & w != b}",
                "%n={r,s,u,w} %p={m={r->s,s->u,u->w:1/2}}",
                "%n={r,s,u,w} %p={c={r} k={u} m={s->u,u->w:1/2}}"
                "%n={r,s,u,w} %p={c={s} k={w} m={r->s,u->w:1/2}}");
}

static void a_structure_may_outgrow_a_block(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load("%p x(v) unique %p n(v,w) function %p c(v)\n%%\n"
                             "%action push() { %message E(v,w) (x(v) & !n*(v,w)) -> \"cut\"\n"
                             "  %new { x(v) = isNew(v)  c(v) = 1\n"
                             "  n(v,w) = n(v,w) | isNew(v) & x(w) } }\n"
                             "%%\nloop push() loop\n",
                             "%n={} %p={}");
  NodeBound bound = {vocabulary_find(trial.analysis->vocabulary, "c"), 70};
  g_array_append_val(trial.analysis->node_bounds, bound);
  trial.analysis->settings.join = JOIN_CONCRETE;
  const Statistics *statistics = &run(&trial, (FixpointOptions){0})->statistics;
  assert_int_equal(statistics->stored, 71);
  assert_int_equal(statistics->most_nodes, 70);
  assert_int_equal(statistics->out_of_bounds, 1);
  assert_int_equal(trial.fixpoint->findings->len, 0);
}

// Messages

// W13
static void no_assignment_hides_the_message_of_another(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "%p c(w) %message k(w)->\"K\" %message !k(w)->\"N\"",
                                    "%n={a,b,d} %p={c={a,b:1/2,d} k={a}}");
  const GArray *findings = run(&trial, (FixpointOptions){0})->findings;
  assert_int_equal(findings->len, 2);
  assert_ptr_not_equal(g_array_index(findings, Finding, 0).message,
                       g_array_index(findings, Finding, 1).message);
  assert_ptr_equal(g_array_index(findings, Finding, 0).witness,
                   g_array_index(findings, Finding, 1).witness);
}

// W22
static void late_messages_see_the_result(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action(
      "", "%p c(w) %message p()->\"early\" {p() = 1/2 k(v) = v == w} %message p() & k(w)->\"late\"",
      "%n={a} %p={c={a}}");
  assert_findings(run(&trial, (FixpointOptions){0})->findings, "late=1/2;");
}

static void prefixed_messages_want_an_exact_value(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "%message p()->\"1:p\" %message q()->\"0:q\"",
                                    "%n={} %p={p=1/2} %n={} %p={q=1}");
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){0});
  assert_findings(fixpoint->findings, "0:q=0;");
  assert_findings(fixpoint->failed_properties, "1:p=1/2;0:q=1;");
}

static void a_message_may_freeze_its_structure(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "%f {p()} %message p()->\"P\"", "%n={} %p={p=1/2}");
  trial.analysis->settings.freeze_on_message = true;
  assert_holds(&trial, "end", "%n={} %p={}");
  assert_findings(trial.fixpoint->findings, "P=1;");
}

static void messages_may_wait_for_the_fixpoint(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial =
      load_action("%p loose() nonabs", "%message loose()->\"L\"", "%n={} %p={loose=1} %n={} %p={}");
  assert_findings(run(&trial, (FixpointOptions){0})->findings, "L=1;L=1/2;");
  trial.analysis->settings.messages_at_fixpoint = true;
  assert_findings(run(&trial, (FixpointOptions){0})->findings, "L=1/2;");
}

// Joins

static void the_joins_differ_in_what_they_keep_apart(void **state G_GNUC_UNUSED) {
#define LOOP "%n={a} %p={m={a->a}}"
#define BARE "%n={a} %p={}"
#define VAGUE "%n={a} %p={m={a->a:1/2}}"
#define LOOSE "%n={a} %p={loose=1}"
  assert_join(JOIN_RELATIONAL, LOOP BARE VAGUE LOOP, LOOP BARE VAGUE);
  assert_join(JOIN_PARTIAL, LOOP BARE LOOSE, "%n={a} %p={loose=1/2 m={a->a:1/2}}");
  assert_join(JOIN_PARTIAL, BARE "%n={a} %p={p=1}", BARE "%n={a} %p={p=1}");
  assert_join(JOIN_PARTIAL_EMBEDDING, LOOP BARE VAGUE LOOSE, VAGUE BARE LOOSE);
  assert_join(JOIN_CONCRETE, "%n={a,b} %p={m={a->b}} %n={a,b} %p={m={b->a}}",
              "%n={a,b} %p={m={a->b}}");
}

static void the_independent_join_unites_nodes(void **state G_GNUC_UNUSED) {
  assert_join(JOIN_INDEPENDENT,
              "%n={a,b} %p={c={b} m={a->a,a->b}} %n={a,d} %p={k={d} m={d->a}}" LOOSE,
              "%n={a,b,d} %p={inac={b:1/2,d:1/2} c={b} k={d} m={a->a:1/2,a->b,d->a}}" LOOSE);
}

// W10
static void a_two_way_join_loses_no_value(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "", "%n={a} %p={} %n={a} %p={c={a:1/2}}");
  trial.analysis->settings.three_way_blur = false;
  assert_holds(&trial, "end", "%n={a} %p={c={a:1/2}}");
}

// W10
static void nullary_values_are_no_node_name(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load("%p a() %p b() %p x(v) %% %action skip() {} %% start skip() end",
                             "%n={} %p={} %n={u} %p={}");
  assert_holds(&trial, "end", "%n={} %p={} %n={u} %p={}");
}

static void a_replaced_structure_is_still_processed(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial =
      load_action("%p loose() nonabs", "{q() = loose()}", "%n={} %p={loose=1} %n={} %p={}");
  assert_holds(&trial, "end", "%n={} %p={loose=1 q=1} %n={} %p={loose=1/2 q=1/2}");
  trial.analysis->settings.skip_replaced = true;
  assert_holds(&trial, "end", "%n={} %p={loose=1/2 q=1/2}");
}

// How a run ends

static void a_breach_names_its_constraint_and_edge(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "{x(v) = 1}", "%n={a,b} %p={c={a}} %n={a} %p={}");
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){0});
  size_t x = vocabulary_find(trial.analysis->vocabulary, "x");
  assert_int_equal(fixpoint->ending, ENDED_BY_BREACH);
  assert_ptr_equal(fixpoint->breach.edge, trial.analysis->edges->pdata[0]);
  assert_int_equal(fixpoint->breach.constraint->predicate, x);
  assert_true(structure_is_clear(fixpoint->breach.before, x));
  assert_int_equal(structure_get1(fixpoint->breach.after, x, 1), KLEENE_TRUE);
  assert_false(fixpoint_reached(fixpoint, label(&trial, "end")));

  trial.analysis->settings.stop_at_breach = false;
  assert_holds(&trial, "end", "%n={a} %p={x={a}}");
  assert_int_equal(trial.fixpoint->statistics.breaches, 1);
}

static void an_inconsistent_input_is_reported(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("%r p() ==> q()", "", "%n={} %p={} %n={} %p={p=1}");
  const GArray *dropped = run(&trial, (FixpointOptions){0})->dropped;
  assert_int_equal(dropped->len, 1);
  assert_ptr_equal(g_array_index(dropped, DroppedStructure, 0).initial,
                   trial.analysis->initial->pdata[1]);
  assert_int_equal(g_array_index(dropped, DroppedStructure, 0).constraint->origin,
                   CONSTRAINT_WRITTEN);
}

static void a_refusal_names_its_formula(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "%f {p(), n(v,w)}", "%n={a} %p={sm={a:1/2} n={a->a:1/2}}");
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){0});
  assert_int_equal(fixpoint->ending, ENDED_BY_REFUSAL);
  assert_ptr_equal(fixpoint->refused_formula, fixpoint->refused_edge->action->focus->pdata[1]);
  assert_non_null(fixpoint->refusal);
}

// Never reaches a fixpoint.
static Trial load_endless(void) {
  Trial trial = load("%p c(v) %% %action grow() { %message 1->\"M\" %new } %% loop grow() loop",
                     "%n={} %p={}");
  trial.analysis->settings.join = JOIN_CONCRETE;
  return trial;
}

// W18
static void a_limit_is_no_fixpoint(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_endless();
  const Fixpoint *fixpoint =
      run(&trial, (FixpointOptions){.limit_structures = true, .max_structures = 5});
  assert_int_equal(fixpoint->ending, ENDED_BY_STRUCTURE_LIMIT);
  assert_int_equal(fixpoint->statistics.stored, 6);
  fixpoint = run(&trial, (FixpointOptions){.limit_messages = true});
  assert_int_equal(fixpoint->ending, ENDED_BY_MESSAGE_LIMIT);
  assert_int_equal(fixpoint->findings->len, 1);
}

static void a_structure_cannot_double_for_ever(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial =
      load("%% %action double() { %new ac(v) } %% loop double() loop", "%n={a} %p={}");
  trial.analysis->settings.join = JOIN_CONCRETE;
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){0});
  assert_int_equal(fixpoint->ending, ENDED_BY_REFUSAL);
  assert_contains(fixpoint->refusal, "could give 4096 nodes");
  assert_int_equal(fixpoint->statistics.most_nodes, 2048);
}

static void one_application_may_have_too_many_cases(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("", "%f {p(), q()}", "%n={} %p={p=1/2 q=1/2}");
  assert_int_equal(run(&trial, (FixpointOptions){.max_focused = 4})->ending, ENDED_AT_FIXPOINT);
  assert_int_equal(run(&trial, (FixpointOptions){.max_focused = 3})->ending,
                   ENDED_BY_STRUCTURE_LIMIT);
}

static void keep_progress(const Progress *progress, void *data) {
  progress_format(progress, g_string_truncate(data, 0));
}

static void a_long_run_shows_progress_until_its_budget_ends(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_endless();
  g_autoptr(Budget) budget = budget_new(0.3, 0);
  g_autoptr(GString) line = g_string_new(NULL);
  const Fixpoint *fixpoint =
      run(&trial,
          (FixpointOptions){.budget = budget, .progress = keep_progress, .progress_data = line});
  assert_int_equal(fixpoint->ending, ENDED_BY_BUDGET);
  assert_int_equal(fixpoint->exhaustion, EXHAUSTED_TIME);
  assert_contains(line->str, "most at loop");
}

// No order of elimination helps with a clique, so this loops over 30^10 assignments.
static void the_budget_ends_even_one_evaluation(void **state G_GNUC_UNUSED) {
  g_autoptr(GString) body = g_string_new("%message (E(v0,v1,v2,v3,v4,v5,v6,v7,v8,v9,v10,v11) 1");
  for (int i = 0; i < 12; i++)
    for (int j = 0; j < i; j++)
      g_string_append_printf(body, " & !m(v%d,v%d)", i, j);
  g_auto(Trial) trial = load_action("", g_string_append(body, ") -> \"M\"")->str, "");
  analysis_add_initial(trial.analysis, structure_new(trial.analysis->vocabulary, 30),
                       (Location){0});
  trial.analysis->settings.join = JOIN_CONCRETE;
  g_autoptr(Budget) budget = budget_new(0.05, 0);
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){.budget = budget});
  assert_int_equal(fixpoint->ending, ENDED_BY_BUDGET);
  assert_int_equal(fixpoint->findings->len, 0);
}

// Builds a list, and then unlinks any of its nodes but the first.
static Trial load_list_program(JoinKind join) {
  Trial trial =
      load("%s PVar {x, y, z}\n#include <predicates/sll.tvp>\n%%\n#include <tvp/sll.tvp>\n%%\n"
           "build Malloc(y) link  link Set_Next(y,x) push  push Copy(x,y) build\n"
           "build Is_Not_Null(y) walk  walk Get_Next(z,y) test  test Is_Null(z) end\n"
           "test Is_Not_Null(z) choose  choose Copy(y,z) walk  choose Get_Next(z,z) cut\n"
           "cut Set_Next(y,z) walk\n",
           "%n={} %p={}");
  NodeBound bound = {PREDICATE_AC, 5};
  g_array_append_val(trial.analysis->node_bounds, bound);
  trial.analysis->settings.join = join;
  return trial;
}

static void every_join_covers_all_small_heaps(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_list_program(JOIN_CONCRETE);
  g_autoptr(Fixpoint) heaps = fixpoint_run(trial.analysis, NULL);
  assert_true(heaps->statistics.stored > 100);
  for (JoinKind join = 0; join < JOIN_CONCRETE; join++) {
    trial.analysis->settings.join = join;
    assert_int_equal(run(&trial, (FixpointOptions){0})->ending, ENDED_AT_FIXPOINT);
    for (size_t at = 0; at < trial.analysis->labels->len; at++)
      for (size_t i = 0; i < fixpoint_structure_count(heaps, at); i++)
        assert_true(model_is_covered(trial.fixpoint, at, fixpoint_peek(heaps, at, i)));
  }
}

#define DETOUR                                                                                     \
  "%p p() %p q() %% %action skip() {} %action set() {{p() = 1}}"                                   \
  "%action check() {%message p()->\"P\"} %%"                                                       \
  "a skip() b  b skip() c  c set() d  a set() d  d skip() e  e check() a  f skip() a"

static void unprinted_locations_may_forget(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load(DETOUR " %% e", "%n={} %p={}");
  static const size_t stored[] = {[SAVE_ALL] = 8, [SAVE_BACK] = 3, [SAVE_EXTENDED] = 4};
  for (SaveKind save = SAVE_ALL; save <= SAVE_EXTENDED; save++) {
    trial.analysis->settings.save = save;
    assert_holds(&trial, "e", "%n={} %p={p=1}");
    assert_int_equal(trial.fixpoint->statistics.stored, stored[save]);
    assert_true(fixpoint_reached(trial.fixpoint, label(&trial, "b")));
    assert_false(fixpoint_reached(trial.fixpoint, label(&trial, "f")));
  }
}

static void the_path_to_a_message_is_a_shortest_one(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load(DETOUR, "%n={} %p={}");
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){.record_paths = true});
  g_autoptr(GArray) path = fixpoint_path(fixpoint, &g_array_index(fixpoint->findings, Finding, 0));
  assert_int_equal(path->len, 3);
  assert_null(g_array_index(path, PathStep, 0).edge);
  assert_ptr_equal(g_array_index(path, PathStep, 1).edge, trial.analysis->edges->pdata[3]);
  assert_true(structure_equal(g_array_index(path, PathStep, 2).structure,
                              g_array_index(fixpoint->findings, Finding, 0).witness));
}

static void statistics_name_what_blows_up(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial =
      load_action("", "%f {c(v)}", "%n={a,b} %p={sm={a:1/2} c={a:1/2,b:1/2} k={b}}");
  const Fixpoint *fixpoint = run(&trial, (FixpointOptions){.time_phases = true});
  g_autoptr(GString) text = g_string_new(NULL);
  statistics_format(fixpoint, text);
  assert_contains(text->str, "  focus ");
  assert_contains(text->str, "6 structures at end apart:\n  c                    1 would be left");
  statistics_json(fixpoint, g_string_truncate(text, 0), NULL);
  assert_contains(text->str, "\"structures_without\": 1");
}

static void the_stepper_shows_every_stage(void **state G_GNUC_UNUSED) {
  g_auto(Trial) trial = load_action("%r p() ==> q()  %r !p() & c(v) ==> 0",
                                    "%f {p()} %p c(v) %message 1->\"M\" {k(w) = w == v}",
                                    "%n={a,b} %p={p=1/2 q=1/2 c={b}}");
  g_autoptr(Stepper) stepper = stepper_new(trial.analysis);
  const InitialStructure *initial = trial.analysis->initial->pdata[0];
  g_autoptr(GPtrArray) shots =
      stepper_apply(stepper, trial.analysis->actions->pdata[0], initial->structure, NULL);
  assert_int_equal(shots->len, 9);
  Snapshot **shot = (Snapshot **)shots->pdata;
  for (Stage stage = STAGE_FOCUS; stage <= STAGE_BLUR; stage++) {
    assert_int_equal(shot[stage]->stage, stage);
    assert_ptr_equal(shot[stage]->parent, shot[stage - 1]);
    assert_false(shot[stage]->dropped);
  }
  assert_int_equal(shot[STAGE_COERCE_FOCUSED]->sharpened_by->len, 1);
  assert_int_equal(shot[STAGE_PRECONDITION]->assignment[0], 1);
  assert_int_equal(shot[STAGE_PRECONDITION]->messages->len, 1);
  assert_true(shot[8]->dropped);
  assert_int_equal(shot[8]->breached->head->kind, FORMULA_CONSTANT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(quantifiers_keep_their_order),
      cmocka_unit_test(nothing_exists_in_an_empty_structure),
      cmocka_unit_test(predicates_may_have_three_arguments),
      cmocka_unit_test(an_update_may_ignore_its_arguments),
      cmocka_unit_test(maybe_active_nodes_weaken_quantifiers),
      cmocka_unit_test(variable_names_do_not_matter),
      cmocka_unit_test(coerce_watches_every_occurrence),
      cmocka_unit_test(a_head_of_one_is_no_breach),
      cmocka_unit_test(coerce_sharpens_summaries_and_skips_maybe_active_nodes),
      cmocka_unit_test(a_repeated_variable_says_little_about_a_summary),
      cmocka_unit_test(coerce_notices_that_a_node_is_gone),
      cmocka_unit_test(updates_are_simultaneous),
      cmocka_unit_test(new_adds_one_node_or_one_for_each),
      cmocka_unit_test(instance_pairs_the_cells_of_two_summaries),
      cmocka_unit_test(a_possible_clone_may_not_exist),
      cmocka_unit_test(clones_have_edges_only_among_themselves),
      cmocka_unit_test(retain_reads_the_old_structure),
      cmocka_unit_test(each_assignment_of_the_precondition_gives_a_result),
      cmocka_unit_test(a_structure_may_outgrow_a_block),
      cmocka_unit_test(no_assignment_hides_the_message_of_another),
      cmocka_unit_test(late_messages_see_the_result),
      cmocka_unit_test(prefixed_messages_want_an_exact_value),
      cmocka_unit_test(a_message_may_freeze_its_structure),
      cmocka_unit_test(messages_may_wait_for_the_fixpoint),
      cmocka_unit_test(the_joins_differ_in_what_they_keep_apart),
      cmocka_unit_test(the_independent_join_unites_nodes),
      cmocka_unit_test(a_two_way_join_loses_no_value),
      cmocka_unit_test(nullary_values_are_no_node_name),
      cmocka_unit_test(a_replaced_structure_is_still_processed),
      cmocka_unit_test(a_breach_names_its_constraint_and_edge),
      cmocka_unit_test(an_inconsistent_input_is_reported),
      cmocka_unit_test(a_refusal_names_its_formula),
      cmocka_unit_test(a_limit_is_no_fixpoint),
      cmocka_unit_test(a_structure_cannot_double_for_ever),
      cmocka_unit_test(one_application_may_have_too_many_cases),
      cmocka_unit_test(a_long_run_shows_progress_until_its_budget_ends),
      cmocka_unit_test(the_budget_ends_even_one_evaluation),
      cmocka_unit_test(every_join_covers_all_small_heaps),
      cmocka_unit_test(unprinted_locations_may_forget),
      cmocka_unit_test(the_path_to_a_message_is_a_shortest_one),
      cmocka_unit_test(statistics_name_what_blows_up),
      cmocka_unit_test(the_stepper_shows_every_stage),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
