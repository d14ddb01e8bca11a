#include "ir/same_runs.h"

#include "base/each.h"
#include "ir/client.h"
#include "ir/object_client.h"
#include "ir/words.h"
#include "run/pair.h"
#include "support/support.h"

enum { SEQUENCES = 12, CALLS = 25, DATA_COUNT = 4 };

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

// A pass may add a parameter for the key, the rank or the class of an item, as run/callbacks.c has
// them, or one for a witness, which may be any item.
static Value added_argument(const Function *driver, const Call *call, size_t index) {
  const char *name = driver->locals[1 + index].name, *suffix = strrchr(name, '\'');
  for (size_t i = 0; suffix && i < index; i++) {
    if (strncmp(driver->locals[1 + i].name, name, (size_t)(suffix - name)) != 0 ||
        driver->locals[1 + i].name[suffix - name] != '\0')
      continue;
    const Value item = call->arguments[i];
    if (g_str_equal(suffix, "'rank"))
      return DATA_COUNT - item_key(item) / 2;
    return g_str_equal(suffix, "'key") ? item_key(item) : 1 + item % 2;
  }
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
    return below(random, DATA_COUNT) + 1;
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

// Java has no unset values. Until excuse_foreign_values, that fault stands for giving up.
static bool uses_foreign_value(const ProgramRun *before, const ProgramRun *after) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (after->step.ran[side] && after->step.ending[side].fault == FAULT_UNSET)
      return before->problem.program->is_dynamically_typed;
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

// In a proof, a call that only looks may close the iterator (passes/held_iterators.c). So no
// iterator is used after such a call.
static bool resumes_iterator(const GArray *calls, const Call *next) {
  if (!next->operation->member || next->operation->member->receiver != RECEIVER_ITERATOR)
    return false;
  bool has_looked = false;
  FOR_EACH_VALUE (const Call, call, calls) {
    const MemberCall *member = call->operation->member;
    if (member->receiver == RECEIVER_OBJECT && call->receiver == next->receiver)
      has_looked = !member->closes_iterator && member->result < RESULT_ITERATOR;
  }
  return has_looked;
}

static void replay_with_full_limit(ProgramRun *run, const GArray *calls) {
  pair_reset(run->pair);
  run->pair->has_low_limit[SIDE_SUPER] = run->pair->has_low_limit[SIDE_SUB] = false;
  FOR_EACH_VALUE (const Call, call, calls)
    run_call(run, *call);
  run->pair->has_low_limit[SIDE_SUPER] = run->pair->has_low_limit[SIDE_SUB] = true;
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
    if (resumes_iterator(calls, &call))
      continue;
    g_array_append_val(calls, call);
    run_call(before, call);
    run_call(after, call);
    // A pass changes the number of steps, so a long call may fit the low limit in one version only.
    if (never_ends(&before->step) != never_ends(&after->step))
      replay_with_full_limit(never_ends(&before->step) ? before : after, calls);
    counts->compared++;
    if (has_status(&after->step, STATUS_UNSUPPORTED) || uses_foreign_value(before, after)) {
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

void compare_passes(const char *name, const SubtypeProblem *original, const Pass *passes,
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
