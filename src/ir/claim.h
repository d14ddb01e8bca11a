// What is claimed of a program, with every name resolved.
#pragma once

#include "ir/interface.h"
#include "ir/program.h"

#include <string.h>

typedef struct Formula Formula;
typedef struct Vocabulary Vocabulary;

// Fields followed from an object, as in `dummy.next`. The empty path stands for null.
enum { PATH_MAX_LENGTH = 8 };
typedef struct Path {
  const Field *fields[PATH_MAX_LENGTH];
  size_t length;
} Path;

static inline bool paths_equal(const Path *a, const Path *b) {
  return a->length == b->length && memcmp(a->fields, b->fields, a->length * sizeof(Field *)) == 0;
}

// The path must not be empty.
static inline Type path_type(const Path *path) {
  return path->fields[path->length - 1]->type;
}

// Appends such as "dummy.next".
void path_format(const Path *path, GString *out);

// `%field head ~ first`. In `%field header ~ null` the node at one path is a sentinel: wherever
// that side has a pointer to it, the other side has null.
typedef struct RootPair {
  Path path[SIDE_COUNT];
  Location location;
} RootPair;

// `%field Link.fwd ~ Node.next`
typedef struct FieldPair {
  const Field *field[SIDE_COUNT];
  Location location;
} FieldPair;

// The %field lines of a claim, or a guess at them.
typedef struct Correspondence {
  GArray *roots;  // RootPair
  GArray *fields; // FieldPair
} Correspondence;

Correspondence *correspondence_new(void);
void correspondence_free(Correspondence *correspondence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Correspondence, correspondence_free)
// Pairs Super with itself, in the fields that the lines name. The caller frees it.
Correspondence *correspondence_mirror_super(const Correspondence *lines);
bool correspondence_is_empty(const Correspondence *correspondence);

// Field: all that the lines name, on both sides. The caller frees the array.
GPtrArray *correspondence_fields(const Correspondence *correspondence);

// Appends the %field lines that declare it, each after `indent`.
void correspondence_format(const Correspondence *correspondence, const char *indent, GString *out);

// `%relation expr`: a method with a null `this` that takes (super, sub) and returns a bool.
typedef struct Relation {
  const Function *holds;
  char *text;
  Location location;
} Relation;

// What a predicate in an %invariant or %brand formula reads. The formula's individuals are the
// nodes that either object reaches, a pair of corresponding nodes being one individual.
typedef enum AtomKind {
  ATOM_FIELD,      // first(v), next(v,w), a bool field of a node (v) or of the object ()
  ATOM_EQUAL,      // eq[value](v,w): both hold the same data in this field
  ATOM_LESS_EQUAL, // le[value](v,w): both hold data, and v's is not greater
} AtomKind;

typedef struct Atom {
  size_t predicate; // its index in SubtypeClaim.vocabulary
  AtomKind kind;
  Side side;
  const Field *field;
} Atom;

typedef struct ClaimFormula {
  const char *name;       // of a brand; NULL for an invariant
  const Formula *formula; // closed for an invariant; one free variable for a brand
  char *text;
  Location location;
} ClaimFormula;

// The client's objects in one call: the receiver, and one that is passed in or returned.
typedef enum Holder { HOLDER_RECEIVER, HOLDER_OTHER, HOLDER_NONE } Holder;
enum { HOLDER_COUNT = 2 };

// An object whose identity is known without running the program (passes/scalarize.h).
struct StaticObject {
  const Record *record;
  Storage storage;
  Side side;
  Holder holder;    // which of the client's objects it is or belongs to; none if it lasts one call
  const char *name; // the path to it from there, ending in a dot; empty for the client's own
  const StaticObject *twin; // with HOLDER_OTHER: what is to the receiver what this is to the other
  const StaticObject *holds[]; // by Field.slot: the object that is in the field between calls
};

typedef struct SubtypeClaim {
  Interface *interface;
  Correspondence *declared; // empty without %field lines
  GArray *relations;        // Relation
  GArray *invariants;       // ClaimFormula
  GArray *brands;           // ClaimFormula
  Vocabulary *vocabulary;   // of those formulas; NULL if there are none
  GPtrArray *objects;       // StaticObject: those with a holder, once a pass has found them
  GArray *atoms;            // Atom
} SubtypeClaim;

// The two programs that a %preserve or a %refactoring claim compares.
typedef enum Version { VERSION_BEFORE, VERSION_AFTER } Version;
enum { VERSION_COUNT = 2 };

// The client's own object. A pass must have found it.
const StaticObject *claim_client_object(const SubtypeClaim *claim, Side side, Holder holder);

// `%change Logger => SortedLogger`
typedef struct ClassChange {
  const Record *before;
  const Record *after;
  Location location;
} ClassChange;

typedef struct PreserveClaim {
  const Record *driver;
  const Function *entry;
  GArray *changes;     // ClassChange
  GPtrArray *affected; // Record, from the %affected lines
} PreserveClaim;

// A rule has abstract statements in it, so it stays a syntax tree of the paired language.
typedef struct RefactoringClaim RefactoringClaim;

// No run of a whole program faults, or loses a block.
typedef struct SafetyClaim {
  const Function *entry; // it takes no arguments, gives the globals their values, and calls main
  const char *obstacle;  // something in the source that rules out a proof, or NULL
  Location obstacle_location;
  bool malloc_fails; // each allocation may, by a free choice
} SafetyClaim;

typedef enum ClaimKind { CLAIM_SUBTYPE, CLAIM_PRESERVE, CLAIM_REFACTORING, CLAIM_SAFETY } ClaimKind;

typedef struct Claim {
  ClaimKind kind;
  char *name; // such as "DList <: SList"
  Location location;
  union {
    SubtypeClaim *subtype;
    PreserveClaim *preserve;
    RefactoringClaim *refactoring;
    SafetyClaim *safety;
  };
  GDestroyNotify free_refactoring;
  char *exports; // of a C file without a reference: the names of its functions, between spaces
} Claim;

// A claim with no name and with empty lists. The interface or the rule is still to be given.
Claim *claim_new(ClaimKind kind, Location location);
void claim_free(Claim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claim, claim_free)

// Whether it is about one side only, be that a whole program or the functions of a file.
static inline bool claim_is_of_safety(const Claim *claim) {
  return claim->kind == CLAIM_SAFETY ||
         (claim->kind == CLAIM_SUBTYPE && claim->subtype->interface->is_alone);
}

// "subtype", "preserve", "refactoring" or "safety".
const char *claim_kind_name(ClaimKind kind);
