// The preprocessor's main loop, and its directives.
#include "tvp/preprocessor/preprocess.h"

#include "tvp/preprocessor/includes.h"
#include "tvp/preprocessor/input_limits.h"
#include "tvp/preprocessor/macros.h"
#include "tvp/preprocessor/preprocessed.h"

#include <string.h>

typedef struct Preprocessor {
  Diagnostics *diagnostics;
  size_t earlier_errors;
  Includes *includes;
  Macros *macros;
  Preprocessed *result;
  bool stopped;
} Preprocessor;

// An #if whose #endif is still to come.
typedef struct Conditional {
  Location location;
  bool active;  // the current branch is read
  bool decided; // no later branch will be
  bool in_else;
} Conditional;

typedef struct Directive {
  Preprocessor *preprocessor;
  GArray *conditionals; // of the file, innermost last
  Location location;
  Lexemes rest; // of the line
} Directive;

static void read_source(Preprocessor *preprocessor, const Source *source);

static size_t error_count(const Preprocessor *preprocessor) {
  return diagnostics_error_count(preprocessor->diagnostics) - preprocessor->earlier_errors;
}

static void complain(const Directive *directive, const char *text) {
  diagnostics_error(directive->preprocessor->diagnostics, directive->location, "%s", text);
}

static Conditional *innermost(const GArray *conditionals) {
  return conditionals->len ? &g_array_index(conditionals, Conditional, conditionals->len - 1)
                           : NULL;
}

static bool is_active(const GArray *conditionals) {
  return conditionals->len == 0 || innermost(conditionals)->active;
}

static const Lexeme *macro_name(Directive *directive) {
  const Lexeme *name = lexemes_take(&directive->rest);
  if (name && name->kind == LEXEME_NAME)
    return name;
  complain(directive, "this directive needs the name of a macro");
  return NULL;
}

// Conditionals

static bool test_expression(Directive *directive) {
  return condition_holds(directive->preprocessor->macros, directive->rest, directive->location,
                         directive->preprocessor->diagnostics);
}

static bool test_defined(Directive *directive) {
  const Lexeme *name = macro_name(directive);
  return name && macros_find(directive->preprocessor->macros, name);
}

static bool test_undefined(Directive *directive) {
  return !test_defined(directive);
}

static void open_conditional(Directive *directive, bool (*test)(Directive *)) {
  bool reached = is_active(directive->conditionals);
  bool active = reached && test(directive);
  Conditional conditional = {directive->location, active, active || !reached, false};
  g_array_append_val(directive->conditionals, conditional);
}

static void do_if(Directive *directive) {
  open_conditional(directive, test_expression);
}

static void do_ifdef(Directive *directive) {
  open_conditional(directive, test_defined);
}

static void do_ifndef(Directive *directive) {
  open_conditional(directive, test_undefined);
}

static void next_branch(Directive *directive, bool is_else) {
  Conditional *conditional = innermost(directive->conditionals);
  if (!conditional || conditional->in_else) {
    complain(directive, conditional ? "this branch comes after the #else of its #if"
                                    : "this branch has no #if before it");
    return;
  }
  conditional->active = !conditional->decided && (is_else || test_expression(directive));
  conditional->decided |= conditional->active;
  conditional->in_else = is_else;
}

static void do_elif(Directive *directive) {
  next_branch(directive, false);
}

static void do_else(Directive *directive) {
  if (lexemes_accept(&directive->rest, "if"))
    complain(directive, "write #elif for '#else if'");
  next_branch(directive, true);
}

static void do_elseif(Directive *directive) {
  bool has_condition = directive->rest.first < directive->rest.end;
  if (has_condition)
    diagnostics_warning(directive->preprocessor->diagnostics, directive->location,
                        "#elseif is read as #elif; TVLA ignores its condition");
  next_branch(directive, !has_condition);
}

static void do_endif(Directive *directive) {
  if (directive->conditionals->len == 0)
    complain(directive, "this #endif has no #if before it");
  else
    g_array_set_size(directive->conditionals, directive->conditionals->len - 1);
}

