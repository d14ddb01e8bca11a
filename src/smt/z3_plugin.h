// What the Z3 plug-in offers. Only terms.c and solver.c use it; all else goes through them.
#pragma once

#include "smt/solver.h"

typedef struct SmtContext SmtContext;
typedef struct SmtSolver SmtSolver;

typedef struct Z3Plugin {
  SmtContext *(*context_new)(void);
  void (*context_free)(SmtContext *context);

  SmtSort (*bool_sort)(SmtContext *context);
  SmtSort (*int_sort)(SmtContext *context);
  SmtSort (*named_sort)(SmtContext *context, const char *name);
  SmtFunction (*fresh_function)(SmtContext *context, unsigned arity, const SmtSort *domain,
                                SmtSort range);
  Term (*call)(SmtContext *context, SmtFunction function, unsigned count, const Term *arguments);
  Term (*number)(SmtContext *context, int64_t value);
  Term (*operate)(SmtContext *context, SmtOperator op, unsigned count, const Term *operands);
  Term (*substitute)(SmtContext *context, Term term, unsigned count, const Term *from,
                     const Term *to);
  Term (*simplify)(SmtContext *context, Term term);

  SmtSort (*sort_of)(SmtContext *context, Term term);
  SmtOperator (*operator_of)(SmtContext *context, Term term);
  Term (*operand)(SmtContext *context, Term term, unsigned index);
  bool (*number_of)(SmtContext *context, Term term, int64_t *value);

  SmtSolver *(*solver_new)(SmtContext *context);
  void (*solver_free)(SmtSolver *solver);
  void (*set_parameter)(SmtSolver *solver, const char *name, unsigned value);
  void (*add_fact)(SmtSolver *solver, Term fact);
  void (*push)(SmtSolver *solver);
  void (*pop)(SmtSolver *solver);
  // After ANSWER_YES, `evaluate` gives values in the model that was found.
  Answer (*check)(SmtSolver *solver, unsigned count, const Term *literals);
  Term (*evaluate)(SmtSolver *solver, Term term);
  // Asks a check that is under way to give up. Another thread may call it at any time.
  void (*interrupt)(SmtSolver *solver);
  // The resource units that the whole context has used.
  double (*effort)(SmtSolver *solver);
} Z3Plugin;

struct Z3 {
  const Z3Plugin *plugin;
  SmtContext *context;
  Term truth[2];
};
