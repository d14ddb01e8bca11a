// The pass follows what each text is made of, and writes a statement once for each way in which it
// can be reached. A text that grows in a loop cannot be followed so. If it is the start of what
// will be printed or returned, its pieces are emitted as they are appended: it becomes the
// *stream*. Whatever would show that this was too early is not supported.
#include "ir/passes/stream_texts.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/liveness.h"
#include "ir/passes/passes.h"
#include "ir/passes/simplify.h"
#include "ir/passes/worklist.h"

#include <inttypes.h>

enum { MAX_PIECES = 16, MAX_STATES = 8000 };

typedef enum Channel { CHANNEL_NONE, CHANNEL_OUTPUT, CHANNEL_RESULT } Channel;

typedef enum PieceKind {
  PIECE_CONSTANT,
  PIECE_VALUE,   // the text of the value that a statement has saved
  PIECE_STREAM,  // all that has been emitted since the stream was opened; it comes first
  PIECE_UNKNOWN, // and then the text has no other piece
  PIECE_OPEN,    // of no local: the Channel of the stream
} PieceKind;

// A state is the pieces of the live texts, by rising local. It has no padding.
typedef struct TextPiece {
  size_t local;
  size_t kind;   // PieceKind
  int64_t value; // the constant, or the index of the statement
} TextPiece;

typedef struct TextStreamer {
  Program *program;
  Function old;
  const Liveness *liveness;
  Builder builder;
  StateWorklist *worklist;
  bool *heads_loop;  // by statement
  Channel *prefixes; // by statement and local: of what the text may be the start, before it
  Operand *saved;    // by statement
} TextStreamer;

static bool is_text(Operand operand) {
  return operand.type.kind == TYPE_TEXT;
}

static bool assigns_text(const Function *function, const Statement *at) {
  return at->target != NO_INDEX && function->locals[at->target].type.kind == TYPE_TEXT;
}

static bool is_function(const Statement *at, TextFunction function) {
  return at->kind == STATEMENT_TEXT && at->text_function == function;
}

// ---- What is known beforehand. It only guides the pass.

static void find_loop_heads(TextStreamer *streamer) {
  const Function *function = &streamer->old;
  g_autofree uint8_t *taken =
      g_new0(uint8_t, function->statement_count); // how often each has been on top
  g_autofree bool *is_open = g_new0(bool, function->statement_count);
  g_autofree size_t *path = g_new0(size_t, function->statement_count);
  for (size_t depth = 1; depth > 0;) {
    const size_t at = path[depth - 1];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    is_open[at] = taken[at] < statement_successors(&function->statements[at], successors);
    const size_t next = is_open[at] ? successors[taken[at]] : NO_INDEX;
    taken[at]++;
    if (next == NO_INDEX)
      depth--;
    else if (is_open[next])
      streamer->heads_loop[next] = true;
    else if (taken[next] == 0)
      path[depth++] = next;
  }
}

// Whether it gets more than one value, as the text that a loop builds does.
static bool is_appended_to(const TextStreamer *streamer, size_t local) {
  size_t count = 0;
  FOR_EACH_STATEMENT (const Statement, at, &streamer->old)
    count += at->target == local;
  return count > 1;
}

static Channel *prefixes_at(const TextStreamer *streamer, size_t statement) {
  return &streamer->prefixes[statement * streamer->old.local_count];
}

static Channel channel_of_use(const Statement *at) {
  if (at->kind == STATEMENT_OUTPUT && is_text(at->left))
    return CHANNEL_OUTPUT;
  return is_function(at, TEXT_DATUM) ? CHANNEL_RESULT : CHANNEL_NONE;
}

static bool raise_to(Channel *known, Channel channel) {
  const bool is_news = channel > *known;
  *known = MAX(*known, channel);
  return is_news;
}

static void find_prefixes(TextStreamer *streamer) {
  const Function *function = &streamer->old;
  for (bool has_news = true; has_news;) {
    has_news = false;
    for (size_t i = function->statement_count; i-- > 0;) {
      const Statement *at = &function->statements[i];
      Channel *before = prefixes_at(streamer, i), of_left = channel_of_use(at);
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      for (size_t j = statement_successors(at, successors); j-- > 0;)
        for (size_t local = 0; local < function->local_count; local++)
          if (local != at->target)
            has_news |= raise_to(&before[local], prefixes_at(streamer, successors[j])[local]);
      if (assigns_text(function, at))
        of_left = prefixes_at(streamer, at->next)[at->target];
      if (is_text(at->left) && at->left.local != NO_INDEX)
        has_news |= raise_to(&before[at->left.local], of_left);
    }
  }
}

