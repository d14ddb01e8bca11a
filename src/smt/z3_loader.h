// Z3, loaded on demand, so that a run that does not need it neither waits for it nor requires it.
//
// Code that calls Z3 is compiled only under the Automake conditional HAVE_Z3.
#pragma once

#include "config.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Z3 Z3;

// Opens the library and makes a context, in which terms live until z3_close. Returns NULL if this
// build has no Z3 or the library is missing; the message then says what to install. The
// environment variable TVLA3_Z3 names a library to load instead of the system's.
Z3 *z3_open(GError **error);
void z3_close(Z3 *z3);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Z3, z3_close)

#ifdef HAVE_Z3_H
#include <z3.h>

// clang-format off
#define Z3_FUNCTIONS(X)                                                                            \
  X(mk_config) X(del_config) X(mk_context) X(del_context) X(set_error_handler) X(get_error_code)   \
  X(mk_string_symbol) X(mk_int_symbol) X(mk_bool_sort) X(mk_int_sort) X(mk_uninterpreted_sort)     \
  X(mk_const) X(mk_fresh_const) X(mk_fresh_func_decl) X(mk_app) X(get_sort) X(get_sort_kind)       \
  X(mk_true) X(mk_false) X(mk_not) X(mk_and) X(mk_or) X(mk_implies) X(mk_xor) X(mk_ite) X(mk_eq)   \
  X(mk_distinct) X(mk_atmost) X(mk_forall_const) X(mk_exists_const) X(to_app)                      \
  X(mk_int64) X(mk_add) X(mk_sub) X(mk_mul) X(mk_div) X(mk_mod) X(mk_unary_minus)                  \
  X(mk_lt) X(mk_le) X(mk_gt) X(mk_ge)                                                              \
  X(get_app_decl) X(get_decl_kind) X(get_app_num_args) X(get_app_arg)                              \
  X(solver_get_statistics) X(stats_inc_ref) X(stats_dec_ref) X(stats_size) X(stats_get_key)        \
  X(stats_is_uint) X(stats_get_uint_value) X(stats_get_double_value)                               \
  X(simplify) X(substitute) X(is_eq_ast) X(is_numeral_ast) X(get_ast_id) X(ast_to_string)          \
  X(get_bool_value) X(get_numeral_int64)                                                           \
  X(mk_params) X(params_inc_ref) X(params_dec_ref) X(params_set_uint) X(params_set_bool)           \
  X(mk_solver) X(mk_simple_solver) X(solver_inc_ref) X(solver_dec_ref) X(solver_set_params)        \
  X(solver_push) X(solver_pop) X(solver_reset) X(solver_assert) X(solver_check)                    \
  X(solver_check_assumptions) X(solver_get_unsat_core) X(solver_get_reason_unknown)                \
  X(solver_get_model) X(solver_to_string) X(model_inc_ref) X(model_dec_ref) X(model_eval)          \
  X(ast_vector_inc_ref) X(ast_vector_dec_ref) X(ast_vector_size) X(ast_vector_get)
// clang-format on

// Z3_mk_add(context, ...) is z3->mk_add(z3->context, ...).
struct Z3 {
  Z3_context context;
#define Z3_MEMBER(name) __typeof__(Z3_##name) *name;
  Z3_FUNCTIONS(Z3_MEMBER)
#undef Z3_MEMBER
};

// The same, written Z3_CALL(z3, mk_add, ...).
#define Z3_CALL(z3, name, ...) ((z3)->name((z3)->context, __VA_ARGS__))

// A solver that answers unknown once a check has used `effort` of Z3's resource units, which do
// not depend on the machine, or `seconds`, which may be INFINITY. Release it with solver_dec_ref.
Z3_solver z3_solver_new(const Z3 *z3, unsigned effort, double seconds);
void z3_solver_set(const Z3 *z3, Z3_solver solver, const char *parameter, unsigned value);
#endif
