// A %preserve claim made ready for checking: one program in two versions.
//
// The version before is the program as written. In the version after, `new Old` creates a New for
// each `%change Old => New`. An object is affected if the claim names its class, or if an affected
// object creates it. (Wood and Drossopoulou, FOOL 2014.)
#pragma once

#include "ir/liveness.h"
#include "run/machine.h"

static inline Version version_other(Version version) {
  return version == VERSION_BEFORE ? VERSION_AFTER : VERSION_BEFORE;
}

typedef struct Revision {
  const Program *program;
  const PreserveClaim *claim;
  // The outside world, which is unaffected and has a null `this`. Its statement i chooses argument
  // i of the entry method; then it creates the driver and calls that method.
  Function *start;
  bool orders_data;
  GArray *constants;    // Value: the ints that the program mentions, in order of appearance
  GHashTable *liveness; // Function -> Liveness
} Revision;

Revision *revision_new(const Program *program, const PreserveClaim *claim);
void revision_free(Revision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

// Whether the class is on either side of a %change line.
bool revision_changes(const Revision *revision, const Record *class);
// The same, or it is on an %affected line.
bool revision_affects(const Revision *revision, const Record *class);

// What `new written` creates in a method of `author`, which may be NULL. The new class itself can
// still create the old one, so that it may wrap it.
const Record *revision_creates(const Revision *revision, Version version, const Record *author,
                               const Record *written);

bool revision_is_live(const Revision *revision, const Function *method, size_t statement,
                      size_t local);
