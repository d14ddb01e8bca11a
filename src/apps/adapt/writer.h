// An adapter as the text of a paired file.
#pragma once

#include "apps/adapt/adapt.h"
#include "apps/adapt/prototype.h"

enum { WRITER_WIDTH = 100 };

// The names that the adapter class brings in.
typedef struct AdapterNames {
  const AdaptTask *task;
  const char *class;
  const char *field;
  size_t padding; // constructors differ in arity, so the private one may need idle parameters
} AdapterNames;

// The classes that the adapter needs, the adapter, and the claim with `adapter->lines`. `marked`
// adds comments on what is not proved.
char *writer_file(const Prototype *prototype, const Preprocessed *source, const Adapter *adapter,
                  bool marked);

// Appends the statements of a body, one to an element of `lines` (char *).
void writer_body(const AdapterNames *adapter_names, const Function *goal, const GArray *body,
                 GPtrArray *lines);
