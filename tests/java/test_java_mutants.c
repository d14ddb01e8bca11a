// Soundness by mutation, for Java: one statement of either side of a proved pair is changed at
// random. That is done in the intermediate form, so that no mutant waits for javac.
//
// TVLA3_MUTANTS and TVLA3_SEED choose another run; `make check-mutants` is the long one.
#include "base/each.h"
#include "ir/call_graph.h"
#include "java/pairs.h"
#include "prove/mutant_judge.h"

enum { DEFAULT_MUTANTS = 40, MAX_TRIES = 500 };

// In the short run, pairs that take more effort than this to prove are left out.
enum { SHORT_RUN_EFFORT = 20000 };

typedef struct ProvedClasses {
  JavaBuild *build;
  Sources *sources;
  Program *program;
  GPtrArray *functions[SIDE_COUNT]; // the user's
  // A reference has no type, and a mutant must not mix classes, as no compiled code does. So this
  // has, for each Local and Field through which a field is used, the Record of that field.
  GHashTable *classes;
  size_t effort;
} ProvedClasses;

// ---- The originals

static void clear_original(void *element) {
  ProvedClasses *original = element;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    g_ptr_array_unref(original->functions[side]);
  g_hash_table_unref(original->classes);
  program_free(original->program);
  sources_free(original->sources);
  java_build_free(original->build);
}

static void share_class(GHashTable *classes, const void *a, const void *b) {
  gpointer class = g_hash_table_lookup(classes, a) ?: g_hash_table_lookup(classes, b);
  if (class) {
    g_hash_table_insert(classes, (gpointer)a, class);
    g_hash_table_insert(classes, (gpointer)b, class);
  }
}

static void infer_classes(const Function *function, GHashTable *classes) {
  FOR_EACH_STATEMENT (const Statement, at, function) {
    const Local *left = at->left.local == NO_INDEX ? NULL : &function->locals[at->left.local];
    if (at->field && left && !operand_exists(at->index))
      g_hash_table_insert(classes, (gpointer)left, (gpointer)at->field->record);
    if (at->kind == STATEMENT_LOAD && !operand_exists(at->index))
      share_class(classes, at->field, &function->locals[at->target]);
    else if (at->kind == STATEMENT_STORE && at->right.local != NO_INDEX &&
             !operand_exists(at->index))
      share_class(classes, at->field, &function->locals[at->right.local]);
    else if (at->kind == STATEMENT_COPY && left)
      share_class(classes, left, &function->locals[at->target]);
  }
}

static void add_original(const JavaCase *java_case, size_t max_effort, GArray *originals) {
  ProvedClasses original = {.build = java_build_new(java_case->reference,
                                                    (const char *[]){java_case->replacement, NULL},
                                                    &(JavaOptions){.nulls = java_case->nulls}),
                            .sources = sources_new(),
                            .classes = g_hash_table_new(NULL, NULL)};
  original.program = java_load(original.build, java_case->replacement, original.sources);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) functions =
        call_graph_of_class(first_subtype_claim(original.program)->interface->classes[side]);
    original.functions[side] = g_ptr_array_new();
    FOR_EACH (Function, function, functions)
      if (function->origin == ORIGIN_USER)
        g_ptr_array_add(original.functions[side], function);
    for (int round = 0; round < 2; round++)
      FOR_EACH (const Function, function, original.functions[side])
        infer_classes(function, original.classes);
  }
  original.effort = mutant_effort(original.program, max_effort);
  if (original.effort > 0)
    g_array_append_val(originals, original);
  else
    clear_original(&original);
}

// ---- Changes. Each returns false if it does not suit the statement, and keeps the graph's edges.

typedef struct Mutation {
  GHashTable *classes;
  Function *function;
  Statement *at;
  GRand *random;
} Mutation;

static size_t pick(GRand *random, size_t count) {
  return (size_t)g_rand_int_range(random, 0, (gint32)count);
}

static bool are_alike(const Mutation *mutation, const void *a, Type of_a, const void *b,
                      Type of_b) {
  const Record *class = g_hash_table_lookup(mutation->classes, a);
  return a != b && type_equal(of_a, of_b) &&
         (of_a.kind != TYPE_REFERENCE ||
          (class && class == g_hash_table_lookup(mutation->classes, b)));
}

static Operand *any_operand(const Mutation *mutation) {
  return statement_operand(mutation->at,
                           pick(mutation->random, statement_operand_count(mutation->at)));
}

static bool drop_statement(const Mutation *mutation) {
  Statement *at = mutation->at;
  const size_t next = at->next;
  if (at->kind != STATEMENT_STORE && at->kind != STATEMENT_COPY &&
      (at->kind != STATEMENT_CALL || at->target != NO_INDEX || at->handler != NO_INDEX))
    return false;
  *at = statement_make(STATEMENT_SKIP, at->location);
  at->next = next;
  return true;
}

