#include "prove/safety/specializer.h"

#include "base/each.h"

enum { MAX_NODES = 60000, MAX_STATEMENTS = 2000000, MAX_DEPTH = 200 }; // the second in all passes
enum { MAX_REGISTERS = 40, MAX_DIMENSIONS = 16 };

// ---- What a function's graph tells

static void facts_free(gpointer data) {
  FunctionFacts *facts = data;
  liveness_free(facts->liveness);
  g_free(facts->is_meeting);
  g_free(facts->heads_loop);
  g_free(facts);
}

// A depth-first search. Every cycle has an edge to a statement that is still being visited.
static void find_meetings(const Function *function, FunctionFacts *facts) {
  enum { UNSEEN, VISITING, DONE };
  g_autofree uint8_t *marks = g_new0(uint8_t, function->statement_count);
  g_autofree uint8_t *tried = g_new0(uint8_t, function->statement_count);
  g_autofree size_t *path = g_new0(size_t, function->statement_count);
  marks[0] = VISITING;
  for (size_t length = 1; length > 0;) {
    const size_t from = path[length - 1];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    if (tried[from] == statement_successors(&function->statements[from], successors)) {
      marks[path[--length]] = DONE;
      continue;
    }
    const size_t to = successors[tried[from]++];
    facts->is_meeting[to] |= marks[to] != UNSEEN;
    facts->heads_loop[to] |= marks[to] == VISITING;
    if (marks[to] == UNSEEN)
      marks[path[length++] = to] = VISITING;
  }
}

static FunctionFacts *facts_new(const Function *function) {
  const size_t count = function->statement_count;
  FunctionFacts *facts = g_new(FunctionFacts, 1);
  *facts = (FunctionFacts){liveness_new(function), g_new0(bool, count), g_new0(bool, count), false};
  find_meetings(function, facts);
  FOR_EACH_STATEMENT (const Statement, statement, function)
    facts->is_recursive |= statement->kind == STATEMENT_CALL && statement->callee == function;
  return facts;
}

const FunctionFacts *specializer_facts(Specializer *specializer, const Function *function) {
  if (!g_hash_table_contains(specializer->facts, function))
    g_hash_table_insert(specializer->facts, (gpointer)function, facts_new(function));
  return g_hash_table_lookup(specializer->facts, function);
}

// ---- Going on

static void add_step(Specializer *specializer, KnownState *state, HeapStep step) {
  step.from = state->node;
  step.to = state->node = heap_program_add_node(specializer->code, state_next(state));
  heap_program_add_step(specializer->code, step);
}

// An alarm is shown at the node that it leaves, which may still be that of an earlier statement.
void specializer_emit(Specializer *specializer, KnownState *state, HeapStep step) {
  const bool may_alarm =
      step.kind == HEAP_ALARM || (HEAP_CHECK_SET <= step.kind && step.kind <= HEAP_CHECK_LEAKS);
  if (may_alarm && heap_program_node(specializer->code, state->node)->at != state_next(state))
    add_step(specializer, state, (HeapStep){.kind = HEAP_SKIP});
  add_step(specializer, state, step);
}

void specializer_go_on(Specializer *specializer, KnownState *state, size_t statement,
                       bool has_forked) {
  const FunctionFacts *facts = specializer_facts(specializer, state_top(state)->function);
  state_top(state)->statement = statement;
  meeting_drop_dead(specializer, state);
  if (has_forked || facts->is_meeting[statement])
    meeting_arrive(specializer, state, facts->heads_loop[statement]);
  else
    g_queue_push_head(&specializer->pending, state);
}

void specializer_complete(Specializer *specializer, KnownState *state, KnownValue result,
                          bool has_forked) {
  const Statement *at = state_next(state);
  if (at->target != NO_INDEX)
    state_set(state, state_local(state, at->target), result);
  specializer_go_on(specializer, state, at->next, has_forked);
}

void specializer_give_up(Specializer *specializer, KnownState *state, AlarmKind kind,
                         const char *text) {

  specializer_emit(specializer, state, (HeapStep){HEAP_ALARM, .alarm = {kind, text}});
  known_state_free(state);
}

void specializer_fault(Specializer *specializer, KnownState *state, Fault fault) {
  g_autofree char *text = g_strconcat("there may be a fault: ", fault_describe(fault), NULL);
  specializer_give_up(specializer, state, ALARM_FAULT,
                      g_string_chunk_insert_const(specializer->code->strings, text));
}

