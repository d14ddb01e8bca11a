// Runs the same random calls on each example before and after each pass, and compares what they do.
#include "base/each.h"
#include "c/cases.h"
#include "decide/decide.h"
#include "front/paired/load.h"
#include "ir/c_like.h"
#include "ir/client.h"
#include "ir/copy.h"
#include "ir/passes/memory.h"
#include "ir/passes/passes.h"
#include "ir/passes/recursion.h"
#include "ir/passes/shared_globals.h"
#include "ir/words.h"
#include "run/pair.h"
#include "search/prepare.h"
#include "support/support.h"

enum { SEQUENCES = 12, CALLS = 25 };

typedef struct RunCounts {
  size_t compared;    // calls
  size_t unsupported; // of those, after a pass
} RunCounts;

// One version of a program, with the objects that the client holds.
typedef struct ProgramRun {
  SubtypeProblem problem;
  Pair *pair;
  Step step;
} ProgramRun;

// The facts that a new method must keep name the fields of one version, so they are left out.
static void run_start(ProgramRun *run, const SubtypeProblem *original, const Program *program,
                      const SubtypeClaim *claim) {
  run->problem = *original;
  run->problem.program = program;
  run->problem.claim = claim;
  run->problem.interface = claim->interface;
  run->problem.facts = g_array_new(false, false, sizeof(Fact));
  run->pair = pair_new(&run->problem);
  run->pair->has_low_limit[SIDE_SUPER] = run->pair->has_low_limit[SIDE_SUB] = true;
}

static void run_finish(ProgramRun *run) {
  pair_free(run->pair);
  g_array_unref(run->problem.facts);
}

// A pass may add a parameter for the key or the class of an item, as run/callbacks.c has them, or
// one for a witness, which may be any item.
static Value added_argument(const Function *driver, const Call *call, size_t index) {
  const char *name = driver->locals[1 + index].name, *suffix = strrchr(name, '\'');
  for (size_t i = 0; suffix && i < index; i++)
    if (strncmp(driver->locals[1 + i].name, name, (size_t)(suffix - name)) == 0 &&
        driver->locals[1 + i].name[suffix - name] == '\0')
      return g_str_equal(suffix, "'key") ? (call->arguments[i] + 1) / 2
                                         : 1 + call->arguments[i] % 2;
  return 1;
}

static void run_call(ProgramRun *run, Call call) {
  const size_t arity = call.operation->arity;
  const Interface *interface = run->problem.interface;

  const GPtrArray *operations =
      call.operation->constructor ? interface->constructors : interface->methods;
  Operation *own = operations->pdata[call.operation->index];
  // A copy has no signature to tell it the seed, and a pass may forget which ints are floats.
  if (operation_takes_seed(call.operation))
    own->signature = call.operation->signature;
  else if (own != call.operation)
    call = call_with_floats(&call);
  call.operation = own;
  for (size_t i = arity; i < call.operation->arity; i++)
    call.arguments[i] = added_argument(call.operation->method[SIDE_SUB], &call, i);
  pair_call(run->pair, &call, &run->step);
}

// ---- Random calls

static Value below(GRand *random, size_t count) {
  return g_rand_int_range(random, 0, (gint32)count);
}

static Value random_argument(GRand *random, const Call *call, size_t index, size_t objects) {
  switch (call->operation->parameters[index]) {
  case PARAMETER_BOOL:
    return below(random, 2);
  case PARAMETER_INT:
    return below(random, 6) - !operation_parameter_type(call->operation, index).is_unsigned;
  case PARAMETER_DATA:
    return below(random, 4) + 1;
  case PARAMETER_OBJECT:
    return below(random, MAX(objects, 1));
  default:
    return below(random, 3);
  }
}

static Call random_call(GRand *random, const Interface *interface, size_t objects) {
  const bool builds = objects == 0 || interface->methods->len == 0 ||
                      (interface->passes_objects && below(random, 8) == 0);
  const GPtrArray *operations = builds ? interface->constructors : interface->methods;
  Call call = {.operation = operations->pdata[below(random, operations->len)],
               .receiver = builds ? 0 : (size_t)below(random, objects)};
  for (size_t i = 0; i < call.operation->arity; i++)
    call.arguments[i] = random_argument(random, &call, i, objects);
  return call;
}

// ---- Comparing

static bool has_status(const Step *step, Status status) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (step->ran[side] && step->ending[side].status == status)
      return true;
  return false;
}

// A pass may change whether the state of such a run repeats.
static bool never_ends(const Step *step) {
  return has_status(step, STATUS_LIMIT) || has_status(step, STATUS_ENDLESS);
}

// A word of the client's gets another number when it is read back from memory.
static bool spell_alike(Value a, Value b) {
  g_autoptr(GString) first = g_string_new(NULL);
  g_autoptr(GString) second = g_string_new(NULL);
  word_spell(a, first);
  word_spell(b, second);
  return g_string_equal(first, second);
}

