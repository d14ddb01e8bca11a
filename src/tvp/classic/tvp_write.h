// Writes an analysis as one TVP text without sets, macros or parameters.
//
// Loading the text gives the analysis again. What the loader generates is left out: constraints
// that follow from declarations, and derived updates. Only the messages that guard `acyclic` are
// written, and then come twice. Settings and structures are no part of TVP.
#pragma once

#include "engine/analysis.h"

// Appends whole lines of comment, which are to stand before the edge.
typedef void EdgeCommentator(const Edge *edge, void *data, GString *out);

// `comment` may be NULL.
void tvp_write(const Analysis *analysis, EdgeCommentator *comment, void *data, GString *out);

// The body of an action's %numbers, such as "i >= n + 1, i = ?".
void tvp_write_numbers(const Vocabulary *vocabulary, const Action *action, GString *out);
