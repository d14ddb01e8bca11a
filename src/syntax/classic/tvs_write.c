// Writes structures and the results of a run in TVLA's layout, so that tools which read TVLA's
// output read ours. Whatever is written here, tvs_read accepts.
#include "syntax/classic/tvs.h"

#include <string.h>

static int compare_predicates(const void *left, const void *right) {
  const Predicate *a = *(const Predicate *const *)left;
  const Predicate *b = *(const Predicate *const *)right;
  if (a->arity != b->arity)
    return a->arity < b->arity ? -1 : 1;
  return strcmp(a->index == PREDICATE_AC ? "ac" : a->name,
                b->index == PREDICATE_AC ? "ac" : b->name);
}

static GPtrArray *predicates_in_order(const Vocabulary *vocabulary) {
  GPtrArray *predicates = g_ptr_array_new();
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++)
    g_ptr_array_add(predicates, (Predicate *)vocabulary_at(vocabulary, i));
  g_ptr_array_sort(predicates, compare_predicates);
  return predicates;
}

static void write_indent(size_t indent, GString *out) {
  while (indent-- > 0)
    g_string_append_c(out, ' ');
}

// Results have millions of these, which is why printf is avoided.
static void write_node(size_t node, GString *out) {
  if (node >= 10)
    write_node(node / 10, out);
  else
    g_string_append_c(out, '_');
  g_string_append_c(out, (char)('0' + node % 10));
}

static void write_tuple(const size_t *tuple, size_t arity, GString *out) {
  if (arity > 2)
    g_string_append_c(out, '(');
  for (size_t i = 0; i < arity; i++) {
    if (i > 0)
      g_string_append_len(out, arity == 2 ? "->" : ", ", 2);
    write_node(tuple[i], out);
  }
  if (arity > 2)
    g_string_append_c(out, ')');
}

static void write_values(const Structure *structure, const Predicate *predicate, GString *out) {
  if (predicate->arity == 0) {
    g_string_append(out, kleene_name(structure_get0(structure, predicate->index)));
    return;
  }
  g_autofree size_t *tuple = g_new0(size_t, predicate->arity);
  const char *separator = "{";
  do {
    Kleene value = structure_get(structure, predicate->index, tuple);
    if (value != KLEENE_FALSE) {
      g_string_append(out, separator);
      write_tuple(tuple, predicate->arity, out);
      g_string_append(out, value == KLEENE_TRUE ? ":1" : ":1/2");
      separator = ", ";
    }
  } while (tuple_next(tuple, predicate->arity, structure_node_count(structure)));
  g_string_append_c(out, '}');
}

static void write_structure(const Structure *structure, const GPtrArray *predicates, size_t indent,
                            GString *out) {
  write_indent(indent, out);
  g_string_append(out, "%n = {");
  for (size_t node = 0; node < structure_node_count(structure); node++) {
    if (node > 0)
      g_string_append(out, ", ");
    write_node(node, out);
  }
  g_string_append(out, "}\n");
  write_indent(indent, out);
  g_string_append(out, "%p = {\n");
  for (guint i = 0; i < predicates->len; i++) {
    const Predicate *predicate = predicates->pdata[i];
    if (structure_is_clear(structure, predicate->index))
      continue;
    write_indent(indent + 2, out);
    g_string_append(out, predicate->index == PREDICATE_AC ? "inac" : predicate->name);
    g_string_append(out, " = ");
    write_values(structure, predicate, out);
    g_string_append_c(out, '\n');
  }
  write_indent(indent, out);
  g_string_append(out, "}\n");
}

void tvs_write_structure(const Structure *structure, size_t indent, GString *out) {
  g_autoptr(GPtrArray) predicates = predicates_in_order(structure_vocabulary(structure));
  write_structure(structure, predicates, indent, out);
}

void tvs_write_message_text(const char *text, GString *out) {
  for (; *text; text++) {
    bool escaped_newline = text[0] == '\\' && text[1] == 'n';
    g_string_append_c(out, escaped_newline ? ' ' : *text);
    text += escaped_newline;
  }
}

static void write_label(const char *name, GString *out) {
  bool is_identifier = *name && !g_ascii_isdigit(*name) && *name != '.';
  for (const char *c = name; *c; c++)
    is_identifier &= g_ascii_isalnum(*c) || strchr("_$.", *c);
  g_string_append_printf(out, is_identifier ? "%s" : "\"%s\"", name);
}

static void write_finding(const Finding *finding, const GPtrArray *predicates, GString *out) {
  g_string_append(out, "  %message \"");
  tvs_write_message_text(finding->message->text, out);
  g_string_append(out, "\"\n");
  write_structure(finding->witness, predicates, 2, out);
}

static guint hash_entry(const void *data) {
  const Finding *finding = data;
  return g_direct_hash(finding->witness) ^ (guint)finding->edge->source;
}

static gboolean same_entry(const void *left, const void *right) {
  const Finding *a = left;
  const Finding *b = right;
  return a->witness == b->witness && a->edge->source == b->edge->source &&
         strcmp(a->message->text, b->message->text) == 0;
}

GPtrArray *tvs_message_entries(const Fixpoint *fixpoint) {
  GPtrArray *by_label = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < fixpoint->analysis->labels->len; i++)
    g_ptr_array_add(by_label, g_ptr_array_new());
  g_autoptr(GHashTable) seen = g_hash_table_new(hash_entry, same_entry);
  for (guint i = 0; i < fixpoint->findings->len; i++) {
    Finding *finding = &g_array_index(fixpoint->findings, Finding, i);
    if (g_hash_table_add(seen, finding))
      g_ptr_array_add(by_label->pdata[finding->edge->source], finding);
  }
  return by_label;
}

void tvs_write_fixpoint(const Fixpoint *fixpoint, GString *out) {
  const GPtrArray *labels = fixpoint->analysis->labels;
  g_autoptr(GPtrArray) predicates = predicates_in_order(fixpoint->analysis->vocabulary);
  g_autoptr(GPtrArray) entries = tvs_message_entries(fixpoint);
  for (guint i = 0; i < labels->len; i++) {
    const Label *label = labels->pdata[i];
    const GPtrArray *findings = entries->pdata[i];
    if (!label->printed)
      continue;
    g_string_append(out, "\n%location ");
    write_label(label->name, out);
    g_string_append(out, " = {\n");
    for (guint k = 0; k < findings->len; k++)
      write_finding(findings->pdata[k], predicates, out);
    for (size_t k = 0; k < fixpoint_structure_count(fixpoint, i); k++) {
      if (k > 0)
        g_string_append_c(out, '\n');
      write_structure(fixpoint_peek(fixpoint, i, k), predicates, 2, out);
    }
    g_string_append(out, "}\n");
  }
}
