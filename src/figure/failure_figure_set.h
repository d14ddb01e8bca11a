// The figure of a whole program that faults or loses a block.
#pragma once

#include "figure/figure_set.h"
#include "figure/reading.h"
#include "run/failure.h"

// The heap just before the statement that fails, with the block that it concerns highlighted.
FigureSet *figure_set_of_failure(const ProgramFailure *failure, Selection selection);
