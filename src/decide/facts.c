// The provers compare two classes, so a fact is proved along with the claim that Super is a subtype
// of itself. The client of that claim takes Super through every state that it can reach alone.
#include "decide/facts.h"

#include "base/each.h"
#include "prove/prover.h"
#include "smt/integer_prover.h"

enum { FACT_EFFORT = 100000 }; // in structures

static void mirror_operations(const GPtrArray *operations, Interface *mirror) {
  FOR_EACH (const Operation, operation, operations) {
    const Function *super = operation->method[SIDE_SUPER];
    if (!super)
      continue;
    Operation *mirrored = interface_add(mirror, super, super);
    mirrored->is_destructor = operation->is_destructor;
    mirrored->may_never_end = operation->may_never_end;
    if (mirrored->constructor)
      constructor_pass_arguments(mirrored, super->location);
  }
}

// The %field lines say which nodes the client can pass. Guessed ones might leave some out, so they
// are guessed again, and the proof then checks them.
static Claim *reflexive_claim(const SubtypeProblem *problem) {
  const SubtypeClaim *claim = problem->claim;
  const Record *super = claim->interface->classes[SIDE_SUPER];
  Claim *reflexive = claim_new(CLAIM_SUBTYPE, super->location);
  Interface *interface = reflexive->subtype->interface = interface_new(super, super);
  mirror_operations(claim->interface->constructors, interface);
  mirror_operations(claim->interface->methods, interface);
  interface_infer_roles(interface);
  if (problem->guessed)
    return reflexive;
  correspondence_free(reflexive->subtype->declared);
  reflexive->subtype->declared = correspondence_mirror_super(claim->declared);
  GArray *roots = reflexive->subtype->declared->roots;
  for (guint i = roots->len; i-- > 0;) // a sentinel stands for null on neither side here
    if (g_array_index(roots, RootPair, i).path[SIDE_SUB].length == 0)
      g_array_remove_index(roots, i);
  return reflexive;
}

static bool prove_fact(const SubtypeProblem *problem, const Fact *fact) {
  g_autoptr(Claim) claim = reflexive_claim(problem);
  g_autoptr(SubtypeProblem) alone = problem_new(problem->program, claim->subtype, problem->budget);
  alone->goal = fact;
  if (fact->kind != FACT_TOTAL) {
    g_array_append_vals(alone->facts, fact, 1);
  } else if (integer_claim_applies(alone)) {
    g_autoptr(IntegerProof) integers = integer_prove(alone, problem->budget, NULL);
    if (integers->proved)
      return true;
  }
  g_autoptr(Proof) proof =
      prover_prove(alone, &(ProverOptions){.budget = problem->budget, .max_effort = FACT_EFFORT});
  // Runs that do not end take nothing away from a fact about the states between calls.
  return proof->status == PROOF_COMPLETE || proof->status == PROOF_NO_EXIT ||
         (proof->status == PROOF_MAY_NOT_END && fact->kind != FACT_TOTAL);
}

SubtypeProblem *problem_new_with_prover(const Program *program, const SubtypeClaim *claim,
                                        Budget *budget) {
  SubtypeProblem *problem = problem_new(program, claim, budget);
  problem->prove_fact = prove_fact;
  return problem;
}
