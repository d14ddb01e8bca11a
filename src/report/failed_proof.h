// Says where and why a proof failed, in terms of the classes, and what might help.
#pragma once

#include "prove/proof.h"

// With `trace`, also the abstract path to the alarm. Every line starts with `indent`.
void failed_proof_format(const Proof *proof, bool trace, const char *indent, GString *out);
void failed_proof_format_json(const Proof *proof, const char *key, GString *json);
