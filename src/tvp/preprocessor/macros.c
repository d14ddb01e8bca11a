// Macro expansion.
//
// A call is replaced by the macro's body, which goes back onto the input and is read again. A
// marker behind the body tells when the macro may be expanded again, so that recursion ends.
#include "tvp/preprocessor/macros.h"

#include "tvp/preprocessor/input_limits.h"

#include <string.h>

struct Macros {
  Diagnostics *diagnostics;
  GPtrArray *all;      // owns every Macro, since lexemes refer to undefined ones too
  GHashTable *defined; // name -> Macro
  GHashTable *read;    // the names that were found at some time
  GStringChunk *texts; // of lexemes that stand in no source
  GString *key;
  size_t work;
  size_t nesting;
  bool exhausted;
};

static void macro_free(void *data) {
  Macro *macro = data;
  g_free(macro->name);
  g_clear_pointer(&macro->parameters, g_array_unref);
  g_array_unref(macro->body);
  g_free(macro);
}

Macros *macros_new(Diagnostics *diagnostics) {
  Macros *macros = g_new(Macros, 1);
  *macros = (Macros){.diagnostics = diagnostics,
                     .all = g_ptr_array_new_with_free_func(macro_free),
                     .defined = g_hash_table_new(g_str_hash, g_str_equal),
                     .read = g_hash_table_new(g_str_hash, g_str_equal),
                     .texts = g_string_chunk_new(256),
                     .key = g_string_new(NULL)};
  return macros;
}

void macros_free(Macros *macros) {
  g_hash_table_unref(macros->defined);
  g_hash_table_unref(macros->read);
  g_ptr_array_unref(macros->all);
  g_string_chunk_free(macros->texts);
  g_string_free(macros->key, true);
  g_free(macros);
}

bool macros_exhausted(const Macros *macros) {
  return macros->exhausted;
}

// Definitions

static const char *key_of(Macros *macros, const Lexeme *name) {
  g_string_truncate(macros->key, 0);
  return g_string_append_len(macros->key, name->text, (gssize)name->length)->str;
}

Macro *macros_find(Macros *macros, const Lexeme *name) {
  if (g_hash_table_size(macros->defined) == 0)
    return NULL;
  Macro *macro = g_hash_table_lookup(macros->defined, key_of(macros, name));
  if (macro)
    g_hash_table_add(macros->read, macro->name);
  return macro;
}

void macros_undefine(Macros *macros, const Lexeme *name) {
  g_hash_table_remove(macros->defined, key_of(macros, name));
}

static void add_macro(Macros *macros, const Lexeme *name, GArray *parameters, Lexemes body) {
  Macro *macro = g_new(Macro, 1);
  *macro = (Macro){.name = lexeme_dup(name),
                   .location = name->location,
                   .parameters = parameters,
                   .body = lexemes_new()};
  body = lexemes_trim(body);
  g_array_append_vals(macro->body, body.first, (guint)(body.end - body.first));
  g_ptr_array_add(macros->all, macro);
  g_hash_table_replace(macros->defined, macro->name, macro);
}

static bool read_parameters(Lexemes *rest, GArray *parameters) {
  if (lexemes_accept(rest, ")"))
    return true;
  do {
    const Lexeme *name = lexemes_take(rest);
    if (!name || name->kind != LEXEME_NAME || parameters->len == LIMIT_MACRO_PARAMETERS)
      return false;
    g_array_append_val(parameters, *name);
  } while (lexemes_accept(rest, ","));
  return lexemes_accept(rest, ")");
}

