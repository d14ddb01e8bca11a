// How the preprocessor builds its result. Readers use preprocess.h instead.
#pragma once

#include "syntax/macros.h"
#include "syntax/preprocess.h"

// Takes over `macros`.
Preprocessed *preprocessed_new(const Source *source, Macros *macros);

// A comment becomes one blank.
void preprocessed_append(Preprocessed *preprocessed, const Lexeme *lexeme);
