// Reads a call in C or Java, as call_format writes it: `head = insert(head, 3)`, `o1.equals(o0)`.
#pragma once

#include "base/diagnostics.h"
#include "run/sequence.h"

// The length of the call with which the text starts.
size_t client_call_length(const char *text);

// Spaces do not matter, and the assignment of the result may be left out, as may the receiver o0.
// Returns false after an error at call->location.
bool client_call_read(const SubtypeProblem *problem, const char *text, Call *call,
                      Diagnostics *diagnostics);
