// Tells the user why a method was not found.
#pragma once

#include "apps/adapt/prototype.h"

// A phrase, which the caller frees.
char *failure_reason_for(Prototype *prototype, size_t part);