// ---- States

static GArray *pieces_new(void) {
  return g_array_new(false, false, sizeof(TextPiece));
}

static void add_piece(GArray *pieces, PieceKind kind, int64_t value) {
  g_array_append_vals(pieces, &(TextPiece){0, kind, value}, 1);
}

static void add_pieces_of(const GArray *state, Operand text, GArray *pieces) {
  if (text.local == NO_INDEX && text.constant != 0)
    add_piece(pieces, PIECE_CONSTANT, text.constant);
  FOR_EACH_VALUE (const TextPiece, piece, state)
    if (piece->local == text.local && piece->kind != PIECE_OPEN)
      g_array_append_vals(pieces, piece, 1);
}

static bool is_known(const GArray *pieces) {
  FOR_EACH_VALUE (const TextPiece, piece, pieces)
    if (piece->kind == PIECE_UNKNOWN || (piece->kind == PIECE_STREAM && piece_index > 0))
      return false;
  return pieces->len <= MAX_PIECES;
}

static bool starts_with_stream(const GArray *pieces) {
  return pieces->len > 0 && g_array_index(pieces, TextPiece, 0).kind == PIECE_STREAM;
}

static void set_pieces(GArray *state, size_t local, const TextPiece *pieces, guint count) {
  guint at = 0;
  while (at < state->len && g_array_index(state, TextPiece, at).local < local)
    at++;
  while (at < state->len && g_array_index(state, TextPiece, at).local == local)
    g_array_remove_index(state, at);
  for (guint i = 0; i < count; i++)
    g_array_insert_vals(state, at + i, &(TextPiece){local, pieces[i].kind, pieces[i].value}, 1);
}

static void set_one(GArray *state, size_t local, PieceKind kind, int64_t value) {
  set_pieces(state, local, &(TextPiece){local, kind, value}, 1);
}

static void forget_users(GArray *state, PieceKind kind, int64_t value) {
  for (guint i = 0; i < state->len; i++) {
    const TextPiece piece = g_array_index(state, TextPiece, i);
    if (piece.kind == kind && piece.value == value) {
      set_one(state, piece.local, PIECE_UNKNOWN, 0);
      i = G_MAXUINT; // start again
    }
  }
}

static Channel open_channel(const GArray *state) {
  const TextPiece *last = state->len ? &g_array_index(state, TextPiece, state->len - 1) : NULL;
  return last && last->kind == PIECE_OPEN ? (Channel)last->value : CHANNEL_NONE;
}

// ---- Events

// Modified UTF-8 has neither of the bytes 0xfe and 0xff.
static void emit_characters(TextStreamer *streamer, Channel channel, const char *characters) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  for (; *characters != '\0'; characters++)
    g_string_append_c(g_string_append(bytes, channel == CHANNEL_RESULT ? "\xff" : ""), *characters);
  build_statement(&streamer->builder, STATEMENT_OUTPUT)->text =
      program_name(streamer->program, "%s", bytes->str);
}

static void emit(TextStreamer *streamer, Channel channel, const GArray *pieces) {
  FOR_EACH_VALUE (const TextPiece, piece, pieces) {
    if (piece->kind == PIECE_CONSTANT)
      emit_characters(streamer, channel, text_constant_characters(piece->value));
    if (piece->kind != PIECE_VALUE)
      continue;
    const Operand value = streamer->saved[piece->value];
    const TextFunction function = streamer->old.statements[piece->value].text_function;
    Statement *event = build_statement(&streamer->builder, STATEMENT_OUTPUT);
    event->left = value;
    event->text = program_name(
        streamer->program, "%s%s", channel == CHANNEL_RESULT ? "\xff" : "",
        function == TEXT_OF && value.type.kind == TYPE_INT ? "%lld" : text_function_name(function));
  }
}

// The text must start with the stream, if one is open.
static void make_stream(TextStreamer *streamer, GArray *state, size_t local, const GArray *pieces,
                        Channel channel) {
  emit(streamer, channel, pieces);
  if (pieces->len > (guint)starts_with_stream(pieces))
    forget_users(state, PIECE_STREAM, 0);
  set_one(state, local, PIECE_STREAM, 0);
  set_one(state, NO_INDEX, PIECE_OPEN, channel);
}

