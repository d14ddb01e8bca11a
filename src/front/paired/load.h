// From the text of paired files to a checked, lowered Program.
#pragma once

#include "ir/claim.h"
#include "tvp/preprocessor/preprocess.h"

// Reads the files as if they were one. Returns NULL after reporting at least one error.
Program *program_load(const Preprocessed *const *files, size_t file_count,
                      Diagnostics *diagnostics);

// The same for grading: the submission's claims, and its classes that the reference has too, are
// left out.
Program *program_load_submission(const Preprocessed *reference, const Preprocessed *submission,
                                 Diagnostics *diagnostics);

// Preprocesses and loads generated text, which `sources` then holds under `name`.
Program *program_load_text(Sources *sources, const char *name, const char *text,
                           Diagnostics *diagnostics);

// The claim `%subtype sub <: super` with no lines in its braces, or NULL after an error.
Claim *claim_new_subtype(const Program *program, const Record *sub, const Record *super,
                         Diagnostics *diagnostics);
