// Highlights what is likely to have made a run fail. These are hints to a reader, not findings.
#pragma once

#include "figure/scene.h"

// Back pointers whose target does not point forward to their holder, and those that are missing.
void mark_broken_back_pointers(Scene *scene);

// Cells whose data the other heap holds nowhere, and the variables that point to them.
void mark_surplus_data(Scene *scene);

// A thick arrow alone is easy to miss in greyscale, so the cell that it leads to is shaded.
void shade_targets(Scene *scene);