// ---- Calls

static bool is_running(const KnownState *state, const Function *function) {
  FOR_EACH_VALUE (const KnownFrame, frame, state->frames)
    if (frame->function == function)
      return true;
  return false;
}

static void run_call(Specializer *specializer, KnownState *state) {
  const Statement *call = state_next(state);
  if (call->callee == state_top(state)->function) {
    recursion_descend(specializer, state);
    return;
  }
  if (call->callee->owner || is_running(state, call->callee) || state->frames->len == MAX_DEPTH) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED,
                        "functions that call each other in a cycle, or calls nested so deep");
    return;
  }
  for (uint32_t i = 0; i < call->callee->parameter_count; i++)
    state_set(state, (KnownName){state->frames->len, 1 + i},
              state_evaluate(state, call->arguments[i]));
  g_array_append_vals(state->frames, &(KnownFrame){call->callee, 0}, 1);
  specializer_go_on(specializer, state, 0, false);
}

// The result waits in local 0, which a free function does not use.
static void run_return(Specializer *specializer, KnownState *state) {
  const KnownName result = state_local(state, 0);
  state_set(state, result, state_evaluate(state, state_next(state)->left));
  state = recursion_ascend(specializer, state, result);
  if (!state)
    return;
  const KnownValue value = state_get(state, result);
  state_clear_scope(state, result.scope);
  if (state->frames->len == 1) {
    meeting_end(specializer, state);
    return;
  }
  g_array_set_size(state->frames, state->frames->len - 1);
  specializer_complete(specializer, state, value, true);
}

// ---- One statement

static void run_choice(Specializer *specializer, KnownState *state) {
  const Type type = state_top(state)->function->locals[state_next(state)->target].type;
  if (type.kind == TYPE_BOOL) {
    specializer_complete(specializer, known_state_copy(state), known_constant(0), true);
    specializer_complete(specializer, state, known_constant(1), true);
  } else if (type.kind == TYPE_INT) {
    specializer_complete(specializer, state, integers_unknown(specializer, state), false);
  } else {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "a free choice of this type");
  }
}

static void run_output(Specializer *specializer, KnownState *state) {
  const Operand printed = state_next(state)->left;
  if (type_is_pointer(printed.type))
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "the output of a pointer");
  else if (state_evaluate(state, printed).kind == KNOWN_JUNK)
    specializer_fault(specializer, state, FAULT_UNSET);
  else
    specializer_go_on(specializer, state, state_next(state)->next, false);
}

// Arithmetic on floating-point numbers has no faults, so its result may be taken for any.
static void run_primitive(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const KnownValue first = state_evaluate(state, at->arguments[0]);
  const KnownValue last = state_evaluate(state, at->arguments[at->argument_count - 1]);
  const Type type =
      at->target == NO_INDEX ? (Type){0} : state_top(state)->function->locals[at->target].type;
  int64_t address = 0;
  if (first.kind == KNOWN_JUNK || last.kind == KNOWN_JUNK)
    specializer_fault(specializer, state, FAULT_UNSET);
  else if (at->primitive == PRIMITIVE_PROTECT)
    access_protect(specializer, state);
  else if (at->primitive == PRIMITIVE_FLOAT_OPERATE ||
           (at->primitive == PRIMITIVE_FLOAT_CONVERT && type.is_float))
    specializer_complete(specializer, state, integers_unknown(specializer, state), false);
  else if (at->primitive == PRIMITIVE_CAST_ADDRESS && type_is_pointer(type) &&
           first.kind == KNOWN_CONSTANT && address_from_number(first.number, &address))
    specializer_complete(specializer, state, known_constant(address), false);
  else
    specializer_give_up(specializer, state, ALARM_UNMODELLED, primitive_name(at->primitive));
}

