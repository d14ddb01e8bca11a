// The plug-in that is linked against Z3: the only file that calls it.
//
// Z3's handles are pointers to incomplete types, and so are ours. A cast converts between them.
#include "smt/z3_plugin.h"

#include "base/plugin.h"

#include <z3.h>

static SmtContext *context_new(void) {
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  // The default handler exits. Without one, a check that fails answers unknown.
  Z3_set_error_handler(context, NULL);
  return (SmtContext *)context;
}

static void context_free(SmtContext *context) {
  Z3_del_context((Z3_context)context);
}

static SmtSort bool_sort(SmtContext *context) {
  return (SmtSort)Z3_mk_bool_sort((Z3_context)context);
}

static SmtSort int_sort(SmtContext *context) {
  return (SmtSort)Z3_mk_int_sort((Z3_context)context);
}

static SmtSort named_sort(SmtContext *context, const char *name) {
  Z3_context z3 = (Z3_context)context;
  return (SmtSort)Z3_mk_uninterpreted_sort(z3, Z3_mk_string_symbol(z3, name));
}

static SmtFunction fresh_function(SmtContext *context, unsigned arity, const SmtSort *domain,
                                  SmtSort range) {
  return (SmtFunction)Z3_mk_fresh_func_decl((Z3_context)context, "f", arity,
                                            (const Z3_sort *)domain, (Z3_sort)range);
}

static Term call(SmtContext *context, SmtFunction function, unsigned count, const Term *arguments) {
  return (Term)Z3_mk_app((Z3_context)context, (Z3_func_decl)function, count,
                         (const Z3_ast *)arguments);
}

static Term number(SmtContext *context, int64_t value) {
  return (Term)Z3_mk_int64((Z3_context)context, value, (Z3_sort)int_sort(context));
}

static Term operate(SmtContext *context, SmtOperator op, unsigned count, const Term *operands) {
  Z3_context z3 = (Z3_context)context;
  const Z3_ast *all = (const Z3_ast *)operands;
  switch (op) {
  case SMT_FALSE:
    return (Term)Z3_mk_false(z3);
  case SMT_TRUE:
    return (Term)Z3_mk_true(z3);
  case SMT_NOT:
    return (Term)Z3_mk_not(z3, (Z3_ast)operands[0]);
  case SMT_AND:
    return (Term)Z3_mk_and(z3, count, all);
  case SMT_OR:
    return (Term)Z3_mk_or(z3, count, all);
  case SMT_IF:
    return (Term)Z3_mk_ite(z3, (Z3_ast)operands[0], (Z3_ast)operands[1], (Z3_ast)operands[2]);
  case SMT_EQUAL:
    return (Term)Z3_mk_eq(z3, (Z3_ast)operands[0], (Z3_ast)operands[1]);
  case SMT_LESS:
    return (Term)Z3_mk_lt(z3, (Z3_ast)operands[0], (Z3_ast)operands[1]);
  case SMT_ADD:
    return (Term)Z3_mk_add(z3, count, all);
  case SMT_SUBTRACT:
    return (Term)Z3_mk_sub(z3, count, all);
  case SMT_MULTIPLY:
    return (Term)Z3_mk_mul(z3, count, all);
  case SMT_DIV:
    return (Term)Z3_mk_div(z3, (Z3_ast)operands[0], (Z3_ast)operands[1]);
  case SMT_MOD:
    return (Term)Z3_mk_mod(z3, (Z3_ast)operands[0], (Z3_ast)operands[1]);
  case SMT_OTHER:
    break;
  }
  g_assert_not_reached();
}

static Term substitute(SmtContext *context, Term term, unsigned count, const Term *from,
                       const Term *to) {
  return (Term)Z3_substitute((Z3_context)context, (Z3_ast)term, count, (const Z3_ast *)from,
                             (const Z3_ast *)to);
}

static Term simplify(SmtContext *context, Term term) {
  return (Term)Z3_simplify((Z3_context)context, (Z3_ast)term);
}

static SmtSort sort_of(SmtContext *context, Term term) {
  return (SmtSort)Z3_get_sort((Z3_context)context, (Z3_ast)term);
}

static SmtOperator operator_of(SmtContext *context, Term term) {
  static const Z3_decl_kind kinds[SMT_OTHER] = {
      [SMT_FALSE] = Z3_OP_FALSE,  [SMT_TRUE] = Z3_OP_TRUE,    [SMT_NOT] = Z3_OP_NOT,
      [SMT_AND] = Z3_OP_AND,      [SMT_OR] = Z3_OP_OR,        [SMT_IF] = Z3_OP_ITE,
      [SMT_EQUAL] = Z3_OP_EQ,     [SMT_LESS] = Z3_OP_LT,      [SMT_ADD] = Z3_OP_ADD,
      [SMT_SUBTRACT] = Z3_OP_SUB, [SMT_MULTIPLY] = Z3_OP_MUL, [SMT_DIV] = Z3_OP_IDIV,
      [SMT_MOD] = Z3_OP_MOD};
  Z3_context z3 = (Z3_context)context;
  Z3_decl_kind kind = Z3_get_decl_kind(z3, Z3_get_app_decl(z3, Z3_to_app(z3, (Z3_ast)term)));
  SmtOperator op = 0;
  while (op < SMT_OTHER && kinds[op] != kind)
    op++;
  return op;
}

