// Warnings about code in classes that is legal, but hardly what its author meant.
#pragma once

#include "base/diagnostics.h"
#include "front/paired/tree.h"

// `classes` holds ClassSyntax.
void warn_about_slips(Diagnostics *diagnostics, const GPtrArray *classes);
