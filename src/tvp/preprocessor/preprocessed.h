// How the preprocessor builds its result. Readers use preprocess.h instead.
#pragma once

#include "tvp/preprocessor/macros.h"
#include "tvp/preprocessor/preprocess.h"

// It has the macros of `earlier`, or new ones if that is NULL.
Preprocessed *preprocessed_new(const Source *source, const Preprocessed *earlier,
                               Diagnostics *diagnostics);
Macros *preprocessed_macros(const Preprocessed *preprocessed);

// A comment becomes one blank.
void preprocessed_append(Preprocessed *preprocessed, const Lexeme *lexeme);