void macros_define(Macros *macros, Lexemes definition, Location location) {
  const Lexeme *name = lexemes_take(&definition);
  if (!name || name->kind != LEXEME_NAME) {
    diagnostics_error(macros->diagnostics, name ? name->location : location,
                      "#define needs the name of a macro");
    return;
  }
  g_autoptr(GArray) parameters = NULL;
  if (definition.first < definition.end && lexeme_is(definition.first, "(")) {
    definition.first++;
    parameters = lexemes_new();
    if (!read_parameters(&definition, parameters)) {
      diagnostics_error(macros->diagnostics, definition.first[-1].location,
                        "expected up to %d parameter names, separated by commas and closed by ')'",
                        LIMIT_MACRO_PARAMETERS);
      return;
    }
  }
  add_macro(macros, name, g_steal_pointer(&parameters), definition);
}

void macros_define_option(Macros *macros, const char *option) {
  Cursor cursor =
      cursor_over(g_string_chunk_insert(macros->texts, option), strlen(option), (Location){0});
  g_autoptr(GArray) line = lexemes_new();
  cursor_read_line(&cursor, line);
  Lexemes rest = lexemes_of(line);
  const Lexeme *name = lexemes_take(&rest);
  bool well_formed = rest.first == rest.end || lexemes_accept(&rest, "=");
  if (!well_formed && lexeme_is(rest.end - 1, ")") && lexemes_accept(&rest, "(")) {
    rest.end--;
    well_formed = true;
  }
  if (name && name->kind == LEXEME_NAME && well_formed && g_utf8_validate(option, -1, NULL))
    add_macro(macros, name, NULL, rest);
  else
    diagnostics_error(macros->diagnostics, (Location){0},
                      "-D%s: expected NAME, NAME=value or NAME(value)", option);
}

bool macros_option_was_read(const Macros *macros, const char *option) {
  g_autofree char *name = g_strndup(option, strcspn(option, "=("));
  return g_hash_table_contains(macros->read, g_strstrip(name));
}

// Reading

typedef struct MacroCall {
  Macro *macro;
  Location location;
  GArray *inside;    // of Lexeme: all that stands between the brackets
  GArray *arguments; // of Lexemes, within `inside`
} MacroCall;

static bool spend(Macros *macros, const MacroCall *call, size_t work) {
  macros->work += work;
  bool too_deep = macros->nesting > LIMIT_MACRO_NESTING;
  if (!macros->exhausted && (too_deep || macros->work > LIMIT_MACRO_TOKENS)) {
    macros->exhausted = true;
    diagnostics_error(macros->diagnostics, call->location,
                      "expanding the macro '%s' passes the limit of %d %s", call->macro->name,
                      too_deep ? LIMIT_MACRO_NESTING : LIMIT_MACRO_TOKENS,
                      too_deep ? "nested calls" : "tokens");
  }
  return !macros->exhausted;
}

static Lexeme next_unexpanded(Expansion *expansion) {
  GArray *pending = expansion->pending;
  while (pending->len > 0) {
    Lexeme lexeme = g_array_index(pending, Lexeme, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);
    if (lexeme.kind != LEXEME_MACRO_END)
      return lexeme;
    lexeme.macro->expanding = false;
  }
  return expansion->cursor ? cursor_next(expansion->cursor) : (Lexeme){.kind = LEXEME_END};
}

static void unread(Expansion *expansion, Lexemes lexemes) {
  while (lexemes.end > lexemes.first)
    g_array_append_vals(expansion->pending, --lexemes.end, 1);
}

static bool read_opening_bracket(Expansion *expansion) {
  g_autoptr(GArray) seen = lexemes_new();
  Lexeme lexeme;
  do {
    lexeme = next_unexpanded(expansion);
    g_array_append_val(seen, lexeme);
  } while (lexeme_is_space(&lexeme));
  if (lexeme_is(&lexeme, "("))
    return true;
  unread(expansion, lexemes_of(seen));
  return false;
}

