// The parts of reading a %refactoring claim. Each reports its errors.
#pragma once

#include "front/paired/front.h"
#include "front/paired/rule.h"

// Checks the helpers and the two programs, and notes what they mention.
void check_rule_code(Front *front, Rule *rule, const ClaimSyntax *syntax);

// Reads the %assume, %invariant and %couple lines.
void read_rule_conditions(Front *front, Rule *rule, const GPtrArray *lines);

// Records a number or an operation of the rule; not those in its operands.
void rule_note_arithmetic(Rule *rule, const Expr *expr);
void rule_note_exception(Rule *rule, const char *name);
// TYPE_INT or TYPE_BOOL; TYPE_VOID after an error.
TypeKind resolve_rule_type(Front *front, Name name);
