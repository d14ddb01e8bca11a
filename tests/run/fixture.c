// Loads the programs of the tests.
#include "run/fixture.h"

#include "front/paired/load.h"

static void fail_with(const Diagnostics *diagnostics) {
  g_autoptr(GString) text = g_string_new(NULL);
  diagnostics_format(diagnostics, false, text);
  fail_msg("%s", text->str);
}

Fixture *fixture_new(const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Fixture *fixture = g_new0(Fixture, 1);
  fixture->sources = sources_new();
  fixture->program = program_load_text(fixture->sources, "test.tvp", text, diagnostics);
  if (!fixture->program) {
    fail_with(diagnostics);
  } else if (fixture->program->claims->len > 0) {
    const Claim *claim = fixture->program->claims->pdata[0];
    fixture->problem = problem_new_with_prover(fixture->program, claim->subtype, NULL);
  }
  return fixture;
}

void fixture_free(Fixture *fixture) {
  problem_free(fixture->problem);
  program_free(fixture->program);
  sources_free(fixture->sources);
  g_free(fixture);
}

Scenario *fixture_scenario(const Fixture *fixture, const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  const Source *source = sources_add(fixture->sources, "calls", text);
  Scenario *scenario = scenario_parse(fixture->problem, source, diagnostics);
  if (!scenario) {
    fail_with(diagnostics);
  } else if (scenario->prefix->len == 0 ||
             !sequence_at(scenario->prefix, 0)->operation->constructor) {
    Call constructor = {.operation = fixture->problem->interface->constructors->pdata[0]};
    g_array_prepend_val(scenario->prefix, constructor);
  }
  return scenario;
}