// At the head of a loop a text is the stream, a constant or unknown, so the states are finitely
// many.
static void enter_loop(TextStreamer *streamer, GArray *state, size_t head) {
  for (size_t local = 0; local < streamer->old.local_count; local++) {
    if (streamer->old.locals[local].type.kind != TYPE_TEXT ||
        !liveness_is_live(streamer->liveness, head, local))
      continue;
    g_autoptr(GArray) pieces = pieces_new();
    add_pieces_of(state, operand_local(&streamer->old, local), pieces);
    const Channel channel = prefixes_at(streamer, head)[local];
    const bool is_single =
        pieces->len == 1 && g_array_index(pieces, TextPiece, 0).kind != PIECE_VALUE;
    if (channel != CHANNEL_NONE && is_appended_to(streamer, local) &&
        open_channel(state) == CHANNEL_NONE && is_known(pieces))
      make_stream(streamer, state, local, pieces, channel);
    else if (pieces->len > 0 && !is_single)
      set_one(state, local, PIECE_UNKNOWN, 0);
  }
}

static void go_to(TextStreamer *streamer, const GArray *before, size_t statement) {
  g_autoptr(GArray) state = pieces_new();
  FOR_EACH_VALUE (const TextPiece, piece, before)
    if (piece->kind == PIECE_OPEN || liveness_is_live(streamer->liveness, statement, piece->local))
      g_array_append_vals(state, piece, 1);
  if (streamer->heads_loop[statement])
    enter_loop(streamer, state, statement);
  build_jump(&streamer->builder, worklist_target(streamer->worklist, statement, state));
}

// ---- Statements. Each function that returns a string returns what is not supported, or NULL.

static void add_value(TextStreamer *streamer, GArray *state, size_t index, GArray *pieces) {
  const Statement *at = &streamer->old.statements[index];
  const bool is_constant = at->left.local == NO_INDEX && at->left.type.kind == TYPE_INT;
  if (is_constant && at->text_function == TEXT_OF) {
    g_autofree char *digits = g_strdup_printf("%" PRId64, at->left.constant);
    add_piece(pieces, PIECE_CONSTANT, text_constant(digits));
  } else if (at->text_function == TEXT_CHARACTER) {
    add_piece(pieces, is_constant ? PIECE_CONSTANT : PIECE_UNKNOWN,
              is_constant ? text_of_character(at->left.constant) : 0);
  } else {
    forget_users(state, PIECE_VALUE, (int64_t)index);
    if (!operand_exists(streamer->saved[index]))
      streamer->saved[index] = build_temporary(&streamer->builder, at->left.type);
    build_copy(&streamer->builder, streamer->saved[index], at->left);
    add_piece(pieces, PIECE_VALUE, (int64_t)index);
  }
}

// What a field of a lasting object holds when the call starts is unknown.
static void assign_text(TextStreamer *streamer, GArray *state, size_t index) {
  const Statement *at = &streamer->old.statements[index];
  g_autoptr(GArray) pieces = pieces_new();
  if (at->kind == STATEMENT_COPY || is_function(at, TEXT_JOIN)) {
    add_pieces_of(state, at->left, pieces);
    if (at->kind == STATEMENT_TEXT)
      add_pieces_of(state, at->right, pieces);
  } else if (at->kind == STATEMENT_TEXT) {
    add_value(streamer, state, index, pieces);
  } else {
    add_piece(pieces, PIECE_UNKNOWN, 0);
  }
  if (!is_known(pieces))
    set_one(state, at->target, PIECE_UNKNOWN, 0);
  else if (starts_with_stream(pieces) &&
           prefixes_at(streamer, at->next)[at->target] != CHANNEL_NONE)
    make_stream(streamer, state, at->target, pieces, open_channel(state));
  else
    set_pieces(state, at->target, (const TextPiece *)pieces->data, pieces->len);
}

