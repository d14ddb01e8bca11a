// The inside of a vocabulary, for the files of this folder.
#pragma once

#include "logic/arena.h"
#include "logic/planes.h"

struct Vocabulary {
  GPtrArray *predicates;
  GHashTable *predicate_by_name;
  Arena arena;           // holds the formulas
  GHashTable *formulas;  // every formula, so that none is built twice
  GHashTable *renamings; // what formula_rename has found
  GHashTable *variables; // those that are in use
  size_t fresh_count;
  NumericDomain *domain;
  void (*free_domain)(NumericDomain *domain);
  Layout *layout; // NULL until the first structure or circuit
};

// An empty value for `formulas` or `renamings`.
GHashTable *formula_table_new(void);
