// The table of TVLA's properties, and how each kind of value is read.
#include "tvp/classic/configuration.h"

#include "base/each.h"
#include "tvp/classic/properties.h"

#include <string.h>

typedef enum KeyKind {
  KEY_BOOLEAN,
  KEY_NEGATED_BOOLEAN,
  KEY_NUMBER,
  KEY_TEXT,
  KEY_JOIN,
  KEY_SAVE,
  KEY_ACTION_ORDER,
  KEY_NO_EFFECT,   // any value but `usual` draws a warning
  KEY_UNSUPPORTED, // any value but `usual` is an error
} KeyKind;

typedef struct Key {
  const char *name;
  KeyKind kind;
  size_t offset; // in Configuration
  size_t size;
  bool early; // TVLA reads it before the program
  const char *usual;
  const char *feature; // what another value asks for
} Key;

#define KEY(key, key_kind, field)                                                                  \
  .name = "tvla." key, .kind = (key_kind), .offset = offsetof(Configuration, field),               \
  .size = sizeof(((Configuration *)NULL)->field)
#define FIXED(key, key_kind, value, what)                                                          \
  .name = "tvla." key, .kind = (key_kind), .usual = (value), .feature = (what)

static const char VARIANT[] = "a variant of finite differencing";
static const char OUTPUT_LAYOUT[] = "another layout of the output files";

static const Key KEYS[] = {
    {KEY("joinType", KEY_JOIN, load.settings.join)},
    {KEY("engine.actionOrder", KEY_ACTION_ORDER, load.settings), .early = true},
    {KEY("engine.breakIfCoerceAfterUpdateFailed", KEY_BOOLEAN, load.settings.stop_at_breach),
     .early = true},
    {KEY("engine.freezeStructuresWithMessages", KEY_BOOLEAN, load.settings.freeze_on_message),
     .early = true},
    {KEY("engine.checkMessagesAtFixpoint", KEY_BOOLEAN, load.settings.messages_at_fixpoint)},
    {KEY("engine.maxStructures", KEY_NUMBER, max_structures)},
    {KEY("engine.maxMessages", KEY_NUMBER, max_messages)},
    {KEY("engine.autoResolveType", KEY_BOOLEAN, resolves_engine), .early = true},
    {KEY("engine.type", KEY_TEXT, engine), .early = true},
    {KEY("cfg.saveLocations", KEY_SAVE, load.settings.save)},
    {KEY("cfg.postOrder", KEY_BOOLEAN, load.settings.post_order), .early = true},
    {KEY("cfg.backwardAnalysis", KEY_BOOLEAN, load.backward), .early = true},
    {KEY("blur.threeWay", KEY_BOOLEAN, load.settings.three_way_blur)},
    {KEY("generateAutomaticConstraints", KEY_BOOLEAN, load.automatic_constraints)},
    {KEY("emitWarnings", KEY_NEGATED_BOOLEAN, load.settings.lenient_focus)},
    {KEY("terse", KEY_BOOLEAN, load.settings.focus_skips_equality), .early = true},
    {KEY("focus.coerceDuringFocus", KEY_BOOLEAN, load.settings.coerce_during_focus)},
    {KEY("focus.filterDuringFocus", KEY_BOOLEAN, load.settings.filter_during_focus)},
    {KEY("parser.externalMacros", KEY_TEXT, macros), .early = true},
    {KEY("parser.searchPath", KEY_TEXT, search_path), .early = true},
    {KEY("bmc", KEY_TEXT, node_bounds)},
    {KEY("differencing.difference", KEY_BOOLEAN, load.differencing.enabled)},
    {KEY("differencing.differenceIdForms", KEY_BOOLEAN, load.differencing.missing_updates)},
    {KEY("differencing.differenceNonIdForms", KEY_BOOLEAN, load.differencing.written_updates)},
    {KEY("differencing.warnAboutNonUnitChanges", KEY_BOOLEAN, load.differencing.warn_non_unit)},
    {KEY("differencing.messageForCloseCycle", KEY_BOOLEAN, load.differencing.cycle_messages)},
    {KEY("tvs.enabled", KEY_BOOLEAN, writes_tvs)},
    {KEY("tvs.outputFile", KEY_TEXT, tvs_file)},
    {KEY("dot.enabled", KEY_BOOLEAN, writes_dot)},
    {KEY("dot.outputFile", KEY_TEXT, dot_file)},
    {KEY("dot.fileSuffix", KEY_TEXT, dot_suffix)},
    {KEY("log.logFileName", KEY_TEXT, log_file)},

    {FIXED("debug", KEY_NO_EFFECT, "false", "a dump of every intermediate structure")},
    {FIXED("cfg.removeSkipChains", KEY_NO_EFFECT, "false", "the removal of skip chains")},
    {FIXED("differencing.implementation", KEY_NO_EFFECT, "expandedFuture", VARIANT)},
    {FIXED("differencing.expandPredicateFormulaFuture", KEY_NO_EFFECT, "false", VARIANT)},
    {FIXED("differencing.simplify", KEY_NO_EFFECT, "true", VARIANT)},
    {FIXED("differencing.simplifyUpdate", KEY_NO_EFFECT, "true", VARIANT)},
    {FIXED("differencing.strongSimplification", KEY_NO_EFFECT, "false", VARIANT)},
    {FIXED("differencing.substituteDeltas", KEY_NO_EFFECT, "true", VARIANT)},
    {FIXED("differencing.tight", KEY_NO_EFFECT, "true", VARIANT)},
    {FIXED("output.redirectToDirectory", KEY_NO_EFFECT, "false", OUTPUT_LAYOUT)},
    {FIXED("output.multipleOutputFiles", KEY_NO_EFFECT, "false", OUTPUT_LAYOUT)},
    {FIXED("tvs.messagesFile", KEY_NO_EFFECT, "null", OUTPUT_LAYOUT)},
    {FIXED("dot.messagesFile", KEY_NO_EFFECT, "null", OUTPUT_LAYOUT)},
    {FIXED("xml.enabled", KEY_NO_EFFECT, "false", "XML output")},
    {FIXED("tr.enabled", KEY_NO_EFFECT, "false", "output of the transition relation")},
    {FIXED("td.enabled", KEY_UNSUPPORTED, "false", "termination analysis")},
    {FIXED("absRef.refine", KEY_UNSUPPORTED, "false", "abstraction refinement")},
    {FIXED("absRef.constructInitialStructures", KEY_UNSUPPORTED, "false",
           "the construction of initial structures")},
};

