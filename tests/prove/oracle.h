// Second opinions on a verdict, which share as little as they can with `decide`.
#pragma once

#include "run/replay.h"

// Runs each class on its own heap with the bare interpreter. True if it understands the calls, and
// they show no difference, or Super fails first.
bool oracle_rejects_counterexample(const Replay *counterexample);

// Whether two calls at once show a difference, after up to two others.
bool oracle_finds_race(const SubtypeProblem *problem);
