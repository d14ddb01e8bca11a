// A script's life, its library and its formulas.
#include "prove/script_private.h"

#include <string.h>

Script *script_new(void) {
  Script *script = g_new(Script, 1);
  *script =
      (Script){.strings = g_string_chunk_new(1 << 14),
               .sources = sources_new(),
               .diagnostics = diagnostics_new(),
               .analysis = analysis_new(),
               .macros = g_string_new(NULL),
               .predicate_files = g_string_new(NULL),
               .action_files = g_string_new(NULL),
               .drafts = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)action_free, NULL),
               .own_actions = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                    (GDestroyNotify)g_bytes_unref, NULL),
               .alarms = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
               .nodes = g_array_new(false, false, sizeof(ScriptPoint)),
               .arcs = g_array_new(false, false, sizeof(Arc)),
               .names = g_hash_table_new(g_str_hash, g_str_equal),
               .ranks = g_ptr_array_new(),
               .by_label = g_array_new(false, false, sizeof(Point))};
  script->library = library_new(script->analysis, script->sources, script->diagnostics);
  return script;
}

void script_free(Script *script) {
  g_clear_pointer(&script->library, library_free);
  analysis_free(script->analysis);
  g_string_chunk_free(script->strings);
  diagnostics_free(script->diagnostics);
  sources_free(script->sources);
  g_string_free(script->macros, true);
  g_string_free(script->predicate_files, true);
  g_string_free(script->action_files, true);
  g_hash_table_unref(script->drafts);
  g_hash_table_unref(script->own_actions);
  g_hash_table_unref(script->alarms);
  g_array_unref(script->nodes);
  g_array_unref(script->arcs);
  g_hash_table_unref(script->names);
  g_ptr_array_unref(script->ranks);
  g_array_unref(script->by_label);
  g_free(script);
}

const char *script_text(Script *script, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_string_chunk_insert(script->strings, text);
}

// ---- The library

void script_set(Script *script, const char *name, const char *member) {
  library_add_member(script->library, name, member);
}

void script_define(Script *script, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(g_string_append(script->macros, "#define "), format, arguments);
  va_end(arguments);
  g_string_append_c(script->macros, '\n');
}

static void include(GString *text, const char *folder, const char *file, const char *macros) {
  g_auto(GStrv) definitions = g_strsplit(macros ? macros : "", " ", -1);
  for (char **definition = definitions; *definition; definition++)
    g_string_append_printf(text, "#define %s\n", g_strdelimit(*definition, "=", ' '));
  g_string_append_printf(text, "#include <%s/%s.tvp>\n", folder, file);
}

void script_include(Script *script, LibraryParts parts, const char *file, const char *macros) {
  if (parts & LIBRARY_PREDICATES)
    include(script->predicate_files, "predicates", file, macros);
  if (parts & LIBRARY_ACTIONS)
    include(script->action_files, "tvp", file, macros);
}

bool script_read_library(Script *script) {
  g_autofree char *text = g_strconcat(script->macros->str, script->predicate_files->str, "%%\n",
                                      script->action_files->str, NULL);
  return library_read(script->library, text);
}

void script_predicate(Script *script, const char *name, size_t arity) {
  vocabulary_add(script_vocabulary(script), name, arity, library_location(script->library));
}

Affine script_int(Script *script, const char *name) {
  return affine_of(ints_declare(script_vocabulary(script), name));
}

void script_rule(Script *script, const Formula *body, const Formula *head) {
  analysis_add_constraint(script->analysis,
                          (Constraint){.body = body,
                                       .head = head,
                                       .origin = CONSTRAINT_WRITTEN,
                                       .predicate = NO_PREDICATE,
                                       .location = library_location(script->library)});
}

// ---- Formulas

Vocabulary *script_vocabulary(const Script *script) {
  return script->analysis->vocabulary;
}

const Formula *script_formula(Script *script, const Template *formula) {
  return library_formula(script->library, formula);
}

const Formula *script_constant(Script *script, Kleene value) {
  return formula_constant(script_vocabulary(script), value);
}

const Formula *script_not(Script *script, const Formula *formula) {
  return formula_not(script_vocabulary(script), formula);
}

const Formula *script_or(Script *script, const Formula *so_far, const Formula *formula) {
  return so_far == script_constant(script, KLEENE_FALSE)
             ? formula
             : formula_or(script_vocabulary(script), so_far, formula);
}

const Formula *script_and(Script *script, const Formula *so_far, const Formula *formula) {
  return so_far == script_constant(script, KLEENE_TRUE)
             ? formula
             : formula_and(script_vocabulary(script), so_far, formula);
}

// ---- The end

Analysis *script_finish(Script *script, const char *input) {
  script_add_graph(script);
  LoadOptions options = load_options_default();
  options.settings.skip_replaced = true;
  const bool is_complete = library_finish(script->library, input, &options);
  g_clear_pointer(&script->library, library_free);
  return is_complete ? g_steal_pointer(&script->analysis) : NULL;
}

const char *script_errors(Script *script) {
  g_autoptr(GString) errors = g_string_new(NULL);
  diagnostics_format(script->diagnostics, false, errors);
  return script_text(script, "%s", errors->str);
}
