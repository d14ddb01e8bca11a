#include "decide/evidence.h"

#include "engine/incompleteness.h"

// A counterexample outweighs a proof, since it was replayed on the interpreter.
Verdict decide_from_evidence(Evidence evidence) {
  if (evidence.counterexample)
    return VERDICT_REFUTED;
  if (evidence.alarm)
    return VERDICT_ALARM;
  if (evidence.has_gap || evidence.basis == BASIS_NONE)
    return VERDICT_UNKNOWN;
  return basis_is_proof(evidence.basis) ? VERDICT_PROVED : VERDICT_PASSED;
}

Verdict decide_analysis(const Fixpoint *fixpoint) {
  return decide_from_evidence(
      (Evidence){.alarm = fixpoint->findings->len > 0,
                 .basis = fixpoint_is_proof(fixpoint) ? BASIS_FIXPOINT : BASIS_NONE});
}
