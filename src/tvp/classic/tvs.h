// TVS, the text form of three-valued structures.
#pragma once

#include "base/files.h"
#include "engine/fixpoint.h"
#include "tvp/preprocessor/preprocess.h"

typedef struct TvsStructure {
  Structure *structure;
  char **node_names; // by node; NULL-terminated
  const char *label; // of its %location block, or NULL
  char *text;        // of its %d, or its %message lines joined by "\n"; or NULL
  bool is_witness;   // follows a %message in a block, so is not one of the location's structures
  Location location;
} TvsStructure;

typedef struct TvsFile {
  Vocabulary *inferred;  // NULL if a vocabulary was given
  GPtrArray *labels;     // of char: the %location blocks in order, empty ones too
  GPtrArray *structures; // of TvsStructure
} TvsFile;

// Reads plain structures and %location blocks. If `vocabulary` is NULL, each predicate gets the
// arity of its first use and no property. Returns NULL after reporting at least one error.
TvsFile *tvs_read(const Preprocessed *text, const Vocabulary *vocabulary, Diagnostics *diagnostics);
void tvs_file_free(TvsFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TvsFile, tvs_file_free)

// Appends "%n = {...} %p = {...}", with every line indented by so many blanks.
void tvs_write_structure(const Structure *structure, size_t indent, GString *out);

// Appends a %location block, with messages and structures, for each printed location. Unless
// `sink` is NULL, `out` is drained into it on the way.
void tvs_write_fixpoint(const Fixpoint *fixpoint, FileSink *sink, GString *out);

// Appends the text of a message as TVLA prints it: the two characters \n become a blank.
void tvs_write_message_text(const char *text, GString *out);

// For each label, an array of the Findings that TVLA would count there: one for each witness and
// text, however many edges raised it.
GPtrArray *tvs_message_entries(const Fixpoint *fixpoint);