// In the order of JoinKind and of SaveKind.
static const char *const JOINS[] = {"part", "rel", "part_embedding", "ind", "conc", NULL};
static const char *const SAVES[] = {"all", "back", "ext", NULL};

Configuration *configuration_new(void) {
  Configuration *configuration = g_new(Configuration, 1);
  *configuration = (Configuration){.load = load_options_default(),
                                   .max_structures = -1,
                                   .max_messages = -1,
                                   .resolves_engine = true,
                                   .writes_tvs = true,
                                   .writes_dot = true,
                                   .dot_suffix = "dt",
                                   .texts = g_string_chunk_new(256)};
  return configuration;
}

void configuration_free(Configuration *configuration) {
  g_string_chunk_free(configuration->texts);
  g_free(configuration);
}

// Values. Each reader returns NULL, or says what it expected.

static int position_of(const char *const *words, const char *word) {
  for (int i = 0; words[i]; i++)
    if (strcmp(words[i], word) == 0)
      return i;
  return -1;
}

static const char *read_boolean(const char *value, bool negated, bool *field) {
  bool is_true = g_ascii_strcasecmp(value, "true") == 0;
  if (!is_true && g_ascii_strcasecmp(value, "false") != 0)
    return "true or false";
  *field = is_true != negated;
  return NULL;
}

static const char *read_action_order(const char *value, Settings *settings) {
  if (!g_regex_match_simple("^f?c?puc?b?$", value, 0, 0))
    return "stages in the order [f][c]pu[c][b], such as fcpucb";
  settings->focus = value[0] == 'f';
  settings->coerce_after_focus = strstr(value, "cp") != NULL;
  settings->coerce_after_update = strstr(value, "uc") != NULL;
  return NULL;
}

static const char *read_value(Configuration *configuration, const Key *key, const char *value) {
  void *field = (char *)configuration + key->offset;
  switch (key->kind) {
  case KEY_BOOLEAN:
  case KEY_NEGATED_BOOLEAN:
    return read_boolean(value, key->kind == KEY_NEGATED_BOOLEAN, field);
  case KEY_NUMBER:
    return g_ascii_string_to_signed(value, 10, INT64_MIN, INT64_MAX, field, NULL)
               ? NULL
               : "a whole number";
  case KEY_JOIN:
    if (position_of(JOINS, value) < 0)
      return strcmp(value, "j3") == 0 ? "another join, since j3 is not supported"
                                      : "rel, part, part_embedding, ind or conc";
    *(JoinKind *)field = (JoinKind)position_of(JOINS, value);
    return NULL;
  case KEY_SAVE:
    if (position_of(SAVES, value) < 0)
      return "back, ext or all";
    *(SaveKind *)field = (SaveKind)position_of(SAVES, value);
    return NULL;
  case KEY_ACTION_ORDER:
    return read_action_order(value, field);
  default:
    *(const char **)field = *value && strcmp(value, "null") != 0
                                ? g_string_chunk_insert_const(configuration->texts, value)
                                : NULL;
    return NULL;
  }
}

