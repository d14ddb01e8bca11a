// Helps to write methods that have no source text, and only hand their locals on to another.
#pragma once

#include "ir/graph.h"

// Calls exactly `callee` on the local `receiver`, with the locals from 1 on as its arguments.
Statement *forward_call(Graph *graph, const Function *method, size_t receiver,
                        const Function *callee);
