// A call whose arguments are the caller's first locals.
#include "apps/preserve/forward.h"

Statement *forward_call(Graph *graph, const Function *method, size_t receiver,
                        const Function *callee) {
  Statement *call = graph_add(graph, STATEMENT_CALL, method->location);
  call->left = operand_local(method, receiver);
  call->callee = callee;
  statement_new_arguments(call, callee->parameter_count);
  for (size_t i = 0; i < callee->parameter_count; i++)
    call->arguments[i] = operand_local(method, i + 1);
  return call;
}