static bool change_operator(const Mutation *mutation) {
  Statement *at = mutation->at;
  const Operator old = at->op;
  if (at->kind == STATEMENT_BRANCH)
    at->op = OPERATOR_EQUAL + pick(mutation->random, at->left.type.kind == TYPE_INT ? 6 : 2);
  else if (at->kind == STATEMENT_ARITHMETIC && at->op <= OPERATOR_MULTIPLY)
    at->op = OPERATOR_ADD + pick(mutation->random, 3);
  return at->op != old;
}

// What a new object is filled with is no constant of the program: 1 would make wild references.
static bool change_constant(const Mutation *mutation) {
  Operand *operand = any_operand(mutation);
  const bool is_filling = mutation->at->kind == STATEMENT_NEW && operand == &mutation->at->right;
  if (operand->local != NO_INDEX || !type_is_number(operand->type) || is_filling)
    return false;
  operand->constant = operand->type.kind == TYPE_BOOL
                          ? !operand->constant
                          : type_wrap(operand->type, operand->constant ^ 1);
  return true;
}

static bool use_zero(const Mutation *mutation) {
  Operand *operand = any_operand(mutation);
  const bool is_base = operand == &mutation->at->left && mutation->at->kind != STATEMENT_COPY &&
                       mutation->at->kind != STATEMENT_RETURN;
  if (operand->local == NO_INDEX || is_base)
    return false;
  *operand = operand_constant(operand->type, 0);
  return true;
}

// A constructor must get the object that has just been made.
static bool use_other_variable(const Mutation *mutation) {
  const Function *function = mutation->function;
  const Local *locals = function->locals;
  const Function *callee = mutation->at->callee;
  Operand *operand = any_operand(mutation);
  const size_t other = pick(mutation->random, function->local_count);
  if (operand->local == NO_INDEX ||
      (callee && callee->is_constructor && operand == &mutation->at->left) ||
      !are_alike(mutation, &locals[operand->local], operand->type, &locals[other],
                 locals[other].type))
    return false;
  *operand = operand_local(function, other);
  return true;
}

static bool use_other_field(const Mutation *mutation) {
  const Field *field = mutation->at->field;
  if (!field)
    return false;
  const Field *other =
      field->record->fields->pdata[pick(mutation->random, field->record->fields->len)];
  mutation->at->field = other;
  return are_alike(mutation, field, field->type, other, other->type);
}

static const struct {
  const char *name;
  bool (*apply)(const Mutation *mutation);
} CHANGES[] = {
    {"no statement", drop_statement},         {"another operator", change_operator},
    {"another constant", change_constant},    {"a zero", use_zero},
    {"another variable", use_other_variable}, {"another field", use_other_field},
};

// ---- The test

// Returns false if the change suits no statement, or gives no new mutant.
static bool try_mutant(const ProvedClasses *original, Side side, GHashTable *seen, GRand *random,
                       MutantTally *tally) {
  const size_t change = pick(random, G_N_ELEMENTS(CHANGES));
  const GPtrArray *functions = original->functions[side];
  for (int tries = 0; tries < MAX_TRIES; tries++) {
    Function *function = functions->pdata[pick(random, functions->len)];
    Statement *at = &function->statements[pick(random, function->statement_count)];
    const Statement saved = *at;
    const Statement copy = *at = statement_copy(&saved);
    g_autofree char *failure = NULL;
    const bool is_new =
        CHANGES[change].apply(&(Mutation){original->classes, function, at, random}) &&
        g_hash_table_add(seen, g_strdup_printf("%p %zu %d %zu %zu %p", (void *)at, change, at->op,
                                               at->left.local, at->right.local, (void *)at->field));
    if (is_new)
      failure = mutant_judge(original->program, original->effort, tally);
    *at = saved;
    g_free(copy.arguments);
    if (failure)
      fail_msg("the mutant with %s at %s:%zu (statement %td of %s) %s", CHANGES[change].name,
               at->location.source->name, (size_t)at->location.line, at - function->statements,
               function->name, failure);
    if (is_new)
      return true;
  }
  return false;
}

static void test_no_mutant_of_java_is_wrongly_proved(G_GNUC_UNUSED void **state) {
  skip_without_java();
  const size_t wanted = test_setting("TVLA3_MUTANTS", DEFAULT_MUTANTS);
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  g_autoptr(GPtrArray) cases = java_cases_list();
  g_autoptr(GArray) originals = g_array_new(false, false, sizeof(ProvedClasses));
  g_array_set_clear_func(originals, clear_original);
  FOR_EACH (const JavaCase, java_case, cases)
    if (java_case->verdict == VERDICT_PROVED)
      add_original(java_case, wanted > DEFAULT_MUTANTS ? 0 : SHORT_RUN_EFFORT, originals);
  assert_true(originals->len > 0);

  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  MutantTally tallies[SIDE_COUNT] = {{0}};
  size_t made = 0;
  for (size_t next = 0; made < wanted && next < 4 * wanted; next++) {
    const Side side = pick(random, 3) == 0 ? SIDE_SUPER : SIDE_SUB;
    made += try_mutant(&g_array_index(originals, ProvedClasses, next % originals->len), side, seen,
                       random, &tallies[side]);
  }
  assert_mutants_vary(tallies, originals->len, made);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_no_mutant_of_java_is_wrongly_proved)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
