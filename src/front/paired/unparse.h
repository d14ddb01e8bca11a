// Writes expressions back as text, with the parentheses that they need.
//
// It covers those over int and bool, which is what a %refactoring holds.
#pragma once

#include "front/paired/tree.h"

// `arguments` may be NULL. It maps the name of a function to the text for its argument list.
void expr_format(const Expr *expr, GHashTable *arguments, GString *out);

// The caller frees it.
char *expr_text(const Expr *expr);
