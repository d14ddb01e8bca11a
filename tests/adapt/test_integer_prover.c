// The integer prover: what it proves, what it must not, and mutants against concrete search.
#include "base/each.h"
#include "front/paired/load.h"
#include "search/search.h"
#include "smt/integer_prover.h"
#include "support/support.h"

#include <inttypes.h>

typedef struct Loaded {
  Sources *sources;
  Program *program;
} Loaded;

static void loaded_clear(Loaded *loaded) {
  program_free(loaded->program);
  sources_free(loaded->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_clear)

static char *read_pairs(const char *name) {
  g_autofree char *relative = g_strconcat("tests/adapt/pairs/", name, NULL);
  g_autofree char *path = source_path(relative);
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static Loaded load(const char *text) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  Sources *sources = sources_new();
  Program *program = program_load_text(sources, "pairs.tvp", text, diagnostics);
  g_autoptr(GString) messages = g_string_new(NULL);
  diagnostics_format(diagnostics, false, messages);
  if (!program)
    fail_msg("%s", messages->str);
  return (Loaded){sources, program};
}

static bool is_refuted(const SubtypeProblem *problem, Effort effort) {
  g_autoptr(SearchResult) result = search_run(problem, &(SearchOptions){.effort = effort}, NULL);
  return result->counterexample != NULL;
}

static void assert_proved(const Program *program, const Claim *claim, GString *relation) {
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim->subtype, NULL);
  assert_true(integer_claim_applies(problem));
  g_autoptr(IntegerProof) proof = integer_prove(problem, NULL, NULL);
  if (!proof->proved)
    fail_msg("%s: %s: %s", claim->name, proof->culprit ? proof->culprit->name : "", proof->reason);
  integer_proof_format_relation(proof, "", relation);
}

static void test_true_claims_are_proved_again_with_their_relations(void **state) {
  (void)state;
  g_autofree char *text = read_pairs("proved.tvp");
  g_auto(Loaded) loaded = load(text);
  g_autoptr(GString) again = g_string_new(text);
  FOR_EACH (const Claim, claim, loaded.program->claims) {
    g_string_append_printf(again, "%%subtype %s {\n", claim->name);
    FOR_EACH (const Operation, pair, claim->subtype->interface->constructors)
      g_string_append_printf(again, "%%construct %s\n", pair->constructor->text);
    assert_proved(loaded.program, claim, again);
    g_autoptr(SubtypeProblem) problem = problem_new(loaded.program, claim->subtype, NULL);
    assert_false(is_refuted(problem, EFFORT_QUICK));
    g_string_append(again, "}\n");
  }
  if (g_getenv("TVLA3_MUTANTS"))
    print_message("%s", again->str + strlen(text));
  assert_contains(again->str, "%relation super.x2 == sub.h.at + sub.h.length\n");
  assert_contains(again->str, "%relation super.total == 60 * sub.h + sub.m\n");
  g_auto(Loaded) pasted = load(again->str);
  for (size_t i = loaded.program->claims->len; i < pasted.program->claims->len; i++)
    assert_proved(pasted.program, pasted.program->claims->pdata[i], again);
}

static void test_other_claims_are_not_proved(void **state) {
  (void)state;
  g_autofree char *text = read_pairs("unproved.tvp");
  g_auto(Loaded) loaded = load(text);
  FOR_EACH (const Claim, claim, loaded.program->claims) {
    g_autoptr(SubtypeProblem) problem = problem_new(loaded.program, claim->subtype, NULL);
    g_autoptr(IntegerProof) proof = integer_prove(problem, NULL, NULL);
    if (proof->proved)
      fail_msg("%s is proved", claim->name);
    g_autofree char *line = location_line_text(claim->location);
    assert_contains(proof->reason, strstr(line, "// ") + strlen("// "));
  }
}

// Z3 must compute what the interpreter does. The operands come through a require, so that no
// constant is folded on the way.
static bool proves_operation(Operator op, int64_t a, int64_t b, int64_t result) {
  g_autofree char *text =
      g_strdup_printf("%%class Known { int f(int a, int b) { require(a == %" PRId64
                      " && b == %" PRId64 "); return %" PRId64 "; } }\n"
                      "%%class Computed { int f(int a, int b) { return a %s b%s; } }\n"
                      "%%subtype Computed <: Known\n",
                      a, b, result, operator_symbol(op), op >= OPERATOR_EQUAL ? " ? 1 : 0" : "");
  g_auto(Loaded) loaded = load(text);
  const Claim *claim = loaded.program->claims->pdata[0];
  g_autoptr(SubtypeProblem) problem = problem_new(loaded.program, claim->subtype, NULL);
  g_autoptr(IntegerProof) proof = integer_prove(problem, NULL, NULL);
  return proof->proved;
}

