// The report on a %refactoring claim.
#pragma once

#include "apps/refactor/decide.h"
#include "report/report.h"

void report_rule_unknown(const char *why, Report *report);
void report_rule(const Claim *claim, const RuleDecision *decision, Exhaustion exhaustion,
                 Report *report);
// `assumptions` are those of rule_suggest, or NULL.
void report_rule_suggestion(const GPtrArray *assumptions, Report *report);
