// What %new and %clone do to instrumentation predicates.
//
// Differencing starts from the stored value of a predicate, which it takes to equal the
// definition. But new nodes arrive before the updates, with zeros or with copied values, and then
// the two can differ: n*(v,v) is true of a new node too.
#pragma once

#include "engine/analysis.h"
#include "tvp/derive/simplify.h"

// A formula that equals the definition once the action has added its nodes. This is just the atom
// predicate(arguments) if the new nodes cannot make a difference.
const Formula *new_nodes_current_value(Simplifier *simplifier, const Action *action,
                                       const Predicate *predicate, const Variable *arguments);

// Whether the relation `edges`, from v to w, might have a cycle that does not show when it is
// evaluated before the action adds its nodes.
bool new_nodes_may_hide_cycle(const Action *action, const Formula *edges, Variable v, Variable w);
