// Builds structures from the syntax tree of a TVS file.
#include "tvp/classic/tvs.h"

#include "tvp/classic/elaborate.h"
#include "tvp/classic/parse.h"
#include "tvp/preprocessor/input_limits.h"

#include <math.h>

typedef struct TvsReader {
  Reporter reporter;
  const Vocabulary *vocabulary;
  TvsFile *file;
  GHashTable *nodes; // of the current structure: name -> number plus one
  GString *spelling;
  size_t predicates_by_arity[LIMIT_ARITY + 1];
  double bytes; // that the structures take, roughly
} TvsReader;

static void tvs_structure_free(void *data) {
  TvsStructure *entry = data;
  g_clear_pointer(&entry->structure, structure_free);
  g_strfreev(entry->node_names);
  g_free(entry->text);
  g_free(entry);
}

void tvs_file_free(TvsFile *file) {
  if (!file)
    return;
  g_ptr_array_unref(file->structures);
  g_ptr_array_unref(file->labels);
  g_clear_pointer(&file->inferred, vocabulary_free);
  g_free(file);
}

// The text of a predicate stands before its brackets, that of a node such as [a,b].1 behind them.
static void append_name(GString *out, const NameSyntax *name) {
  bool text_follows = name->text[0] == '.';
  if (!text_follows)
    g_string_append(out, name->text);
  for (const GSList *part = name->parts; part; part = part->next) {
    g_string_append_c(out, part == name->parts ? '[' : ',');
    append_name(out, part->data);
  }
  if (name->parts)
    g_string_append_c(out, ']');
  if (text_follows)
    g_string_append(out, name->text);
}

static const char *spell(const TvsReader *reader, const NameSyntax *name) {
  append_name(g_string_truncate(reader->spelling, 0), name);
  return reader->spelling->str;
}

// Inferring a vocabulary

static void infer_predicates(TvsReader *reader, const StructureSyntax *syntax) {
  for (const GSList *cell = syntax->bindings; cell; cell = cell->next) {
    const BindingSyntax *binding = cell->data;
    if (!binding->entries)
      continue;
    size_t arity = g_slist_length(((const EntrySyntax *)binding->entries->data)->nodes);
    if (arity > LIMIT_ARITY || vocabulary_count(reader->vocabulary) >= LIMIT_PREDICATES) {
      reporter_fatal(&reader->reporter, binding->name->offset,
                     "this passes the limit of %d predicates, or of %d arguments", LIMIT_PREDICATES,
                     LIMIT_ARITY);
      return;
    }
    vocabulary_add(reader->file->inferred, spell(reader, binding->name), arity,
                   reporter_locate(&reader->reporter, binding->name->offset));
  }
}

static void infer_ints(TvsReader *reader, const GSList *terms) {
  for (; terms; terms = terms->next) {
    const TermSyntax *term = terms->data;
    if (term->name && !term->is_size && ints_count(reader->vocabulary) < LIMIT_INTS)
      ints_declare(reader->file->inferred, spell(reader, term->name));
  }
}

// Sizes alone need a domain too, which any int brings along.
static void infer_numbers(TvsReader *reader, const StructureSyntax *syntax) {
  for (const GSList *cell = syntax->numbers; cell; cell = cell->next) {
    infer_ints(reader, ((const ComparisonSyntax *)cell->data)->left);
    infer_ints(reader, ((const ComparisonSyntax *)cell->data)->right);
  }
  if (syntax->numbers && ints_count(reader->vocabulary) == 0)
    ints_declare(reader->file->inferred, "");
}

static void infer_vocabulary(TvsReader *reader, const ClassicTree *tree) {
  reader->vocabulary = reader->file->inferred = vocabulary_new();
  for (const GSList *block = tree->blocks; block; block = block->next)
    for (const GSList *cell = ((const Block *)block->data)->structures; cell; cell = cell->next) {
      infer_predicates(reader, cell->data);
      infer_numbers(reader, cell->data);
    }
}

// Values

static const char *example_for(size_t arity) {
  static const char *const EXAMPLES[] = {"1/2", "{u, v:1/2}", "{u->v, v->v:1/2}", "{(u, v, w)}"};
  return EXAMPLES[MIN(arity, G_N_ELEMENTS(EXAMPLES) - 1)];
}

