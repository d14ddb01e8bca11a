// How to read the analysis of a whole program in the terms of its source.
#pragma once

#include "prove/safety/safety_prover.h"

// The node of a label, if paths meet there, so that the registers have names; otherwise NULL.
const HeapNode *safety_proof_meeting(const SafetyProof *proof, size_t label);

// The statement among whose steps a label lies.
const Statement *safety_proof_statement(const SafetyProof *proof, size_t label);

// The PredicateMeanings of the predicates at a label. The caller frees the array.
GArray *safety_proof_meanings(const SafetyProof *proof, size_t label);