// Keys

static const Key *find_key(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
    if (strcmp(KEYS[i].name, name) == 0)
      return &KEYS[i];
  return NULL;
}

// TVLA has some hundreds of other keys, for drawing, statistics and its other engines. They share
// long prefixes with ours, so only the last word of a key is compared for likeness.
static bool looks_like(const char *name, const char *known) {
  const char *last_word = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
  const char *known_word = strrchr(known, '.') + 1;
  size_t prefix = (size_t)(known_word - known);
  if ((size_t)(last_word - name) == prefix && g_ascii_strncasecmp(name, known, prefix) == 0)
    return strcmp(last_word, known_word) == 0 ||
           diagnostics_nearest_name(last_word, &known_word, 1) != NULL;
  return strcmp(name, known + strlen("tvla.")) == 0 ||
         (strlen(last_word) > strlen("messagesFile") && strcmp(last_word, known_word) == 0);
}

static void warn_if_misspelt(const char *name, Location location, Diagnostics *diagnostics) {
  for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
    if (!KEYS[i].usual && looks_like(name, KEYS[i].name)) {
      diagnostics_warning(diagnostics, location, "the property '%s' is ignored; did you mean '%s'?",
                          name, KEYS[i].name);
      return;
    }
  }
}

void configuration_set(Configuration *configuration, const char *name, const char *value,
                       const char *origin, Location location, Diagnostics *diagnostics) {
  const Key *key = find_key(name);
  if (!origin)
    origin = name;
  if (!key) {
    warn_if_misspelt(name, location, diagnostics);
  } else if (!key->usual) {
    const char *expected = read_value(configuration, key, value);
    if (expected)
      diagnostics_error(diagnostics, location, "%s cannot be '%s'; expected %s", origin, value,
                        expected);
  } else if (*value && strcmp(value, key->usual) != 0) {
    if (key->kind == KEY_UNSUPPORTED)
      diagnostics_error(diagnostics, location, "%s asks for %s, which is not supported", origin,
                        key->feature);
    else
      diagnostics_warning(diagnostics, location, "%s is ignored: %s is not supported", origin,
                          key->feature);
  }
}

static void refuse_late_change(const Configuration *configuration, const Key *key,
                               const PropertyLine *line, Diagnostics *diagnostics) {
  Configuration changed;
  memcpy(&changed, configuration, sizeof changed);
  configuration_set(&changed, line->key, line->value, NULL, line->location, diagnostics);
  if (memcmp((char *)&changed + key->offset, (const char *)configuration + key->offset,
             key->size) != 0)
    diagnostics_warning(diagnostics, line->location,
                        "%s keeps its value, as in TVLA, because @properties is read too late for "
                        "it; set it in PROGRAM.properties",
                        line->key);
}

void configuration_read(Configuration *configuration, const Source *source, bool late,
                        Diagnostics *diagnostics) {
  g_autoptr(GArray) lines = properties_parse(source);
  FOR_EACH_VALUE (const PropertyLine, line, lines) {
    const Key *key = find_key(line->key);
    if (late && key && key->early)
      refuse_late_change(configuration, key, line, diagnostics);
    else
      configuration_set(configuration, line->key, line->value, NULL, line->location, diagnostics);
  }
}

void configuration_bound_nodes(const Configuration *configuration, Analysis *analysis,
                               Diagnostics *diagnostics) {
  if (!configuration->node_bounds || analysis->settings.join != JOIN_CONCRETE)
    return;
  g_auto(GStrv) bounds = g_strsplit_set(configuration->node_bounds, " \t", -1);
  for (char **bound = bounds; *bound; bound++) {
    if (**bound == '\0')
      continue;
    g_auto(GStrv) parts = g_strsplit(*bound, ":", 2);
    size_t predicate = vocabulary_find(analysis->vocabulary, parts[0]);
    guint64 most = 0;
    if (predicate == NO_PREDICATE || vocabulary_at(analysis->vocabulary, predicate)->arity != 1 ||
        !parts[1] || !g_ascii_string_to_unsigned(parts[1], 10, 0, SIZE_MAX, &most, NULL))
      diagnostics_error(diagnostics, (Location){0},
                        "tvla.bmc: '%s' is not a unary predicate, a colon and a number", *bound);
    else
      g_array_append_val(analysis->node_bounds, ((NodeBound){predicate, (size_t)most}));
  }
}

FixpointOptions configuration_limits(const Configuration *configuration) {
  return (FixpointOptions){.limit_structures = configuration->max_structures >= 0,
                           .max_structures = (size_t)MAX(configuration->max_structures, 0),
                           .limit_messages = configuration->max_messages >= 0,
                           .max_messages = (size_t)MAX(configuration->max_messages, 0)};
}
