#include "report/refactoring.h"

#include "apps/refactor/instance_text.h"
#include "base/json.h"

#include <string.h>

void report_rule_unknown(const char *why, Report *report) {
  g_string_append_printf(report->text, "  no proof: %s\n", why);
  g_string_append(report->summary, why);
  report_termination(TERMINATION_UNCHECKED, report);
}

static void report_contradiction(const Claim *claim, const RuleDecision *decision, Report *report) {
  const Rule *rule = claim->refactoring;
  size_t count = 0;
  for (size_t i = 0; i < rule->assumptions->len; i++)
    count += decision->essential[i];
  diagnostics_error(report->diagnostics, claim->location, "%s, so a proof would say nothing",
                    count == 0 ? "no run passes the 'require's of %before"
                               : "the assumptions are contradictory");
  for (size_t i = 0; i < rule->assumptions->len; i++) {
    g_autofree char *text = assumption_text(rule_assumption(rule, i));
    if (decision->essential[i])
      diagnostics_note(report->diagnostics, rule_assumption(rule, i)->location,
                       count == 1 ? "'%s' cannot be met" : "the contradiction involves '%s'", text);
  }
}

// Takes `text`.
static void report_caveat(char *text, Report *report) {
  g_string_append_printf(report->text, "  note: %s\n", text);
  json_string(report->json, NULL, text);
  g_free(text);
}

// The locals that stand in for no variable, in alphabetical order.
static char *own_locals_text(const Rule *rule) {
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(rule->locals), (GCompareFunc)strcmp);
  GString *text = g_string_new(NULL);
  for (const GList *name = names; name; name = name->next)
    if (rule_find_variable(rule, name->data) == NO_INDEX)
      g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", (const char *)name->data);
  return g_string_free(text, false);
}

// Ways in which a proved rule may say less than its author thinks.
static void report_caveats(const Rule *rule, const RuleDecision *decision, Report *report) {
  json_begin_array(report->json, "notes");
  for (size_t i = 0; i < rule->variables->len + rule->sets->len; i++)
    if (decision->empty_sets & rule_bit(i))
      report_caveat(g_strdup_printf("the assumptions leave %s empty", rule_location_name(rule, i)),
                    report);
  g_autofree char *locals = own_locals_text(rule);
  if (*locals && rule->elements->len > 0)
    report_caveat(g_strdup_printf("the abstract code cannot read or write the local%s %s",
                                  strchr(locals, ',') ? "s" : "", locals),
                  report);
  json_end_array(report->json);
}

static void report_proof(const Rule *rule, const RuleDecision *decision, Report *report) {
  bool needs_termination = false;
  for (size_t i = 0; i < rule->assumptions->len; i++)
    needs_termination |= !rule_assumption(rule, i)->expr && decision->essential[i];
  g_string_append_printf(report->text,
                         "  %%before and %%after agree %s that meets the assumptions%s\n",
                         rule->elements->len > 0 ? "for all code" : "from every state",
                         needs_termination ? ", whenever both end" : "");
  report_termination(needs_termination ? TERMINATION_UNCHECKED : TERMINATION_PROVED, report);
  json_begin_array(report->json, "unneeded");
  for (size_t i = 0; i < rule->assumptions->len; i++) {
    if (decision->essential[i])
      continue;
    g_autofree char *text = assumption_text(rule_assumption(rule, i));
    g_string_append_printf(report->text, "  not needed: %s (line %u)\n", text,
                           rule_assumption(rule, i)->location.line);
    json_string(report->json, NULL, text);
  }
  json_end_array(report->json);
  report_caveats(rule, decision, report);
}

static int widest_name(const Rule *rule) {
  size_t width = strlen("%before");
  for (size_t i = 0; i < rule->elements->len; i++)
    width = MAX(width, strlen(rule_element(rule, i)->name));
  for (size_t i = 0; i < rule->sets->len; i++)
    width = MAX(width, strlen(rule->sets->pdata[i]));
  return (int)width;
}

// Takes `text`.
static void report_row(const Rule *rule, const char *name, char *text, Report *report) {
  g_string_append_printf(report->text, "    %-*s  %s\n", widest_name(rule), name, text);
  json_string(report->json, name[0] == '%' ? name + 1 : name, text);
  g_free(text);
}