// The two heaps number their cells differently. The judgement covers which node is returned.
static bool end_alike(const Function *function, CallEnd a, CallEnd b) {
  // Only a block knows that it was a variable.
  a.fault = a.fault == FAULT_DANGLING ? FAULT_USE_AFTER_FREE : a.fault;
  b.fault = b.fault == FAULT_DANGLING ? FAULT_USE_AFTER_FREE : b.fault;
  if (a.status != b.status || a.fault != b.fault)
    return false;
  if (a.status == STATUS_RETURNED && type_is_pointer(function->result))
    return (a.value == 0) == (b.value == 0);
  if (a.status == STATUS_RETURNED && function->result.is_string && a.value != 0 && b.value != 0)
    return spell_alike(a.value, b.value);
  return a.value == b.value;
}

static bool act_alike(const Operation *operation, const ProgramRun *before,
                      const ProgramRun *after) {
  const Step *a = &before->step, *b = &after->step;
  if (never_ends(a) || never_ends(b))
    return never_ends(a) == never_ends(b);
  bool alike = a->judgement == b->judgement && a->violation == b->violation;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    alike &=
        a->ran[side] == b->ran[side] &&
        (!a->ran[side] || end_alike(operation->method[side], a->ending[side], b->ending[side]));
  for (size_t i = 0; a->ran[SIDE_SUB] && a->ending[SIDE_SUB].status == STATUS_RETURNED &&
                     i < operation->method[SIDE_SUB]->further_result_count;
       i++)
    alike &= before->pair->machine->further_results[i] == after->pair->machine->further_results[i];
  return alike;
}

// Where destructors or strings have become data, a flaw shows only for some witness or tracked
// string, and two buffers may count as different that read the same. What was right must stay so.
static bool keeps_what_is_right(const Operation *operation, const Step *before, const Step *after) {
  if (before->judgement != JUDGEMENT_AGREED)
    return true;
  const bool may_differ = operation->method[SIDE_SUB]->further_result_count > 0;
  bool keeps =
      after->judgement == JUDGEMENT_AGREED || (may_differ && after->violation == VIOLATION_RESULT);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    keeps &= end_alike(operation->method[side], before->ending[side], after->ending[side]);
  return keeps;
}

static bool has_become_data(const ProgramRun *before, const ProgramRun *after) {
  const Program *original = before->problem.program;
  return program_has_statement(original, STATEMENT_DESTROY) ||
         (program_has_statement(original, STATEMENT_STRING) &&
          after->problem.program->fields->len > original->fields->len);
}

// A method that the client cannot call now has changed nothing, so the sequence goes on.
static bool ends_sequence(const Operation *operation, const ProgramRun *run) {
  const Step *step = &run->step;
  if (!step->ran[SIDE_SUPER] && !step->ran[SIDE_SUB])
    return operation->constructor != NULL;
  const CallEnd *sub = &step->ending[SIDE_SUB];
  return step->judgement != JUDGEMENT_AGREED || operation->is_destructor ||
         (sub->status == STATUS_THREW &&
          program_exception(run->problem.program, sub->value)->is_final);
}

static void compare_sequence(const char *title, ProgramRun *before, ProgramRun *after,
                             GRand *random, RunCounts *counts) {
  const bool is_exact = !has_become_data(before, after);
  pair_reset(before->pair);
  pair_reset(after->pair);
  g_autoptr(GArray) calls = sequence_new();
  while (calls->len < CALLS) {
    const Call call =
        random_call(random, before->problem.interface, before->pair->state->objects->len);
    g_array_append_val(calls, call);
    run_call(before, call);
    run_call(after, call);
    counts->compared++;
    if (has_status(&after->step, STATUS_UNSUPPORTED)) {
      counts->unsupported += !has_status(&before->step, STATUS_UNSUPPORTED);
      return;
    }
    if (is_exact ? !act_alike(call.operation, before, after)
                 : !keeps_what_is_right(call.operation, &before->step, &after->step)) {
      g_autoptr(GString) text = g_string_new(NULL);
      sequence_format(&before->problem, calls, text);

      fail_msg("%s changes the outcome of %s", title, text->str);
    }
    if (ends_sequence(call.operation, before) || ends_sequence(call.operation, after))
      return;
  }
}

// From abstract_strings to compare_keys, the interpreter does not know what strings mean.
static bool can_run(const Program *program) {
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if ((at->kind == STATEMENT_STRING && at->string_function == STRING_ALLOCATE) ||
          (at->kind == STATEMENT_COMPARE && at->left.type.is_string))
        return false;
  return true;
}

