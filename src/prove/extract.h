// Runs the passes on a copy of the program, and takes the routines out of what they leave.
#pragma once

#include "prove/model.h"

// For `suspends`, see Modelling.
ProgramCopy *extract_lower(const SubtypeProblem *problem, bool suspends);

// Adds the call cases, relations and routines of model->lowered, but not the routines' tables.
void extract_routines(Model *model);