static void test_z3_agrees_with_the_interpreter(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (Operator op = OPERATOR_ADD; op <= OPERATOR_GREATER_EQUAL; op++) {
    if (op > OPERATOR_REMAINDER && !operator_compares(op))
      continue; // the paired language has no operators on bits
    bool divides = op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER;
    for (int signs = divides ? 0 : 3; signs < 4; signs++) {
      int64_t a = (int64_t)g_rand_int_range(random, 1, G_MAXINT32) * (signs & 1 ? -99 : 99);
      int64_t b = (int64_t)g_rand_int_range(random, 1000, 9999) * (signs & 2 ? -1 : 1);
      int64_t result = 0;
      b = op >= OPERATOR_EQUAL ? a : b;
      assert_true(integer_apply(op, a, b, &result));
      assert_true(proves_operation(op, a, b, result));
      if (signs == 3 && divides)
        assert_false(proves_operation(op, a, b, result + 1));
    }
  }
}

// Mutants

static bool mutate_operand(const Function *method, Operand *operand, GRand *random) {
  if (operand->local == NO_INDEX) {
    if (operand->type.kind != TYPE_INT && operand->type.kind != TYPE_BOOL)
      return false;
    operand->constant = operand->type.kind == TYPE_BOOL
                            ? !operand->constant
                            : operand->constant + (g_rand_boolean(random) ? 1 : -1);
    return true;
  }
  size_t other = (size_t)g_rand_int_range(random, 0, (gint32)method->parameter_count + 1);
  if (other == operand->local || !type_equal(method->locals[other].type, operand->type))
    return false;
  operand->local = other;
  return true;
}

static bool mutate(const Function *method, Statement *statement, GRand *random) {
  StatementKind kind = statement->kind;
  int choice = g_rand_int_range(random, 0, 4);
  Operator old = statement->op;
  if (choice == 0 && kind == STATEMENT_ARITHMETIC) {
    statement->op = (Operator)g_rand_int_range(random, OPERATOR_ADD, OPERATOR_REMAINDER + 1);
  } else if (choice == 0 && kind == STATEMENT_BRANCH) {
    bool is_ordered = statement->left.type.kind == TYPE_INT || statement_orders_data(statement);
    Operator last = is_ordered ? OPERATOR_GREATER_EQUAL : OPERATOR_NOT_EQUAL;
    statement->op = (Operator)g_rand_int_range(random, OPERATOR_EQUAL, (gint32)last + 1);
  } else if (choice == 1 && kind == STATEMENT_STORE) {
    statement->kind = STATEMENT_SKIP;
  } else if (choice >= 2) {
    Operand *operand = choice == 2 ? &statement->left : &statement->right;
    return operand->type.kind != TYPE_VOID && mutate_operand(method, operand, random);
  }
  return statement->op != old || statement->kind != kind;
}

// TVLA3_MUTANTS=N tries N mutants, and searches each proved one deeply.
static void test_no_mutant_is_both_proved_and_refuted(void **state) {
  (void)state;
  g_autofree char *text = read_pairs("proved.tvp");
  g_auto(Loaded) loaded = load(text);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const char *wanted = g_getenv("TVLA3_MUTANTS");
  size_t count = wanted ? strtoul(wanted, NULL, 10) : 32, proved = 0, refuted = 0;
  const GPtrArray *claims = loaded.program->claims;
  for (size_t tried = 0; tried < count;) {
    const Claim *claim = claims->pdata[tried % claims->len];
    const GPtrArray *methods = loaded.program->functions;
    const Function *method = methods->pdata[g_rand_int_range(random, 0, (gint32)methods->len)];
    Statement *statement =
        &method->statements[g_rand_int_range(random, 0, (gint32)method->statement_count)];
    Statement original = *statement;
    if ((method->owner != claim->subtype->interface->classes[SIDE_SUB] &&
         method->owner != claim->subtype->interface->classes[SIDE_SUPER]) ||
        !mutate(method, statement, random))
      continue;
    tried++;
    g_autoptr(SubtypeProblem) problem = problem_new(loaded.program, claim->subtype, NULL);
    g_autoptr(IntegerProof) proof = integer_prove(problem, NULL, NULL);
    bool is_false = is_refuted(problem, wanted && proof->proved ? EFFORT_DEEP : EFFORT_QUICK);
    if (proof->proved && is_false)
      fail_msg("%s is proved and refuted with a mutant at line %u", claim->name,
               original.location.line);
    proved += proof->proved;
    refuted += is_false;
    *statement = original;
  }
  print_message("%zu mutants: %zu proved, %zu refuted\n", count, proved, refuted);
  assert_true(proved > 0 && refuted > count / 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_true_claims_are_proved_again_with_their_relations),
      cmocka_unit_test(test_other_claims_are_not_proved),
      cmocka_unit_test(test_z3_agrees_with_the_interpreter),
      cmocka_unit_test(test_no_mutant_is_both_proved_and_refuted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
