// The parts of the core that only C's passes produce, and what lies outside it.
#include "ir/builder.h"
#include "ir/c_like.h"
#include "prove/claims.h"
#include "prove/walk.h"
#include "search/prepare.h"

// The problem is made anew, since the program has changed.
static Loaded *load_c_like(const char *text) {
  Loaded *loaded = loaded_new(text);
  if (!loaded)
    fail_msg("does not load: %s", text);
  SubtypeClaim *claim = ((Claim *)loaded->program->claims->pdata[0])->subtype;
  make_c_like(loaded->program, claim);
  problem_free(loaded->problem);
  loaded->problem = problem_new(loaded->program, claim, NULL);
  return loaded;
}

static Loaded *load_case(const char *name, int bug) {
  g_autofree char *relative = g_strdup_printf("tests/ir/cases/%s.tvp", name);
  g_autofree char *path = source_path(relative);
  g_autofree char *body = file_text(path);
  g_autofree char *text = g_strdup_printf("#define BUG %d\n%s", bug, body);
  return load_c_like(text);
}

// The claim is "proved", or else it is not, and some attempt has stopped for this reason.
static void assert_reason(const Loaded *loaded, EncodingKind encoding, const char *reason) {
  g_autoptr(GString) log = g_string_new(NULL);
  const ProverOptions options = {
      .encoding = encoding, .max_effort = 20000, .threads = 1, .log = log};
  g_autoptr(Proof) proof = prover_prove(loaded->problem, &options);
  assert_contains(log->str, reason);
  assert_int_equal(proof->status == PROOF_COMPLETE, g_str_equal(reason, "proved"));
}

static void test_correct_programs_are_proved(G_GNUC_UNUSED void **state) {
  static const char *const names[] = {"handle", "cursor", "dispatch"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(Loaded) loaded = load_case(names[i], 0);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 0);
    if (proof->status != PROOF_COMPLETE)
      fail_msg("%s: %s", names[i], proof->reason);
    print_message("# %s: %zu structures\n", names[i], proof->effort);
    assert_true(proof->effort < 20000);
    walk_concretely(proof, test_rounds(1500), random);
    assert_reason(loaded, ENCODING_TWO_HEAP, "does not model");
  }
}

static void test_each_planted_bug_is_stopped(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *name;
    int bug;
    const char *reason;
  } bugs[] = {
      {"handle", 1, "results may differ"}, {"handle", 2, "may lose memory"},
      {"handle", 3, "may lead out of"},    {"handle", 4, "results may differ"},
      {"handle", 5, "may lose memory"},    {"handle", 6, "not fixed by the constructor"},
      {"handle", 7, "use after free"},     {"handle", 8, "may lose memory"},
      {"handle", 9, "malloc did not"},     {"handle", 10, "may lose memory"},
      {"handle", 11, "double free"},       {"cursor", 1, "may lose memory"},
      {"cursor", 2, "passed to free"},     {"cursor", 3, "passed to free"},
      {"cursor", 4, "may lose memory"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(bugs); i++) {
    g_autoptr(Loaded) loaded = load_case(bugs[i].name, bugs[i].bug);
    assert_reason(loaded, ENCODING_FUSED, bugs[i].reason);
  }
}

static void test_what_may_be_lost(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *in_super, *in_sub, *reason;
  } claims[] = {
      {"void f() { N n = new N; Box b = new Box(); }", "void f() {}", "proved"},
      {"void f() {}", "void f() { N n = new N; }", "may lose memory"},
      {"void f() {}", "void f() { x = new N; }", "may lose memory"},
      {"void f() {}", "void f() { free(x); x = new N; }", "proved"},
      {"void f() { throw E; }", "void f() { N n = new N; throw E; }", "may lose memory"},
      {"void f() { throw Exit; }", "void f() { N n = new N; throw Exit; }", "proved"},
      {"void f() { throw Exit; }", "void f() { throw E; }", "different exceptions"},
      {"A(bool b) { if (b) throw E; }", "B(bool b) { x = new N; if (b) throw E; }", "lose memory"},
      {"A(bool b) { if (b) throw E; }", "Box o; B(bool b) { o = new Box(); if (b) throw E; }",
       "lose memory"},
      // A freed node leads nowhere.
      {"void f() {}", "void f() { if (x == null) { x = new N; x.next = new N; free(x); } }",
       "may lose memory"},
      // A sentinel and a ring stay in the structure when the program has lost them.
      {"void f() {}", "B() { x = new N; x.next = x; } void f() {}", "proved"},
      {"void f() {}", "B() { x = new N; x.next = x; } void f() { x = null; }", "may lose memory"},
      {"void f() {}", "void f() { N n = new N; n.next = n; }", "may lose memory"},
      // Objects that come and go in a loop.
      {"void f() {}", "void f() { for (N n = x; n != null; n = n.next) new Box().release(); }",
       "proved"},
      {"void f(bool b) {}", "void f(bool b) { while (b) { Box o = new Box(); b = false; } }",
       "may lose memory"},
      // Each of two objects answers for its own nodes.
      {"void f(A a) {} void destroy() {}",
       "B() { x = new N; } void f(B b) { N n = x; x = b.x; b.x = n; } void destroy() { free(x); }",
       "proved"},
      {"void f(A a) {}", "B() { x = new N; } void f(B b) { if (b != this) b.x = null; }",
       "may lose memory"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
    g_autofree char *text = g_strdup_printf("%%class Box { void release() {} }\n"
                                            "%%class A { struct N { N next; } N x; %s }\n"
                                            "%%class B { struct N { N next; } N x; %s }\n"
                                            "%%subtype B <: A\n",
                                            claims[i].in_super, claims[i].in_sub);
    g_autoptr(Loaded) loaded = load_c_like(text);
    assert_reason(loaded, ENCODING_FUSED, claims[i].reason);
  }
}