// The other directives

static void do_define(Directive *directive) {
  macros_define(directive->preprocessor->macros, directive->rest, directive->location);
}

static void do_undef(Directive *directive) {
  const Lexeme *name = macro_name(directive);
  if (name)
    macros_undefine(directive->preprocessor->macros, name);
}

static char *included_name(const Directive *directive, bool *angled) {
  Lexemes rest = directive->rest;
  if (rest.first == rest.end)
    return NULL;
  *angled = lexeme_is(rest.first, "<") && lexeme_is(rest.end - 1, ">");
  if (*angled)
    return lexemes_text((Lexemes){rest.first + 1, rest.end - 1});
  if (rest.first->kind != LEXEME_STRING)
    return NULL;
  return g_strndup(rest.first->text + 1, rest.first->length - 2);
}

static void do_include(Directive *directive) {
  Preprocessor *preprocessor = directive->preprocessor;
  bool angled = false;
  g_autofree char *name = included_name(directive, &angled);
  if (!name || !*name) {
    complain(directive, "#include needs a file name in straight quotes, as in \"file.tvp\"");
    return;
  }
  size_t errors = error_count(preprocessor);
  const Source *source =
      includes_open(preprocessor->includes, name, angled, directive->rest.first->location);
  if (source)
    read_source(preprocessor, source);
  // Within a cycle, going on would report the same again and again.
  else if (error_count(preprocessor) > errors && directive->location.source->included_from.source)
    preprocessor->stopped = true;
}

static void do_error(Directive *directive) {
  g_autofree char *text = lexemes_text(directive->rest);
  diagnostics_error(directive->preprocessor->diagnostics, directive->location, "#error %s", text);
}

static void do_warning(Directive *directive) {
  g_autofree char *text = lexemes_text(directive->rest);
  diagnostics_warning(directive->preprocessor->diagnostics, directive->location, "#warning %s",
                      text);
}

static void do_pragma(Directive *directive) {
  if (lexemes_accept(&directive->rest, "once"))
    includes_only_once(directive->preprocessor->includes, directive->location.source);
  else
    complain(directive, "the only pragma is '#pragma once'");
}

static const struct {
  const char *name;
  void (*run)(Directive *);
  bool when_skipping;
} DIRECTIVES[] = {
    {"if", do_if, true},          {"ifdef", do_ifdef, true},      {"ifndef", do_ifndef, true},
    {"elif", do_elif, true},      {"else", do_else, true},        {"elseif", do_elseif, true},
    {"endif", do_endif, true},    {"define", do_define, false},   {"undef", do_undef, false},
    {"error", do_error, false},   {"warning", do_warning, false}, {"include", do_include, false},
    {"pragma", do_pragma, false},
};

static void report_unknown_directive(const Preprocessor *preprocessor, const Lexeme *name) {
  const char *names[G_N_ELEMENTS(DIRECTIVES)];
  for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++)
    names[i] = DIRECTIVES[i].name;
  g_autofree char *text = lexeme_dup(name);
  const char *nearest = diagnostics_nearest_name(text, names, G_N_ELEMENTS(names));
  if (nearest)
    diagnostics_error(preprocessor->diagnostics, name->location,
                      "unknown directive '#%s'; did you mean '#%s'?", text, nearest);
  else
    diagnostics_error(preprocessor->diagnostics, name->location,
                      "unknown directive '#%s'; a comment starts with //", text);
}

static void report_unclosed(const Preprocessor *preprocessor, const Lexeme *lexeme) {
  diagnostics_error(preprocessor->diagnostics, lexeme->location, "this %s is never closed",
                    *lexeme->text == '"' ? "string" : "comment");
}

