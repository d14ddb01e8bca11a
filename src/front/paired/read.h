// Reads the classes and claims of a paired file.
#pragma once

#include "front/paired/tree.h"
#include "tvp/preprocessor/preprocess.h"

// Adds them to the tree. After a failure, which it reports, the tree is only good for freeing.
bool paired_read(Tree *tree, const Preprocessed *file, Diagnostics *diagnostics);