// ---- One statement at a time

typedef enum Planted {
  PLANTED_FAULT,
  PLANTED_UNSUPPORTED,
  PLANTED_WIDTH,
  PLANTED_BIT_OPERATOR,
  PLANTED_CONVERT,
  PLANTED_ADDRESS,
  PLANTED_POINTER,
  PLANTED_GLOBAL,
  PLANTED_OUTPUT,
  PLANTED_IS_A,
  PLANTED_INDEX,
  PLANTED_ARRAY,
  PLANTED_UNSET_FIELDS,
  PLANTED_UNSET,
  PLANTED_COUNT,
} Planted;

static void plant(Builder *builder, Program *program, const Record *node, Planted planted) {
  const Type integer = {.kind = TYPE_INT};
  const Operand one = operand_constant(integer, 1);
  Operand value, made;
  Statement *statement = build_value(builder, STATEMENT_NEW, type_reference_to(node), &made);
  statement->record = node;
  switch (planted) {
  case PLANTED_FAULT:
    build_fault(builder, FAULT_BOUNDS);
    return;
  case PLANTED_UNSUPPORTED:
    build_unsupported(builder, "this construct");
    return;
  case PLANTED_WIDTH:
    value = build_temporary(builder, (Type){.kind = TYPE_INT, .bits = 8});
    build_copy(builder, value, operand_zero_like(value));
    return;
  case PLANTED_POINTER:
    value = build_temporary(builder, type_address_of(node));
    build_copy(builder, value, operand_zero_like(value));
    return;
  case PLANTED_UNSET:
    build_copy(builder, made, operand_constant(made.type, VALUE_UNSET));
    return;
  case PLANTED_ARRAY:
    ((Record *)node)->size = 1;
    statement->left = one;
    return;
  case PLANTED_UNSET_FIELDS:
    statement->right = operand_constant(integer, VALUE_UNSET);
    return;
  case PLANTED_BIT_OPERATOR:
  case PLANTED_CONVERT:
    statement =
        build_value(builder, planted == PLANTED_CONVERT ? STATEMENT_CONVERT : STATEMENT_ARITHMETIC,
                    integer, &value);
    statement->op = OPERATOR_XOR;
    statement->left = statement->right = one;
    return;
  case PLANTED_ADDRESS:
  case PLANTED_INDEX:
    statement = build_value(builder, planted == PLANTED_INDEX ? STATEMENT_LOAD : STATEMENT_ADDRESS,
                            made.type, &value);
    statement->left = made;
    statement->field = node->fields->pdata[0];
    statement->index = planted == PLANTED_INDEX ? one : operand_none();
    return;
  case PLANTED_GLOBAL:
    build_value(builder, STATEMENT_GLOBAL, made.type, &value)->global =
        program_add_global(program, "g", node, 1, node->location);
    return;
  case PLANTED_IS_A:
    statement = build_value(builder, STATEMENT_IS_A, operand_bool(true).type, &value);
    statement->left = made;
    statement->record = node;
    return;
  default:
    build_statement(builder, STATEMENT_OUTPUT)->text = "text";
  }
}

// It takes the place of the body of B.g, which f calls under this condition.
static void assert_planted(Planted planted, const char *condition, const char *reason) {
  g_autofree char *text =
      g_strdup_printf("%%class A { void f() {} }\n"
                      "%%class B { struct N { N next; } N x; void f() { if (%s) g(); }\n"
                      "  private void g() {} }\n"
                      "%%subtype B <: A\n",
                      condition);
  g_autoptr(Loaded) loaded = loaded_new(text);
  const Record *class = program_find_class(loaded->program, "B");
  Function *g = (Function *)class_find_method(class, "g");
  g_free(g->statements);
  Builder builder = builder_start(g);
  plant(&builder, loaded->program, class_find_struct(class, "N"), planted);
  build_statement(&builder, STATEMENT_RETURN);
  builder_finish(&builder);
  assert_reason(loaded, ENCODING_FUSED, reason);
}

static void test_what_is_outside_the_core_costs_the_runs_that_reach_it(G_GNUC_UNUSED void **state) {
  for (Planted planted = 0; planted < PLANTED_COUNT; planted++) {
    assert_planted(planted, "x == null",
                   planted == PLANTED_FAULT    ? "out of bounds"
                   : planted == PLANTED_OUTPUT ? "the output may differ"
                                               : "does not model");
    assert_planted(planted, "x != null", "proved");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_correct_programs_are_proved),
      cmocka_unit_test(test_each_planted_bug_is_stopped),
      cmocka_unit_test(test_what_may_be_lost),
      cmocka_unit_test(test_what_is_outside_the_core_costs_the_runs_that_reach_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