static Term operand(SmtContext *context, Term term, unsigned index) {
  Z3_context z3 = (Z3_context)context;
  Z3_app app = Z3_to_app(z3, (Z3_ast)term);
  return index < Z3_get_app_num_args(z3, app) ? (Term)Z3_get_app_arg(z3, app, index) : NULL;
}

static bool number_of(SmtContext *context, Term term, int64_t *value) {
  Z3_context z3 = (Z3_context)context;
  return Z3_get_sort_kind(z3, Z3_get_sort(z3, (Z3_ast)term)) == Z3_INT_SORT &&
         Z3_is_numeral_ast(z3, (Z3_ast)term) && Z3_get_numeral_int64(z3, (Z3_ast)term, value);
}

struct SmtSolver {
  Z3_context z3;
  Z3_solver solver;
  Z3_model model; // or NULL
};

static SmtSolver *new_solver(SmtContext *context) {
  SmtSolver *self = g_new0(SmtSolver, 1);
  self->z3 = (Z3_context)context;
  self->solver = Z3_mk_simple_solver(self->z3);
  Z3_solver_inc_ref(self->z3, self->solver);
  // Otherwise Z3 swaps the handler of SIGINT during each check, which swallows Ctrl-C and is not
  // safe with several threads.
  Z3_params parameters = Z3_mk_params(self->z3);
  Z3_params_inc_ref(self->z3, parameters);
  Z3_params_set_bool(self->z3, parameters, Z3_mk_string_symbol(self->z3, "ctrl_c"), false);
  Z3_solver_set_params(self->z3, self->solver, parameters);
  Z3_params_dec_ref(self->z3, parameters);
  return self;
}

static void free_solver(SmtSolver *self) {
  if (self->model)
    Z3_model_dec_ref(self->z3, self->model);
  Z3_solver_dec_ref(self->z3, self->solver);
  g_free(self);
}

static void set_parameter(SmtSolver *self, const char *name, unsigned value) {
  Z3_params parameters = Z3_mk_params(self->z3);
  Z3_params_inc_ref(self->z3, parameters);
  Z3_params_set_uint(self->z3, parameters, Z3_mk_string_symbol(self->z3, name), value);
  Z3_solver_set_params(self->z3, self->solver, parameters);
  Z3_params_dec_ref(self->z3, parameters);
}

static void add_fact(SmtSolver *self, Term fact) {
  Z3_solver_assert(self->z3, self->solver, (Z3_ast)fact);
}

static void push(SmtSolver *self) {
  Z3_solver_push(self->z3, self->solver);
}

static void pop(SmtSolver *self) {
  Z3_solver_pop(self->z3, self->solver, 1);
}

static Answer check(SmtSolver *self, unsigned count, const Term *literals) {
  Z3_lbool result =
      Z3_solver_check_assumptions(self->z3, self->solver, count, (const Z3_ast *)literals);
  if (result != Z3_L_TRUE)
    return result == Z3_L_FALSE ? ANSWER_NO : ANSWER_UNKNOWN;
  Z3_model model = Z3_solver_get_model(self->z3, self->solver);
  if (!model)
    return ANSWER_UNKNOWN;
  Z3_model_inc_ref(self->z3, model);
  if (self->model)
    Z3_model_dec_ref(self->z3, self->model);
  self->model = model;
  return ANSWER_YES;
}

static Term evaluate(SmtSolver *self, Term term) {
  g_assert(self->model);
  Z3_ast value = NULL;
  return Z3_model_eval(self->z3, self->model, (Z3_ast)term, true, &value) ? (Term)value : term;
}

// Z3_interrupt would also cancel what the context does between checks, and leave it without terms.
static void interrupt(SmtSolver *self) {
  Z3_solver_interrupt(self->z3, self->solver);
}

static double effort(SmtSolver *self) {
  Z3_context z3 = self->z3;
  Z3_stats statistics = Z3_solver_get_statistics(z3, self->solver);
  Z3_stats_inc_ref(z3, statistics);
  double units = 0;
  for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++)
    if (g_str_equal(Z3_stats_get_key(z3, statistics, i), "rlimit count"))
      units = Z3_stats_is_uint(z3, statistics, i) ? Z3_stats_get_uint_value(z3, statistics, i)
                                                  : Z3_stats_get_double_value(z3, statistics, i);
  Z3_stats_dec_ref(z3, statistics);
  return units;
}

PLUGIN_EXPORT const Z3Plugin z3_plugin = {
    context_new, context_free, bool_sort,   int_sort,      named_sort, fresh_function, call,
    number,      operate,      substitute,  simplify,      sort_of,    operator_of,    operand,
    number_of,   new_solver,   free_solver, set_parameter, add_fact,   push,           pop,
    check,       evaluate,     interrupt,   effort};
