// An instance as source text. The caller frees each string.
#pragma once

#include "apps/refactor/sketch.h"

// `wanted`, changed if the rule uses that name.
char *rule_fresh_name(const Rule *rule, const char *wanted);

char *instance_place_name(const Instance *instance, size_t place);
// Such as "{x1, v}".
char *instance_set_text(const Instance *instance, size_t set);
// Such as "x1 = 0, done = false".
char *instance_state_text(const Instance *instance, const int64_t *values);

// Where the code of an element stands.
typedef struct CodeContext {
  TypeKind result; // of the method
  bool may_jump;   // a break or continue has a loop to go to
} CodeContext;

// The statements that stand for the element. Those for an expression return its value.
char *instance_code(const Instance *instance, size_t element, CodeContext context);
// The same for a reader: an expression that needs no statements is written as itself.
char *instance_element_text(const Instance *instance, size_t element);
