// Warnings about code in classes that is legal, but hardly what its author meant.
#pragma once

#include "base/diagnostics.h"
#include "front/paired/tree.h"

// `classes` holds ClassSyntax.
void lint_classes(Diagnostics *diagnostics, const GPtrArray *classes);
