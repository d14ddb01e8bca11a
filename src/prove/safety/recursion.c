// A function that calls itself has only one frame, whatever its depth.
//
// After a tail call the caller has nothing left to do, so the callee takes its place. Otherwise the
// caller's variables are saved in ghost slots of a block that it points to, its *carrier*: a
// recursion down a list or a tree has one such block for each activation, and never the same twice,
// which is checked. One more variable points to the latest carrier, and is saved like the others.
// So the analysis sees the stack as a chain of back pointers.
#include "prove/safety/specializer.h"

#include "base/each.h"

// The variable for the latest carrier, and the ghost slot that tells which call it waits in.
static size_t latest_carrier(const Function *function) {
  return function->local_count;
}

static size_t waiting_call(const Function *function) {
  return function->local_count + 1;
}

static Slot *ghost_slot(Specializer *specializer, const Function *function, KnownValue carrier,
                        size_t position) {
  const Local *local = position < function->local_count ? &function->locals[position] : NULL;
  const bool is_link = position == latest_carrier(function);
  return layout_add_slot(specializer->code->layout,
                         (Slot){.block_type = carrier.block,
                                .saves_for = function,
                                .position = position,
                                .name = is_link                ? "caller"
                                        : local && local->name ? local->name
                                                               : "saved",
                                .holds_pointers = local ? type_is_pointer(local->type) : is_link,
                                .is_exact = local ? local->type.is_function : !is_link});
}

// Whether only copies lie between the call and a return of its result.
static bool passes_result_on(const Function *function, const Statement *call) {
  size_t result = call->target;
  const Statement *at = &function->statements[call->next];
  for (size_t steps = 0; at->kind == STATEMENT_COPY && steps < function->statement_count; steps++) {
    if (result != NO_INDEX && at->left.local == result)
      result = at->target;
    else if (at->target == result)
      return false;
    at = &function->statements[at->next];
  }
  return at->kind == STATEMENT_RETURN &&
         (!operand_exists(at->left) || (result != NO_INDEX && at->left.local == result));
}

// A walk through a tree is easier to follow if each carrier is the parent of the next. So its last
// call keeps its caller too, unless that may have freed its block by then.
static bool replaces_caller(const Function *function, const Statement *call) {
  bool suspends = false, frees = false;
  FOR_EACH_STATEMENT (const Statement, at, function) {
    suspends |=
        at->kind == STATEMENT_CALL && at->callee == function && !passes_result_on(function, at);
    frees |= at->kind == STATEMENT_FREE;
  }
  return passes_result_on(function, call) && (!suspends || frees);
}

static bool is_saved(Specializer *specializer, const Function *function, const Statement *call,
                     size_t local) {
  return local == latest_carrier(function) ||
         liveness_outlasts(specializer_facts(specializer, function)->liveness, call, local);
}

// The first pointer that is needed after the call, or else the first parameter that is a pointer.
// Those that the callee gets unchanged come last, since they are the same in each activation.
static size_t choose_carrier(Specializer *specializer, const Function *function,
                             const Statement *call) {
  size_t best = NO_INDEX, best_rank = 0;
  for (size_t local = 1; local < function->local_count; local++) {
    const Type type = function->locals[local].type;
    const bool is_parameter = local <= function->parameter_count;
    const bool is_passed_on = is_parameter && call->arguments[local - 1].local == local;
    const size_t rank = is_passed_on                                   ? 1
                        : is_saved(specializer, function, call, local) ? 3
                        : is_parameter                                 ? 2
                                                                       : 0;
    if (type_is_pointer(type) && type.record && !type.record->is_scalar && rank > best_rank) {
      best = local;
      best_rank = rank;
    }
  }
  return best;
}

// Replaces the top frame by the callee's.
static void enter(Specializer *specializer, KnownState *state, KnownValue carrier) {
  const Function *function = state_top(state)->function;
  const Statement *call = state_next(state);
  g_autofree KnownValue *arguments = g_new(KnownValue, function->parameter_count + 1);
  for (size_t i = 0; i < function->parameter_count; i++)
    arguments[i] = state_evaluate(state, call->arguments[i]);
  state_clear_scope(state, state_local(state, 0).scope);
  for (size_t i = 0; i < function->parameter_count; i++)
    state_set(state, state_local(state, 1 + i), arguments[i]);
  state_set(state, state_local(state, latest_carrier(function)), carrier);
  state_top(state)->statement = 0;
  meeting_arrive(specializer, state, true);
}

static void suspend(Specializer *specializer, KnownState *state, size_t carrier_local) {
  const Function *function = state_top(state)->function;
  const Statement *call = state_next(state);
  const KnownValue carrier = state_get(state, state_local(state, carrier_local));
  for (size_t local = 1; local <= latest_carrier(function); local++)
    if (local != carrier_local && is_saved(specializer, function, call, local))
      access_store_slot(specializer, state, carrier,
                        ghost_slot(specializer, function, carrier, local),
                        state_get(state, state_local(state, local)));
  access_store_slot(specializer, state, carrier,
                    ghost_slot(specializer, function, carrier, waiting_call(function)),
                    known_constant((int64_t)state_top(state)->statement + 1));
  enter(specializer, state, carrier);
}

