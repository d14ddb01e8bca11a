// Writes structures and the results of a run in TVLA's layout, so that tools which read TVLA's
// output read ours. Whatever is written here, tvs_read accepts.
#include "base/each.h"
#include "tvp/classic/tvs.h"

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

// Results have millions of tuples, so these are written through a bare pointer into room that was
// made beforehand.
static char *make_room(GString *out, size_t bytes) {
  size_t length = out->len;
  if (length + bytes >= out->allocated_len)
    g_string_truncate(g_string_set_size(out, length + bytes), length);
  return out->str + length;
}

static void written_up_to(GString *out, char *end) {
  *end = '\0';
  out->len = (size_t)(end - out->str);
}

static inline char *put(char *at, const char *text) {
  return mempcpy(at, text, strlen(text));
}

static char *put_indent(char *at, size_t indent) {
  return (char *)memset(at, ' ', indent) + indent;
}

static char *put_number(char *at, size_t number) {
  if (number >= 10)
    at = put_number(at, number / 10);
  *at = (char)('0' + number % 10);
  return at + 1;
}

static inline char *put_node(char *at, size_t node) {
  *at++ = '_';
  *at = (char)('0' + node);
  return node < 10 ? at + 1 : put_number(at, node);
}

enum { NODE_ROOM = 24, PUNCTUATION_ROOM = 24 }; // for a node with its separator, and for the rest

// The line of one predicate, which its first tuple opens.
typedef struct BindingWriter {
  const Predicate *predicate;
  size_t indent;
  bool open;
  GString *out;
} BindingWriter;

static void open_binding(BindingWriter *binding) {
  const Predicate *predicate = binding->predicate;
  const char *name = predicate->index == PREDICATE_AC ? "inac" : predicate->name;
  size_t length = strlen(name);
  char *at = make_room(binding->out, binding->indent + length + PUNCTUATION_ROOM);
  at = mempcpy(put_indent(at, binding->indent), name, length);
  written_up_to(binding->out, predicate->arity ? put(at, " = {") : put(at, " = "));
  binding->open = true;
}

static void write_tuple(const size_t *tuple, Kleene value, void *data) {
  BindingWriter *binding = data;
  size_t arity = binding->predicate->arity;
  bool first = !binding->open;
  if (first)
    open_binding(binding);
  char *at = make_room(binding->out, arity * NODE_ROOM + PUNCTUATION_ROOM);
  at = first ? at : put(at, ", ");
  at = arity > 2 ? put(at, "(") : at;
  for (size_t i = 0; i < arity; i++)
    at = put_node(i == 0 ? at : arity == 2 ? put(at, "->") : put(at, ", "), tuple[i]);
  at = arity > 2 ? put(at, ")") : at;
  at = arity > 0 ? put(at, ":") : at;
  put(at, "1/2");
  written_up_to(binding->out, at + (value == KLEENE_TRUE ? strlen("1") : strlen("1/2")));
}

static void write_numbers(const Structure *structure, size_t indent, GString *out) {
  g_autofree char *numbers = numbers_to_string(structure, (NumbersStyle){"==", .node_prefix = "_"});
  if (numbers)
    g_string_append_printf(out, "%*s%%numbers = {%s}\n", (int)indent, "", numbers);
}

static void write_structure(const Structure *structure, const GPtrArray *predicates, size_t indent,
                            GString *out) {
  size_t count = structure_node_count(structure);
  char *at = make_room(out, 2 * indent + count * NODE_ROOM + PUNCTUATION_ROOM);
  at = put(put_indent(at, indent), "%n = {");
  for (size_t node = 0; node < count; node++)
    at = put_node(node > 0 ? put(at, ", ") : at, node);
  written_up_to(out, put(put_indent(put(at, "}\n"), indent), "%p = {\n"));
  for (guint i = 0; i < predicates->len; i++) {
    BindingWriter binding = {predicates->pdata[i], indent + 2, false, out};
    structure_list_tuples(structure, binding.predicate->index, write_tuple, &binding);
    if (!binding.open)
      continue;
    at = make_room(out, PUNCTUATION_ROOM);
    written_up_to(out, binding.predicate->arity ? put(at, "}\n") : put(at, "\n"));
  }
  written_up_to(out, put(put_indent(make_room(out, indent + PUNCTUATION_ROOM), indent), "}\n"));
  write_numbers(structure, indent, out);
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
  FOR_EACH_VALUE (Finding, finding, fixpoint->findings)
    if (g_hash_table_add(seen, finding))
      g_ptr_array_add(by_label->pdata[finding->edge->source], finding);
  return by_label;
}

void tvs_write_fixpoint(const Fixpoint *fixpoint, FileSink *sink, GString *out) {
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
    for (guint k = 0; k < findings->len; k++) {
      write_finding(findings->pdata[k], predicates, out);
      file_sink_drain(sink, out);
    }
    for (size_t k = 0; k < fixpoint_structure_count(fixpoint, i); k++) {
      if (k > 0)
        g_string_append_c(out, '\n');
      write_structure(fixpoint_peek(fixpoint, i, k), predicates, 2, out);
      file_sink_drain(sink, out);
    }
    g_string_append(out, "}\n");
  }
}