// Runs a table of passes on the copy, and compares it with the original after each.
static void compare_passes(const char *name, const SubtypeProblem *original, const Pass *passes,
                           const ProgramCopy *copy, RunCounts *counts) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (const Pass *pass = passes; pass->name; pass++) {
    pass->run(copy->program, copy->claim);
    if (!can_run(copy->program))
      continue;
    g_autofree char *title = g_strdup_printf("%s: %s", name, pass->name);
    ProgramRun before, after;
    run_start(&before, original, original->program, original->claim);
    run_start(&after, original, copy->program, copy->claim);
    for (size_t i = 0; i < test_rounds(SEQUENCES); i++)
      compare_sequence(title, &before, &after, random, counts);
    run_finish(&before);
    run_finish(&after);
  }
}

// A recursion that relinks can become a loop in two ways, and both are tried.
static void compare_claim(const char *name, const Program *program, const SubtypeClaim *claim,
                          RunCounts *counts) {
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim, NULL);
  for (int relinks = 0; relinks <= 1; relinks++) {
    g_autoptr(ProgramCopy) copy = program_copy_new(program, problem->claim);
    if (program_has_layouts(program))
      compare_passes(name, problem, memory_passes, copy, counts);
    if (relinks)
      recursion_mark_relinking(copy->program);
    compare_passes(name, problem, core_passes, copy, counts);
  }
}

// ---- The examples

static gint by_name(gconstpointer a, gconstpointer b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_files(const char *path, GPtrArray *files) {
  g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *inner = g_build_filename(path, name, NULL);
    add_files(inner, files);
  }
  if (g_str_has_suffix(path, ".tvp"))
    g_ptr_array_add(files, g_strdup(path));
}

// Passes over what is no whole paired program. Returns how many claims there were.
static size_t compare_folder(const char *folder, bool is_c_like, RunCounts *counts) {
  g_autofree char *top = source_path(folder);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  add_files(top, files);
  g_ptr_array_sort(files, by_name);
  size_t claims = 0;
  FOR_EACH (const char, path, files) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    if (!strstr(text, "\n%subtype"))
      continue;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = program_load_text(sources, path, text, diagnostics);
    if (!program)
      continue;
    FOR_EACH (const Claim, claim, program->claims) {
      if (claim->kind != CLAIM_SUBTYPE)
        continue;
      if (is_c_like)
        make_c_like(program, claim->subtype);
      compare_claim(path, program, claim->subtype, counts);
      claims++;
    }
  }
  return claims;
}

static void test_passes_keep_the_outcomes_of_the_examples(G_GNUC_UNUSED void **state) {
  RunCounts counts = {0};
  assert_true(compare_folder("examples", false, &counts) >= 70);
  assert_true(compare_folder("tests/prove/cases", false, &counts) >= 15);
  print_message("# %zu calls, %zu unsupported\n", counts.compared, counts.unsupported);
  assert_true(counts.compared > 100000);
  assert_true(counts.unsupported * 500 < counts.compared);
}

static void test_passes_keep_the_outcomes_of_the_core(G_GNUC_UNUSED void **state) {
  RunCounts counts = {0};
  assert_int_equal(compare_folder("tests/ir/cases", true, &counts), 3);
  assert_true(counts.compared > 2000);
  assert_int_equal(counts.unsupported, 0);
}

static void test_passes_keep_the_outcomes_of_c(G_GNUC_UNUSED void **state) {
  skip_without_c();
  RunCounts counts = {0};
  g_autoptr(GPtrArray) cases = c_cases_list();
  FOR_EACH (const CCase, c_case, cases) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Program) program = c_case_load(c_case, sources);
    const size_t unsupported = counts.unsupported;
    const SubtypeClaim *claim = ((const Claim *)program->claims->pdata[0])->subtype;
    // That changes the interface, so it is the original with which the passes are compared.
    g_autoptr(ProgramCopy) handed =
        globals_are_shared(program, claim->interface) ? program_copy_new(program, claim) : NULL;
    if (handed)
      hand_over_shared_globals(handed->program, handed->claim);
    compare_claim(c_case->title, handed ? handed->program : program, handed ? handed->claim : claim,
                  &counts);
    // Only a proof by the same code can get round what the passes give up on.
    if (counts.unsupported > unsupported && c_case->verdict == VERDICT_PROVED) {
      g_autoptr(Outcome) outcome =
          decide(program, claim, &(DecideOptions){.searches = SEARCHES_NONE});
      if (outcome->basis != BASIS_SAME_CODE)
        fail_msg("%s is proved, but a run after the passes is not supported", c_case->title);
    }
  }
  print_message("# %zu calls\n", counts.compared);
  assert_true(counts.compared > 10000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_passes_keep_the_outcomes_of_the_examples),
      cmocka_unit_test(test_passes_keep_the_outcomes_of_the_core),
      cmocka_unit_test(test_passes_keep_the_outcomes_of_c),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
