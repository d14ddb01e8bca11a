// Rearranges a scene for its reader.
#pragma once

#include "figure/scene.h"

// Lists the cells in reading order, and names those with an empty label u₁, u₂, ... in the upper
// heap and v₁, v₂, ... in the lower, partners alike. Scenes that differ only in how their cells
// were numbered mostly become equal. If `places` is not NULL, it gets the new index of each cell.
Scene *scene_tidied(const Scene *scene, size_t *places);

// Replaces the uneventful stretches of a long list by an ellipsis.
Scene *scene_abridged(const Scene *scene);
