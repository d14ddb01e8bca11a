// The facts from which inference starts.
#pragma once

#include "run/facts.h"

// Every Fact that the types of the class allow.
GArray *fact_candidates_new(const Record *class);
