// What the fuzzers of the readers share.
#pragma once

#include "tvp/preprocessor/preprocess.h"

// libFuzzer calls this with each input.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// Reads a preprocessed text, and returns whether it was accepted.
typedef bool Reader(Sources *sources, const Preprocessed *text, Diagnostics *diagnostics);

// Takes the bytes down the path of a file: decoding, preprocessing, `read`, and the formatting of
// diagnostics. Aborts unless the text is either accepted or rejected with an error.
int fuzz_reader(const uint8_t *bytes, size_t length, Reader *read);
