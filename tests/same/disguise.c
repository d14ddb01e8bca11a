#include "same/disguise.h"

#include "base/each.h"
#include "prove/claims.h"
#include "tvp/preprocessor/preprocess.h"

struct Disguise {
  GRand *random;
  GHashTable *names; // old -> new
  GString *original_classes;
  GString *classes;
  GString *claims;
};

static char *replace(const char *text, const char *pattern, GRegexEvalCallback write, void *data) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
  return g_regex_replace_eval(regex, text, -1, 0, 0, write, data, NULL);
}

// ---- Renaming

// The first group is empty, unless the name is that of an exception or follows a percent sign.
#define NAME_PATTERN "(\\bthrow\\s+|\\bcatch\\s*\\(\\s*|%)?\\b([A-Za-z_]\\w*)"

static bool is_reserved(const char *name) {
  return g_regex_match_simple(
      "^(assert|bool|break|catch|choose_\\w+|continue|data|do|else|extends|false|finally|for|free|"
      "if|int|new|null|private|protected|require|return|struct|sub|super|synchronized|this|throw|"
      "true|try|void|while)$",
      name, 0, 0);
}

// The random start of a new name upsets the alphabetical order.
static gboolean invent_name(const GMatchInfo *match, G_GNUC_UNUSED GString *out, gpointer data) {
  Disguise *disguise = data;
  g_autofree char *before = g_match_info_fetch(match, 1);
  g_autofree char *name = g_match_info_fetch(match, 2);
  if (!*before && !is_reserved(name) && !g_hash_table_contains(disguise->names, name)) {
    const char first = g_ascii_isupper(*name) ? 'A' : 'a';
    char *invented = g_strdup_printf("%cz%u", first + g_rand_int_range(disguise->random, 0, 26),
                                     g_hash_table_size(disguise->names));
    g_hash_table_insert(disguise->names, g_steal_pointer(&name), invented);
  }
  return false;
}

const char *disguise_name(const Disguise *disguise, const char *name) {
  const char *invented = g_hash_table_lookup(disguise->names, name);
  return invented ? invented : name;
}

static gboolean write_name(const GMatchInfo *match, GString *out, gpointer disguise) {
  g_autofree char *before = g_match_info_fetch(match, 1);
  g_autofree char *name = g_match_info_fetch(match, 2);
  g_string_append_printf(out, "%s%s", before, *before ? name : disguise_name(disguise, name));
  return false;
}

// ---- Shuffling

static void shuffle(GPtrArray *items, GRand *random) {
  for (gint32 left = (gint32)items->len; left > 0; left--)
    g_ptr_array_add(items,
                    g_ptr_array_steal_index(items, (guint)g_rand_int_range(random, 0, left)));
}

// Just past the declaration: after its semicolon, or after its block.
static const char *declaration_end(const char *at) {
  for (int depth = 0; *at; at++) {
    depth += (*at == '{') - (*at == '}');
    if (depth == 0 && (*at == ';' || *at == '}'))
      return at + 1;
  }
  return NULL;
}

// Such a field may need those before it.
static bool has_dependent_initialiser(const char *member) {
  return !strchr(member, '{') &&
         g_regex_match_simple("=(?!\\s*(-?\\d+|true|false|null|new \\w+(\\(\\d*\\))?)\\s*[,;])",
                              member, 0, 0);
}

// `Node next, prev;` becomes two declarations.
static void add_members(GPtrArray *members, const char *declaration) {
  const bool is_list = !strpbrk(declaration, "({");
  g_auto(GStrv) parts = g_strsplit(declaration, ",", is_list ? -1 : 1);
  const int type_length = (int)strcspn(declaration, " \n");
  for (char **part = parts; *part; part++)
    g_ptr_array_add(members, g_strdup_printf("%.*s%s%s", part == parts ? 0 : type_length,
                                             declaration, *part, part[1] ? ";" : ""));
}

// Takes a class or a struct.
static void write_shuffled(const char *record, GRand *random, GString *out) {
  const char *body = strchr(record, '{') + 1;
  g_string_append_c(g_string_append_len(out, record, body - record), '\n');
  g_autofree char *inside = g_strndup(body, (size_t)(strrchr(body, '}') - body));
  g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
  for (const char *at = inside, *end; (end = declaration_end(at)); at = end) {
    g_autofree char *declaration = g_strndup(at, (size_t)(end - at));
    add_members(members, g_strstrip(declaration));
  }
  bool keeps_order = false;
  FOR_EACH (const char, member, members)
    keeps_order |= has_dependent_initialiser(member);
  if (!keeps_order)
    shuffle(members, random);
  FOR_EACH (const char, member, members)
    if (g_str_has_prefix(member, "struct "))
      write_shuffled(member, random, out);
    else
      g_string_append_printf(out, "  %s\n", member);
  g_string_append(out, "}\n");
}

// ---- Files

static void split(Disguise *disguise, const char *text, GPtrArray *classes) {
  for (const char *start; (start = strstr(text, "%class")); text = declaration_end(start)) {
    g_string_append_len(disguise->claims, text, start - text);
    char *class = g_strndup(start, (size_t)(declaration_end(start) - start));
    g_string_append_printf(disguise->original_classes, "%s\n", class);
    g_ptr_array_add(classes, class);
  }
  g_string_append(disguise->claims, text);
}

static void rename_all(Disguise *disguise, GString *text) {
  g_autofree char *renamed = replace(text->str, NAME_PATTERN, write_name, disguise);
  g_string_assign(text, renamed);
}

Disguise *disguise_new(const char *path, GRand *random) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autofree char *text = file_text(path);
  g_autoptr(Preprocessed) file =
      preprocess(sources, sources_add(sources, path, text), &(PreprocessOptions){0}, diagnostics);
  assert_non_null(file);
  Disguise *disguise = g_new(Disguise, 1);
  *disguise = (Disguise){random, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
  g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func(g_free);
  split(disguise, preprocessed_text(file), classes);
  g_free(replace(disguise->original_classes->str, NAME_PATTERN, invent_name, disguise));
  FOR_EACH (const char, class, classes)
    write_shuffled(class, random, disguise->classes);
  rename_all(disguise, disguise->classes);
  rename_all(disguise, disguise->claims);
  return disguise;
}

void disguise_free(Disguise *disguise) {
  g_hash_table_unref(disguise->names);
  g_string_free(disguise->original_classes, true);
  g_string_free(disguise->classes, true);
  g_string_free(disguise->claims, true);
  g_free(disguise);
}

const char *disguise_original_classes(const Disguise *disguise) {
  return disguise->original_classes->str;
}

const char *disguise_classes(const Disguise *disguise) {
  return disguise->classes->str;
}

const char *disguise_claims(const Disguise *disguise) {
  return disguise->claims->str;
}
