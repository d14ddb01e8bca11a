// Puts a fact to a hard test, before a claim is refuted because a new method breaks it.
#pragma once

#include "run/facts.h"
#include "run/subject.h"

// Looks for a run of Super alone that breaks subject->facts[index], unless that has been done. If
// there is one, the fact is removed and the result is false. Otherwise its standing is set.
bool challenge_fact(const Subject *subject, size_t index);
