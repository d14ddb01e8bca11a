// Builds and writes concurrent tests.
#include "run/scenario.h"

Scenario *scenario_new(void) {
  Scenario *scenario = g_new0(Scenario, 1);
  scenario->prefix = sequence_new();
  scenario->suffix = sequence_new();
  for (size_t i = 0; i < SCENARIO_MAX_THREADS; i++)
    scenario->threads[i] = sequence_new();
  return scenario;
}

Scenario *scenario_copy(const Scenario *scenario) {
  Scenario *copy = g_new(Scenario, 1);
  copy->prefix = sequence_copy(scenario->prefix);
  copy->suffix = sequence_copy(scenario->suffix);
  copy->thread_count = scenario->thread_count;
  for (size_t i = 0; i < SCENARIO_MAX_THREADS; i++)
    copy->threads[i] = sequence_copy(scenario->threads[i]);
  return copy;
}

void scenario_free(Scenario *scenario) {
  if (!scenario)
    return;
  g_array_unref(scenario->prefix);
  g_array_unref(scenario->suffix);
  for (size_t i = 0; i < SCENARIO_MAX_THREADS; i++)
    g_array_unref(scenario->threads[i]);
  g_free(scenario);
}

bool scenario_allows(const Operation *operation, bool in_suffix) {
  return !operation->constructor && !operation->is_destructor && !operation_is_new(operation) &&
         !(in_suffix && operation_node_count(operation) > 0);
}

void scenario_format(const SubtypeProblem *problem, const Scenario *scenario, GString *out) {
  size_t start = out->len;
  sequence_format(problem, scenario->prefix, out);
  if (scenario->thread_count == 0)
    return;
  g_string_append(out, out->len > start ? "; { " : "{ ");
  for (size_t i = 0; i < scenario->thread_count; i++)
    sequence_format(problem, scenario->threads[i], g_string_append(out, i > 0 ? " || " : ""));
  g_string_append(out, scenario->suffix->len > 0 ? " }; " : " }");
  sequence_format(problem, scenario->suffix, out);
}