static bool read_tuple(TvsReader *reader, const GSList *names, size_t *tuple) {
  for (; names; names = names->next) {
    const NameSyntax *name = names->data;
    size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->nodes, spell(reader, name)));
    if (!found) {
      g_autoptr(GPtrArray) candidates = sorted_keys(reader->nodes);
      reporter_unknown(&reader->reporter, name->offset, "node", reader->spelling->str, candidates);
      return false;
    }
    *tuple++ = found - 1;
  }
  return true;
}

// Returns false if the rest of the binding is not worth reading.
static bool read_entry(TvsReader *reader, Structure *structure, const Predicate *predicate,
                       const EntrySyntax *entry) {
  size_t tuple[LIMIT_ARITY] = {0};
  if (g_slist_length(entry->nodes) != predicate->arity) {
    reporter_error(&reader->reporter, entry->offset, "'%s' takes %zu argument%s, as in %s = %s",
                   predicate->name, predicate->arity, plural_s(predicate->arity), predicate->name,
                   example_for(predicate->arity));
    return false;
  }
  if (predicate->index == PREDICATE_SM && entry->value == KLEENE_TRUE)
    reporter_error(&reader->reporter, entry->offset,
                   "sm is never 1; a summary node is written sm = {%s:1/2}",
                   spell(reader, entry->nodes->data));
  else if (predicate->index == PREDICATE_AC && entry->value == KLEENE_FALSE)
    reporter_error(&reader->reporter, entry->offset,
                   "a node exists (1) or may exist (1/2); leave out one that does not");
  else if (read_tuple(reader, entry->nodes, tuple))
    structure_set(structure, predicate->index, tuple, entry->value);
  return !reader->reporter.stopped;
}

static void read_binding(TvsReader *reader, Structure *structure, const BindingSyntax *binding) {
  const char *name = spell(reader, binding->name);
  size_t index = vocabulary_find(reader->vocabulary, name);
  if (index != NO_PREDICATE) {
    const GSList *entry = binding->entries;
    while (entry &&
           read_entry(reader, structure, vocabulary_at(reader->vocabulary, index), entry->data))
      entry = entry->next;
  } else if (binding->entries) {
    g_autoptr(GPtrArray) candidates = predicate_names(reader->vocabulary);
    reporter_unknown(&reader->reporter, binding->name->offset, "predicate", name, candidates);
  } else if (!reader->file->inferred) {
    // TVLA accepts this, and no value is lost.
    reporter_warning(&reader->reporter, binding->name->offset, "the predicate '%s' is not declared",
                     name);
  }
}

// Numbers

static Affine read_quantity(const TermSyntax *term, void *data) {
  TvsReader *reader = data;
  if (!term->is_size) {
    Dimension variable =
        read_int(&reader->reporter, reader->vocabulary, spell(reader, term->name), term->offset);
    return variable == NO_DIMENSION ? affine_unknown() : affine_of(variable);
  }
  const GPtrArray *structures = reader->file->structures;
  const TvsStructure *current = structures->pdata[structures->len - 1];
  size_t node = 0;
  if (!read_tuple(reader, &(GSList){(NameSyntax *)term->name, NULL}, &node))
    return affine_unknown();
  return numbers_size(current->structure, node);
}

static void read_numbers(TvsReader *reader, Structure *structure, const GSList *comparisons) {
  size_t offset = ((const ComparisonSyntax *)comparisons->data)->offset;
  if (ints_count(reader->vocabulary) == 0) {
    reporter_error(&reader->reporter, offset, "%%numbers needs an int; declare one with %%int");
    return;
  }
  numbers_settle(structure);
  for (; comparisons && !reader->reporter.stopped; comparisons = comparisons->next) {
    const ComparisonSyntax *syntax = comparisons->data;
    LinearConstraint constraint = read_comparison(&reader->reporter, syntax, read_quantity, reader);
    numbers_assume(structure, &constraint);
    if (numbers_are_empty(structure)) {
      reporter_error(&reader->reporter, syntax->offset,
                     "this cannot hold, given the nodes and the constraints before it");
      return;
    }
  }
}

// Structures