static void run_statement(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  switch (at->kind) {
  case STATEMENT_SKIP:
    specializer_go_on(specializer, state, at->next, false);
    break;
  case STATEMENT_COPY:
    specializer_complete(specializer, state, state_evaluate(state, at->left), false);
    break;
  case STATEMENT_CONVERT:
    integers_convert(specializer, state);
    break;
  case STATEMENT_ARITHMETIC:
    integers_compute(specializer, state);
    break;
  case STATEMENT_BRANCH:
    (type_is_pointer(at->left.type) ? access_compare : integers_compare)(specializer, state);
    break;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
  case STATEMENT_ADDRESS:
    access_place(specializer, state);
    break;
  case STATEMENT_PRIMITIVE:
    run_primitive(specializer, state);
    break;
  case STATEMENT_LENGTH:
  case STATEMENT_BOX:
  case STATEMENT_TEXT:
  case STATEMENT_STRING:
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "the functions on strings");
    break;
  case STATEMENT_GLOBAL:
    access_global(specializer, state);
    break;
  case STATEMENT_NEW:
    access_allocate(specializer, state);
    break;
  case STATEMENT_FREE:
    access_free(specializer, state);
    break;
  case STATEMENT_CHOOSE:
    run_choice(specializer, state);
    break;
  case STATEMENT_OUTPUT:
    run_output(specializer, state);
    break;
  case STATEMENT_CALL:
    run_call(specializer, state);
    break;
  case STATEMENT_RETURN:
    run_return(specializer, state);
    break;
  case STATEMENT_THROW:
    if (at->left.local == NO_INDEX &&
        program_exception(specializer->program, at->left.constant)->is_final)
      meeting_end(specializer, state);
    else
      specializer_give_up(specializer, state, ALARM_UNMODELLED, "an exception");
    break;
  case STATEMENT_FAIL_REQUIRE: // no client or input does this, so it is no run
    known_state_free(state);
    break;
  case STATEMENT_FAULT:
    specializer_fault(specializer, state, at->fault);
    break;
  default:
    specializer_give_up(specializer, state, ALARM_UNMODELLED,
                        at->kind == STATEMENT_UNSUPPORTED ? at->text : "this statement");
  }
}

// ---- Passes

static GHashTable *table_of_bytes(GDestroyNotify free_value) {
  return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                               free_value);
}

// Returns whether it followed every path to its end.
static bool run_pass(Specializer *specializer, const Function *entry, size_t *fuel) {
  HeapProgram *code = specializer->code;
  g_hash_table_remove_all(specializer->met);
  g_hash_table_remove_all(specializer->constants);
  KnownState *start = known_state_new();
  g_array_append_vals(start->frames, &(KnownFrame){entry, 0}, 1);
  start->node = heap_program_add_node(code, entry->statements);
  access_add_globals(specializer, start);
  integers_start(specializer, start);
  specializer_go_on(specializer, start, 0, false);
  for (; specializer->pending.length > 0; --*fuel) {
    if (*fuel == 0 || specializer->is_outdated || code->nodes->len > MAX_NODES ||
        code->registers > MAX_REGISTERS || code->dimensions > MAX_DIMENSIONS) {
      g_queue_clear_full(&specializer->pending, (GDestroyNotify)known_state_free);
      return false;
    }
    run_statement(specializer, g_queue_pop_head(&specializer->pending));
  }
  return true;
}

// A load gets the values that the stores seen so far may have left. So only a pass in which no
// store adds one has covered every run.
HeapProgram *specialize(const Program *program, const Function *entry, Specialization options,
                        Budget *budget) {
  g_autoptr(GHashTable) facts = g_hash_table_new_full(NULL, NULL, NULL, facts_free);
  g_autoptr(GArray) repeated_types = g_array_new(false, false, sizeof(BlockType));
  g_autoptr(GHashTable) widened = table_of_bytes(NULL);
  g_autoptr(GHashTable) targets = table_of_bytes(g_free);
  g_autoptr(GHashTable) met = table_of_bytes(NULL);
  g_autoptr(GHashTable) constants = table_of_bytes((GDestroyNotify)g_array_unref);
  Specializer specializer = {program, options, facts,      repeated_types,
                             widened, targets, .met = met, .constants = constants};
  g_autoptr(HeapLayout) layout = heap_layout_new();
  for (size_t fuel = MAX_STATEMENTS; fuel > 0 && budget_check(budget) == EXHAUSTED_NOTHING;) {
    const size_t revision = layout->revision;
    g_autoptr(HeapProgram) code = specializer.code = heap_program_new(g_steal_pointer(&layout));
    specializer.has_learned = specializer.is_outdated = false;
    const bool is_whole = run_pass(&specializer, entry, &fuel);
    if (specializer.is_outdated) {
      g_hash_table_remove_all(targets);
      layout = heap_layout_new();
    } else if (specializer.has_learned || code->layout->revision != revision) {
      layout = g_steal_pointer(&code->layout);
    } else {
      return is_whole ? g_steal_pointer(&code) : NULL;
    }
  }
  return NULL;
}