static void report_instance(const Rule *rule, const Instance *instance, Report *report) {
  if (rule->elements->len + rule->sets->len > 0)
    g_string_append(report->text, "  this instance meets the assumptions:\n");
  json_begin_object(report->json, "elements");
  for (size_t i = 0; i < rule->elements->len; i++)
    report_row(rule, rule_element(rule, i)->name, instance_element_text(instance, i), report);
  json_end_object(report->json);
  json_begin_object(report->json, "sets");
  for (size_t i = 0; i < rule->sets->len; i++)
    report_row(rule, rule->sets->pdata[i], instance_set_text(instance, i), report);
  json_end_object(report->json);
}

static char *run_text(const Instance *instance, const InstanceRun *run) {
  g_autofree char *state = instance_state_text(instance, run->values);
  bool has_state = *state && run->completion < COMPLETION_FAULT;
  return g_strconcat(run->ending, has_state ? " with " : NULL, state, NULL);
}

static void report_counterexample(const Rule *rule, const RuleDecision *decision, Report *report) {
  const Instance *instance = decision->instance;
  const InstanceReplay *replay = decision->replay;
  report_termination(TERMINATION_UNCHECKED, report);
  json_begin_object(report->json, "counterexample");
  json_string(report->json, "reason", replay->reason);
  json_begin_array(report->json, "calls");
  json_end_array(report->json);
  report_instance(rule, instance, report);

  g_autofree char *start = instance_state_text(instance, instance->start);
  g_string_append_printf(report->text, "  run%s%s:\n", *start ? " from " : "", start);
  json_string(report->json, "start", start);
  report_row(rule, "%before", run_text(instance, &replay->run[VERSION_BEFORE]), report);
  report_row(rule, "%after", run_text(instance, &replay->run[VERSION_AFTER]), report);
  g_string_append_printf(report->text, "  %s\n", replay->difference);
  g_string_append(report->summary, replay->difference);

  g_autofree char *program = instance_program(instance);
  if (report->options.trace)
    g_string_append_printf(report->text, "  the class that was run:\n%s", program);
  json_string(report->json, "program", program);
  json_end_object(report->json);
}

static void report_no_answer(const Rule *rule, const RuleDecision *decision, Exhaustion exhaustion,
                             Report *report) {
  if (exhaustion != EXHAUSTED_NOTHING) {
    g_autofree char *why = g_strconcat("stopped by ", exhaustion_describe(exhaustion), NULL);
    report_rule_unknown(why, report);
    return;
  }
  report_rule_unknown(decision->obstacle, report);
  for (size_t i = 0; i < rule->hints->len; i++) {
    const Hint *hint = &g_array_index(rule->hints, Hint, i);
    g_autofree char *text = assumption_text(&(Assumption){.expr = hint->expr});
    if (!decision->hint_proved[i])
      g_string_append_printf(report->text, "  not proved of any %s: %s (line %u)\n",
                             hint->couples ? "pair of loops" : "loop", text, hint->location.line);
  }
  SketchSize searched = decision->searched;
  if (searched.cases > 0)
    g_string_append_printf(report->text,
                           "  no counterexample turned up in small instances (at most: locations "
                           "%zu, cases of an element %zu, rounds of a loop %zu)\n",
                           searched.cells, searched.cases, searched.rounds);
}

void report_rule_suggestion(const GPtrArray *assumptions, Report *report) {
  g_string_append(report->text,
                  assumptions
                      ? "  with these lines it is proved:\n"
                      : "  no set of disjointness and ending conditions was found to repair it\n");
  json_begin_array(report->json, "suggestion");
  for (size_t i = 0; assumptions && i < assumptions->len; i++) {
    g_string_append_printf(report->text, "    %%assume %s\n", (const char *)assumptions->pdata[i]);
    json_string(report->json, NULL, assumptions->pdata[i]);
  }
  json_end_array(report->json);
}

void report_rule(const Claim *claim, const RuleDecision *decision, Exhaustion exhaustion,
                 Report *report) {
  const Rule *rule = claim->refactoring;
  if (decision->verdict == VERDICT_ERROR)
    report_contradiction(claim, decision, report);
  else if (decision->verdict == VERDICT_PROVED)
    report_proof(rule, decision, report);
  else if (decision->verdict == VERDICT_REFUTED)
    report_counterexample(rule, decision, report);
  else
    report_no_answer(rule, decision, exhaustion, report);
}
