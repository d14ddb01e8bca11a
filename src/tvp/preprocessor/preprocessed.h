// How the preprocessor builds its result. Readers use preprocess.h instead.
#pragma once

#include "tvp/preprocessor/macros.h"
#include "tvp/preprocessor/preprocess.h"

// Takes over `macros`.
Preprocessed *preprocessed_new(const Source *source, Macros *macros);

// A comment becomes one blank.
void preprocessed_append(Preprocessed *preprocessed, const Lexeme *lexeme);
