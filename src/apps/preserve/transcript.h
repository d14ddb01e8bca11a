// One run of both versions from the start, with its two traces in words.
//
// A cell is named by its class and by the order in which it first crossed, as in `Queue#1`. Two
// traces are equivalent just if these numbers agree.
#pragma once

#include "apps/preserve/lockstep.h"

typedef struct TraceEntry {
  CrossingKind kind;
  bool by_affected;
  const char *member; // the method or field, or NULL
  GPtrArray *values;  // in words, as Crossing has them
  char *text;         // such as "call Queue#1.add(d1)"
  Location location;
} TraceEntry;

typedef struct TraceRow {
  size_t number;  // from 1
  size_t nesting; // the calls across the boundary that are in progress around it
  TraceEntry entry[VERSION_COUNT];
} TraceRow;

typedef struct Transcript {
  const Revision *revision;
  GArray *choices; // TypedValue: those that were used
  GArray *rows;    // TraceRow; of a very long trace, only the last
  Stop stop;
  TypeKind wanted; // with STOP_CHOICE
  const Statement *misfit;

  // With STOP_DIFFERENT, which the last row shows:
  char *reached;           // the unaffected object
  Location reached_origin; // where it was created; nowhere for the outside
  char *summary;
  char *divergence; // a sentence on whether the difference lasts, or NULL
} Transcript;

// It stops after `length` crossings, or at a choice for which no value of the right type is next.
Transcript *transcript_new(const Revision *revision, const GArray *choices, size_t length);
void transcript_free(Transcript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)

// Such as "true", "-3", "d1" or "null". The caller frees it.
char *plain_value_text(TypedValue typed);
