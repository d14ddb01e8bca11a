// A HeapProgram as a classic analysis, in the vocabulary of predicates/safety/.
#pragma once

#include "prove/safety/backbone.h"
#include "prove/safety/heap_program.h"
#include "prove/script.h"

// Which properties of a block keep it apart from others, beside its type and what reaches it.
// The others only tell apart the blocks that registers point to.
typedef enum Sharpness {
  SHARPNESS_LOW,   // none
  SHARPNESS_USUAL, // all but which of its pointers are null, and which link owns it
  SHARPNESS_HIGH,  // all, and where it was allocated
} Sharpness;

typedef struct HeapEncoding {
  const HeapProgram *code;
  const GArray *links; // HeapLink
  Sharpness sharpness;
  bool marks_recent; // the blocks that a round of a loop has come to stay apart until its end
  Script *script;
  Point *points; // by HeapNode
} HeapEncoding;

// Fills in the last two members, which the caller frees. NULL if the library has an error.
Analysis *encode_heap_program(HeapEncoding *encoding);