static void run_directive(Preprocessor *preprocessor, Cursor *cursor, GArray *conditionals,
                          Location location) {
  g_autoptr(GArray) line = lexemes_new();
  cursor_read_line(cursor, line);
  Directive directive = {preprocessor, conditionals, location, lexemes_of(line)};
  const Lexeme *name = lexemes_take(&directive.rest);
  if (!name)
    return;
  if (directive.rest.end[-1].kind == LEXEME_UNCLOSED) {
    report_unclosed(preprocessor, directive.rest.end - 1);
    return;
  }
  directive.rest = lexemes_trim(directive.rest);
  for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++) {
    if (lexeme_is(name, DIRECTIVES[i].name)) {
      if (DIRECTIVES[i].when_skipping || is_active(conditionals))
        DIRECTIVES[i].run(&directive);
      return;
    }
  }
  if (is_active(conditionals))
    report_unknown_directive(preprocessor, name);
}

// The main loop

static void emit(Preprocessor *preprocessor, const Lexeme *lexeme) {
  preprocessed_append(preprocessor->result, lexeme);
  if (preprocessed_length(preprocessor->result) > LIMIT_PREPROCESSED_BYTES) {
    diagnostics_error(preprocessor->diagnostics, lexeme->location,
                      "the text grows beyond the limit of %d MiB", LIMIT_PREPROCESSED_BYTES >> 20);
    preprocessor->stopped = true;
  }
}

static bool goes_on(const Preprocessor *preprocessor) {
  return !preprocessor->stopped && !macros_exhausted(preprocessor->macros) &&
         error_count(preprocessor) < LIMIT_READER_ERRORS;
}

static void read_source(Preprocessor *preprocessor, const Source *source) {
  Cursor cursor = cursor_over(source->text, source->length, (Location){source, 1, 1});
  g_autoptr(GArray) conditionals = g_array_new(false, false, sizeof(Conditional));
  g_autoptr(GArray) pending = lexemes_new();
  Expansion expansion = {preprocessor->macros, &cursor, pending};
  while (goes_on(preprocessor)) {
    bool active = is_active(conditionals);
    cursor.one_line_strings = !active;
    Lexeme lexeme = active ? expansion_next(&expansion) : cursor_next(&cursor);
    if (lexeme.kind == LEXEME_END)
      break;
    if (lexeme.kind == LEXEME_DIRECTIVE)
      run_directive(preprocessor, &cursor, conditionals, lexeme.location);
    else if (lexeme.kind == LEXEME_UNCLOSED)
      report_unclosed(preprocessor, &lexeme);
    else if (active)
      emit(preprocessor, &lexeme);
  }
  // TVLA accepts a missing #endif, so existing files may lack one.
  if (conditionals->len > 0 && goes_on(preprocessor))
    diagnostics_warning(preprocessor->diagnostics, innermost(conditionals)->location,
                        "this conditional has no #endif; it ends with the file");
  // Keeps the last word of an included file apart from what follows.
  if (source->included_from.source)
    emit(preprocessor,
         &(Lexeme){.kind = LEXEME_NEWLINE, .text = "\n", .length = 1, .location = cursor.location});
}

static Preprocessed *run(const Preprocessed *earlier, Sources *sources, const Source *source,
                         const PreprocessOptions *options, Diagnostics *diagnostics) {
  const PreprocessOptions defaults = {0};
  if (!options)
    options = &defaults;
  g_autoptr(Includes) includes = includes_new(sources, source, options, diagnostics);
  g_autoptr(Preprocessed) result = preprocessed_new(source, earlier, diagnostics);
  Macros *macros = preprocessed_macros(result);
  Preprocessor preprocessor = {.diagnostics = diagnostics,
                               .earlier_errors = diagnostics_error_count(diagnostics),
                               .includes = includes,
                               .macros = macros,
                               .result = result};
  for (const char *const *option = options->defines; option && *option; option++)
    macros_define_option(macros, *option);
  read_source(&preprocessor, source);
  return error_count(&preprocessor) == 0 ? g_steal_pointer(&result) : NULL;
}

Preprocessed *preprocess(Sources *sources, const Source *source, const PreprocessOptions *options,
                         Diagnostics *diagnostics) {
  return run(NULL, sources, source, options, diagnostics);
}

Preprocessed *preprocess_after(const Preprocessed *earlier, Sources *sources, const Source *source,
                               Diagnostics *diagnostics) {
  return run(earlier, sources, source, NULL, diagnostics);
}
