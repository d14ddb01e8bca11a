// Tells the user what became of a %subtype claim, in text and in JSON.
#pragma once

#include "cli/check.h"
#include "prove/proof.h"
#include "search/search.h"
#include "smt/integer_prover.h"

typedef struct SubtypeOutcome {
  Verdict verdict;
  const Claim *claim;
  const SubtypeProblem *problem;
  const SearchResult *search;   // NULL with --prove-only
  const Proof *proof;           // NULL if a counterexample or a proof by Z3 came first
  const IntegerProof *integers; // NULL unless the classes have no nodes
  const char *doubt;            // why a complete proof does not settle the claim, or NULL
  const GString *log;           // the prover's attempts, with --stats
} SubtypeOutcome;

void subtype_report(const CheckOptions *options, const SubtypeOutcome *outcome, Report *report);