// A KnownState for each call that the carrier may wait in, or 0, which `waiting_call` then holds.
static GPtrArray *load_waiting_call(Specializer *specializer, KnownState *state,
                                    KnownValue carrier) {
  const Function *function = state_top(state)->function;
  specializer_emit(specializer, state, (HeapStep){HEAP_CHECK_LIVE, .x = carrier.holder});
  return access_load_slot(specializer, state, carrier,
                          ghost_slot(specializer, function, carrier, waiting_call(function)),
                          state_local(state, waiting_call(function)));
}

void recursion_descend(Specializer *specializer, KnownState *state) {
  const Function *function = state_top(state)->function;
  const Statement *call = state_next(state);
  if (replaces_caller(function, call)) {
    enter(specializer, state, state_get(state, state_local(state, latest_carrier(function))));
    return;
  }
  const size_t local = choose_carrier(specializer, function, call);
  const KnownValue carrier = state_get(state, state_local(state, local));
  if (carrier.kind == KNOWN_ADDRESS) {
    const FixedBlock block = layout_fixed_block(specializer->code->layout, carrier.block);
    if (block.storage == STORAGE_MALLOC)
      access_repeat_type(specializer, block.type);
  }
  if (carrier.kind != KNOWN_POINTER || carrier.number != 0) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED,
                        "a recursion that does not go from block to block");
    return;
  }
  g_autoptr(GPtrArray) outcomes = load_waiting_call(specializer, state, carrier);
  FOR_EACH (KnownState, outcome, outcomes)
    if (known_is_null(state_get(outcome, state_local(outcome, waiting_call(function)))))
      suspend(specializer, outcome, local);
    else
      specializer_give_up(specializer, outcome, ALARM_LOST_TRACK,
                          "a recursion may meet a block twice");
}

// Loads the saved variables from `local` on, and clears their slots. The carrier is in its own
// variable again, and the result in local 0.
static void restore(Specializer *specializer, KnownState *state, size_t carrier_local,
                    size_t local) {
  const Function *function = state_top(state)->function;
  const Statement *call = state_next(state);
  const KnownValue carrier = state_get(state, state_local(state, carrier_local));
  while (local <= latest_carrier(function) &&
         (local == carrier_local || !is_saved(specializer, function, call, local)))
    local++;
  Slot *slot = ghost_slot(specializer, function, carrier, local);
  if (local == waiting_call(function)) {
    access_store_slot(specializer, state, carrier, slot, known_constant(0));
    if (call->target != NO_INDEX)
      state_set(state, state_local(state, call->target), state_get(state, state_local(state, 0)));
    state_top(state)->statement = call->next;
    meeting_arrive(specializer, state, true);
    return;
  }
  g_autoptr(GPtrArray) outcomes =
      access_load_slot(specializer, state, carrier, slot, state_local(state, local));
  FOR_EACH (KnownState, outcome, outcomes) {
    access_store_slot(specializer, outcome, carrier, slot, known_constant(0));
    restore(specializer, outcome, carrier_local, local + 1);
  }
}

static void resume(Specializer *specializer, KnownState *state, KnownName result,
                   KnownValue carrier) {
  const Function *function = state_top(state)->function;
  const KnownValue waiting = state_get(state, state_local(state, waiting_call(function)));
  if (waiting.kind != KNOWN_CONSTANT || waiting.number == 0) {
    known_state_free(state); // the carrier is not freed, so it has what `suspend` stored
    return;
  }
  const KnownValue value = state_get(state, result);
  state_clear_scope(state, result.scope);
  state_set(state, result, value);
  state_top(state)->statement = (size_t)waiting.number - 1;
  const size_t local = choose_carrier(specializer, function, state_next(state));
  state_set(state, state_local(state, local), carrier);
  restore(specializer, state, local, 1);
}

KnownState *recursion_ascend(Specializer *specializer, KnownState *state, KnownName result) {
  const KnownValue carrier =
      state_get(state, state_local(state, latest_carrier(state_top(state)->function)));
  if (known_is_null(carrier))
    return state;
  if (carrier.kind != KNOWN_POINTER) {
    specializer_give_up(specializer, state, ALARM_LOST_TRACK,
                        "a recursion may free a block that it returns to");
    return NULL;
  }
  specializer_emit(specializer, state, (HeapStep){HEAP_CHECK_SET, .x = carrier.holder});
  KnownState *outermost = known_state_copy(state);
  specializer_emit(specializer, outermost, (HeapStep){HEAP_IF_NULL, .x = carrier.holder});
  specializer_emit(specializer, state, (HeapStep){HEAP_IF_NOT_NULL, .x = carrier.holder});
  g_autoptr(GPtrArray) outcomes = load_waiting_call(specializer, state, carrier);
  FOR_EACH (KnownState, outcome, outcomes)
    resume(specializer, outcome, result, carrier);
  return outermost;
}