static bool read_to_closing_bracket(Expansion *expansion, MacroCall *call) {
  for (size_t depth = 1; spend(expansion->macros, call, 1);) {
    Lexeme lexeme = next_unexpanded(expansion);
    if (lexeme.kind == LEXEME_END || lexeme.kind == LEXEME_DIRECTIVE) {
      diagnostics_error(expansion->macros->diagnostics, call->location,
                        "this call of the macro '%s' has no closing ')'%s", call->macro->name,
                        lexeme.kind == LEXEME_END ? "" : " before the next directive");
      g_array_append_val(expansion->pending, lexeme);
      return false;
    }
    depth += lexeme_is(&lexeme, "(");
    depth -= lexeme_is(&lexeme, ")");
    if (depth == 0)
      return true;
    g_array_append_val(call->inside, lexeme);
  }
  return false;
}

// Splits at the commas outside the given brackets, and tells whether the count suits the macro.
static bool split_arguments(MacroCall *call, const char *opening, const char *closing) {
  g_array_set_size(call->arguments, 0);
  Lexemes all = lexemes_trim(lexemes_of(call->inside));
  if (all.first == all.end && call->macro->parameters->len == 0)
    return true;
  const Lexeme *start = all.first;
  int depth = 0;
  for (const Lexeme *lexeme = all.first; lexeme <= all.end; lexeme++) {
    if (lexeme == all.end || (depth == 0 && lexeme_is(lexeme, ","))) {
      Lexemes argument = lexemes_trim((Lexemes){start, lexeme});
      g_array_append_val(call->arguments, argument);
      start = lexeme + (lexeme < all.end);
    } else if (lexeme->kind == LEXEME_SIGN) {
      depth += (strchr(opening, *lexeme->text) != NULL) - (strchr(closing, *lexeme->text) != NULL);
    }
  }
  return call->arguments->len == call->macro->parameters->len;
}

// C protects commas only within round brackets. Where that gives a wrong count, the commas of
// r[n,x] and {x,y} are protected too.
static bool read_arguments(Expansion *expansion, MacroCall *call) {
  if (!read_to_closing_bracket(expansion, call))
    return false;
  if (split_arguments(call, "(", ")") || split_arguments(call, "([{", ")]}"))
    return true;
  Diagnostics *diagnostics = expansion->macros->diagnostics;
  guint wanted = call->macro->parameters->len;
  diagnostics_error(diagnostics, call->location, "the macro '%s' takes %u argument%s, not %u",
                    call->macro->name, wanted, wanted == 1 ? "" : "s", call->arguments->len);
  diagnostics_note(diagnostics, call->macro->location, "it is defined here");
  return false;
}

// Substitution

static const Lexemes *argument_for(const MacroCall *call, const Lexeme *name) {
  for (guint i = 0; name->kind == LEXEME_NAME && i < call->arguments->len; i++) {
    const Lexeme *parameter = &g_array_index(call->macro->parameters, Lexeme, i);
    if (parameter->length == name->length && memcmp(parameter->text, name->text, name->length) == 0)
      return &g_array_index(call->arguments, Lexemes, i);
  }
  return NULL;
}

static Lexeme made_up_lexeme(Macros *macros, const MacroCall *call, const char *text) {
  size_t length = strlen(text);
  spend(macros, call, length);
  Cursor cursor = cursor_over(g_string_chunk_insert(macros->texts, text), length, call->location);
  cursor.line_is_blank = false;
  Lexeme lexeme = cursor_next(&cursor);
  if (lexeme.length != length || lexeme.kind == LEXEME_COMMENT)
    lexeme.kind = LEXEME_SIGN;
  lexeme.length = length;
  lexeme.macro = call->macro;
  return lexeme;
}

// Strings have no escapes, so the quotes within the argument become apostrophes.
static Lexeme stringify(Macros *macros, const MacroCall *call, Lexemes argument) {
  g_autofree char *text = lexemes_text(argument);
  g_autofree char *quoted = g_strconcat("\"", g_strdelimit(text, "\"", '\''), "\"", NULL);
  return made_up_lexeme(macros, call, quoted);
}

