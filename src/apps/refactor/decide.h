// Decides a refactoring rule: a proof, an instance that breaks it, or neither.
#pragma once

#include "apps/refactor/instance_program.h"
#include "base/budget.h"
#include "base/verdict.h"
#include "smt/terms.h"

typedef struct RuleDecision {
  Verdict verdict; // VERDICT_ERROR if the assumptions contradict each other
  // By assumption. Proved: those that the proof needs. Error: those that contradict each other.
  bool *essential;
  bool *hint_proved;      // by hint
  Region empty_sets;      // proved: those that the assumptions leave empty
  Instance *instance;     // refuted: the counterexample
  InstanceReplay *replay; // refuted: how it ran
  const char *obstacle;   // unknown: why
  SketchSize searched;    // unknown: the largest of each size that was searched, or zeros
} RuleDecision;

RuleDecision *rule_decide(const Z3 *z3, const Rule *rule, bool prove_only, Budget *budget);
void decision_free(RuleDecision *decision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleDecision, decision_free)

// An instance that meets the assumptions, with a run that counts; or NULL if none was found.
Instance *rule_find_example(const Z3 *z3, const Rule *rule, Budget *budget);

// The text of further assumptions that make the rule hold, none of which can be left out; or NULL.
GPtrArray *rule_suggest(const Z3 *z3, const Rule *rule, Budget *budget);