static char **read_nodes(TvsReader *reader, const GSList *names) {
  g_hash_table_remove_all(reader->nodes);
  GPtrArray *spellings = g_ptr_array_new();
  for (; names; names = names->next) {
    const NameSyntax *name = names->data;
    char *spelling = g_strdup(spell(reader, name));
    g_ptr_array_add(spellings, spelling);
    if (!g_hash_table_insert(reader->nodes, spelling, GSIZE_TO_POINTER((size_t)spellings->len)))
      reporter_error(&reader->reporter, name->offset, "the node '%s' is listed twice", spelling);
  }
  g_ptr_array_add(spellings, NULL);
  return (char **)g_ptr_array_free(spellings, false);
}

// A predicate takes two bits for each tuple, in rows of whole words.
static bool fits_in_memory(TvsReader *reader, size_t offset, size_t node_count) {
  double row = 16 * ceil((double)node_count / 64);
  reader->bytes += 16 * (double)reader->predicates_by_arity[0];
  for (size_t arity = 1; arity <= LIMIT_ARITY; arity++)
    if (reader->predicates_by_arity[arity] > 0)
      reader->bytes += (double)reader->predicates_by_arity[arity] * row *
                       pow((double)node_count, (double)(arity - 1));
  if (reader->bytes > LIMIT_INPUT_BYTES)
    reporter_fatal(&reader->reporter, offset,
                   "with this one, of %zu nodes, the structures pass the limit of %d MiB",
                   node_count, LIMIT_INPUT_BYTES >> 20);
  return !reader->reporter.stopped;
}

static char *join_lines(const GSList *lines) {
  if (!lines)
    return NULL;
  GString *text = g_string_new(NULL);
  for (; lines; lines = lines->next)
    g_string_append_printf(text, "%s%s", ((const NameSyntax *)lines->data)->text,
                           lines->next ? "\n" : "");
  return g_string_free(text, false);
}

static void read_structure(TvsReader *reader, const StructureSyntax *syntax, const char *label) {
  size_t node_count = g_slist_length(syntax->nodes);
  if (!fits_in_memory(reader, syntax->offset, node_count))
    return;
  TvsStructure *entry = g_new(TvsStructure, 1);
  *entry = (TvsStructure){.structure = structure_new(reader->vocabulary, node_count),
                          .node_names = read_nodes(reader, syntax->nodes),
                          .label = label,
                          .text = join_lines(syntax->text),
                          .is_witness = label && syntax->has_message,
                          .location = reporter_locate(&reader->reporter, syntax->offset)};
  g_ptr_array_add(reader->file->structures, entry);
  for (const GSList *cell = syntax->bindings; cell && !reader->reporter.stopped; cell = cell->next)
    read_binding(reader, entry->structure, cell->data);
  if (syntax->numbers)
    read_numbers(reader, entry->structure, syntax->numbers);
}

static void read_block(TvsReader *reader, const Block *block) {
  char *label = block->label ? g_strdup(block->label->text) : NULL;
  if (label)
    g_ptr_array_add(reader->file->labels, label);
  for (const GSList *cell = block->structures; cell; cell = cell->next)
    read_structure(reader, cell->data, label);
}

TvsFile *tvs_read(const Preprocessed *text, const Vocabulary *vocabulary,
                  Diagnostics *diagnostics) {
  g_autoptr(TvsFile) file = g_new0(TvsFile, 1);
  file->labels = g_ptr_array_new_with_free_func(g_free);
  file->structures = g_ptr_array_new_with_free_func(tvs_structure_free);
  g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) spelling = g_string_new(NULL);
  TvsReader reader = {.reporter = {.text = text, .diagnostics = diagnostics},
                      .vocabulary = vocabulary,
                      .file = file,
                      .nodes = nodes,
                      .spelling = spelling};
  g_autoptr(ClassicTree) tree =
      classic_parse(&reader.reporter, START_STRUCTURES, 0, preprocessed_length(text));
  if (!tree)
    return NULL;
  if (!vocabulary)
    infer_vocabulary(&reader, tree);
  for (size_t i = 0; i < vocabulary_count(reader.vocabulary); i++)
    reader.predicates_by_arity[MIN(vocabulary_at(reader.vocabulary, i)->arity, LIMIT_ARITY)]++;
  for (const GSList *block = tree->blocks; block; block = block->next)
    read_block(&reader, block->data);
  return reader.reporter.errors == 0 ? g_steal_pointer(&file) : NULL;
}