// The events of the two channels differ, so a stream of the result may stay open during a print.
static const char *use_text(TextStreamer *streamer, GArray *state, const Statement *at) {
  const Channel channel = channel_of_use(at);
  g_autoptr(GArray) pieces = pieces_new();
  add_pieces_of(state, at->left, pieces);
  if (channel == CHANNEL_NONE)
    return "the length or the characters of a string";
  if (!is_known(pieces) || starts_with_stream(pieces) != (open_channel(state) == channel))
    return "a string that is not built from left to right";
  emit(streamer, channel, pieces);
  if (starts_with_stream(pieces)) {
    forget_users(state, PIECE_STREAM, 0);
    set_pieces(state, NO_INDEX, NULL, 0);
  }
  if (channel == CHANNEL_RESULT) {
    const Operand datum = operand_local(streamer->builder.function, at->target);
    build_statement(&streamer->builder, STATEMENT_OUTPUT)->text = "\xfe";
    build_copy(&streamer->builder, datum, operand_zero_like(datum));
  }
  return NULL;
}

// What was emitted of a result that is not returned does no harm, since only the end mark makes it
// one.
static const char *keep(TextStreamer *streamer, const GArray *state, const Statement *at) {
  const bool ends_call = at->kind == STATEMENT_RETURN || at->kind == STATEMENT_THROW;
  if (ends_call && open_channel(state) == CHANNEL_OUTPUT)
    return "a string that is built in a loop, and not always printed";
  Statement *kept = build_statement(&streamer->builder, at->kind);
  const JumpTarget next = kept->next;
  *kept = statement_copy(at);
  kept->next = next;
  return NULL;
}

static void write_statement(TextStreamer *streamer, GArray *state, size_t index) {
  Builder *builder = &streamer->builder;
  const Statement *at = &streamer->old.statements[index];
  const char *obstacle = NULL;
  if (at->kind == STATEMENT_BRANCH && !is_text(at->left)) {
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_branch(builder, at->left, at->op, at->right, otherwise);
    go_to(streamer, state, at->next);
    graph_place(builder->graph, otherwise);
    go_to(streamer, state, at->otherwise);
    return;
  }
  if (assigns_text(&streamer->old, at))
    assign_text(streamer, state, index);
  else if (is_text(at->left))
    obstacle = use_text(streamer, state, at);
  else if (!is_text(at->right))
    obstacle = keep(streamer, state, at);
  if (obstacle)
    build_unsupported(builder, obstacle);
  else if (!statement_ends(at))
    go_to(streamer, state, at->next);
}

// ---- The pass

static bool has_texts(const Function *function) {
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (assigns_text(function, at) || is_text(at->left) || is_text(at->right))
      return true;
  return false;
}

static void stream_function(Program *program, Function *function) {
  const size_t count = function->statement_count;
  Function *old = function_copy(function);
  g_autoptr(Liveness) liveness = liveness_new(old);
  for (size_t i = 0; i < count; i++)
    g_free(function->statements[i].arguments);
  g_clear_pointer(&function->statements, g_free);
  g_autofree bool *heads_loop = g_new0(bool, count);
  g_autofree Channel *prefixes = g_new0(Channel, count * function->local_count);
  g_autofree Operand *saved = g_new0(Operand, count);

  TextStreamer streamer = {program, *old,       liveness, builder_start(function),
                           NULL,    heads_loop, prefixes, saved};
  g_autoptr(StateWorklist) worklist = streamer.worklist =
      worklist_new(streamer.builder.graph, sizeof(TextPiece));
  find_loop_heads(&streamer);
  find_prefixes(&streamer);
  g_autoptr(GArray) start = pieces_new();
  go_to(&streamer, start, 0);
  size_t index = 0;
  for (GArray *state; (state = worklist_next(worklist, &index)); g_array_unref(state)) {
    streamer.builder.location = old->statements[index].location;
    if (worklist_taken(worklist) > MAX_STATES)
      build_unsupported(&streamer.builder, "a method that builds so many strings");
    else
      write_statement(&streamer, state, index);
  }
  for (size_t local = 0; local < function->local_count; local++)
    if (function->locals[local].type.kind == TYPE_TEXT)
      function->locals[local] = (Local){0};
  builder_finish(&streamer.builder);
  function_free(old);
}

void stream_texts(Program *program, SubtypeClaim *claim) {
  g_autoptr(GPtrArray) entries = claim_entry_functions(claim);
  FOR_EACH (Function, entry, entries)
    if (has_texts(entry)) {
      stream_function(program, entry);
      function_simplify(entry);
    }
}