static void append(Macros *macros, const MacroCall *call, GArray *result, Lexemes piece,
                   bool paste) {
  if (!spend(macros, call, (size_t)(piece.end - piece.first) + 1))
    return;
  if (paste && result->len > 0 && piece.first < piece.end) {
    Lexeme *last = &g_array_index(result, Lexeme, result->len - 1);
    if (!lexeme_is_space(last)) {
      const Lexeme pair[] = {*last, *piece.first++};
      g_autofree char *text = lexemes_text((Lexemes){pair, pair + 2});
      *last = made_up_lexeme(macros, call, text);
    }
  }
  g_array_append_vals(result, piece.first, (guint)(piece.end - piece.first));
}

// Removes the first item from `body`, and appends what it stands for.
static void substitute_item(Macros *macros, const MacroCall *call, Lexemes *body, bool paste,
                            GArray *result) {
  Lexeme item = *body->first++;
  Lexemes rest = *body;
  const Lexeme *next = lexeme_is_space(&item) ? NULL : lexemes_take(&rest);
  const Lexemes *argument = argument_for(call, &item);
  if (argument && (paste || (next && lexeme_is(next, "##")))) {
    append(macros, call, result, *argument, paste);
  } else if (argument) {
    g_autoptr(GArray) expanded = macros_expand(macros, *argument);
    append(macros, call, result, lexemes_of(expanded), false);
  } else {
    if (lexeme_is(&item, "#") && next && argument_for(call, next)) {
      item = stringify(macros, call, *argument_for(call, next));
      *body = rest;
    }
    item.location = call->location;
    item.macro = call->macro;
    append(macros, call, result, (Lexemes){&item, &item + 1}, paste);
  }
}

static GArray *substitute(Macros *macros, const MacroCall *call) {
  GArray *result = lexemes_new();
  Lexemes body = lexemes_of(call->macro->body);
  bool paste = false;
  while (body.first < body.end && spend(macros, call, 1)) {
    substitute_item(macros, call, &body, paste, result);
    Lexemes rest = body;
    paste = lexemes_accept(&rest, "##");
    if (paste)
      body = lexemes_trim(rest);
  }
  return result;
}

static void replace_call(Expansion *expansion, Macro *macro, Location location) {
  g_autoptr(GArray) inside = lexemes_new();
  g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(Lexemes));
  MacroCall call = {macro, location, inside, arguments};
  if (macro->parameters && !read_arguments(expansion, &call))
    return;
  g_autoptr(GArray) replacement = substitute(expansion->macros, &call);
  Lexeme marker = {.kind = LEXEME_MACRO_END, .macro = macro};
  g_array_append_val(expansion->pending, marker);
  unread(expansion, lexemes_of(replacement));
  macro->expanding = true;
}

Lexeme expansion_next(Expansion *expansion) {
  while (!expansion->macros->exhausted) {
    Lexeme lexeme = next_unexpanded(expansion);
    if (lexeme.kind != LEXEME_NAME || lexeme.frozen)
      return lexeme;
    Macro *macro = macros_find(expansion->macros, &lexeme);
    lexeme.frozen = macro && macro->expanding;
    if (!macro || lexeme.frozen)
      return lexeme;
    if (macro->parameters && !read_opening_bracket(expansion))
      return lexeme;
    replace_call(expansion, macro, lexeme.location);
  }
  return (Lexeme){.kind = LEXEME_END};
}

GArray *macros_expand(Macros *macros, Lexemes text) {
  g_autoptr(GArray) pending = lexemes_new();
  Expansion expansion = {.macros = macros, .pending = pending};
  unread(&expansion, text);
  GArray *result = lexemes_new();
  macros->work += pending->len;
  macros->nesting++;
  for (Lexeme lexeme; (lexeme = expansion_next(&expansion)).kind != LEXEME_END;)
    g_array_append_val(result, lexeme);
  macros->nesting--;
  return result;
}
