// Long runs of one call, or of two in turn, for bugs that only a large structure shows.
#pragma once

#include "search/findings.h"

void explore_long_runs(Search *search, Effort effort, uint64_t work);
