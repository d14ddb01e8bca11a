// The part of a program's state that the specializer follows itself: the calls in progress, and a
// KnownValue for each variable and for each field of a fixed block.
#pragma once

#include "prove/safety/value.h"

typedef struct KnownFrame {
  const Function *function;
  size_t statement; // the next to run; in a caller, its call
} KnownFrame;

// The scope of a local is the number of its frame. Fixed blocks come after all of those.
enum { FIRST_BLOCK_SCOPE = 1 << 16 };

typedef struct KnownName {
  uint32_t scope;
  uint32_t index;
} KnownName;

typedef struct KnownBinding {
  KnownName name;
  KnownValue value;
} KnownBinding;

typedef struct KnownState {
  GArray *frames;         // KnownFrame
  GArray *bindings;       // KnownBinding, sorted by name. What has none is the constant 0.
  size_t node;            // of the heap program, where the state has been reached
  size_t used_dimensions; // those below this may have been used since paths last met
} KnownState;

KnownState *known_state_new(void);
KnownState *known_state_copy(const KnownState *state);
void known_state_free(KnownState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownState, known_state_free)

static inline KnownFrame *state_frame(const KnownState *state, size_t number) {
  return &g_array_index(state->frames, KnownFrame, number);
}

static inline KnownFrame *state_top(const KnownState *state) {
  return state_frame(state, state->frames->len - 1);
}

static inline const Statement *state_next(const KnownState *state) {
  return &state_top(state)->function->statements[state_top(state)->statement];
}

// Of the top frame.
static inline KnownName state_local(const KnownState *state, size_t local) {
  return (KnownName){state->frames->len - 1, (uint32_t)local};
}

static inline KnownName name_in_block(size_t block, size_t position) {
  return (KnownName){(uint32_t)(FIRST_BLOCK_SCOPE + block), (uint32_t)position};
}

KnownValue state_get(const KnownState *state, KnownName name);
void state_set(KnownState *state, KnownName name, KnownValue value);
void state_clear_scope(KnownState *state, uint32_t scope);

// The value of an operand of the top frame.
KnownValue state_evaluate(const KnownState *state, Operand operand);

// The least holder from `first` on that no value of this kind has.
size_t state_free_holder(const KnownState *state, KnownValueKind kind, size_t first);

// Equal for equal frames and bindings. The caller frees it.
GBytes *state_key(const KnownState *state);
