// Shrinks a concurrent test that shows a race.
#pragma once

#include "run/race.h"

// The race of the smallest test; NULL if this one shows none when it is judged afresh.
Race *race_shrink(RaceChecker *checker, const Scenario *scenario, Budget *budget);
