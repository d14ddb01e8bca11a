// What a paired file claims about its classes, with every name resolved.
#pragma once

#include "program/program.h"

typedef struct Formula Formula;
typedef struct Vocabulary Vocabulary;

// The two classes of a %subtype claim. Arrays of two are indexed by Side.
typedef enum Side { SIDE_SUPER, SIDE_SUB } Side;
enum { SIDE_COUNT = 2 };

static inline Side side_other(Side side) {
  return side == SIDE_SUPER ? SIDE_SUB : SIDE_SUPER;
}

// The most values that a client of a %subtype claim passes in one call.
enum { OPERATION_MAX_ARITY = 16 };

// Fields followed from an object, as in `dummy.next`. The empty path stands for null.
enum { PATH_MAX_LENGTH = 8 };
typedef struct Path {
  const Field *fields[PATH_MAX_LENGTH];
  size_t length;
} Path;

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
bool correspondence_is_empty(const Correspondence *correspondence);

// Appends the %field lines that declare it, each after `indent`.
void correspondence_format(const Correspondence *correspondence, const char *indent, GString *out);

// For a new method of the subtype, method[SIDE_SUPER] is NULL. A method may be in several pairs.
typedef struct MethodPair {
  const Method *method[SIDE_COUNT];
} MethodPair;

// The client picks the arguments of Super's constructor; those of Sub's are computed from them.
typedef struct ConstructorPair {
  const Method *constructor[SIDE_COUNT];
  // One per parameter of Sub's constructor: a method that takes Super's arguments (and a null
  // `this`) and returns this one, or NULL for `?`.
  const Method **arguments;
  bool assumed; // no %construct line gave it
  char *text;   // such as "BoundedSet(?) ~ Set()"
} ConstructorPair;

// `%relation expr`: a method with a null `this` that takes (super, sub) and returns a bool.
typedef struct Relation {
  const Method *holds;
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

typedef struct SubtypeClaim {
  const Class *classes[SIDE_COUNT];
  GArray *constructors;     // ConstructorPair, at least one
  GArray *methods;          // MethodPair, in Super's order, then the new methods
  Correspondence *declared; // empty without %field lines
  GArray *relations;        // Relation
  GArray *invariants;       // ClaimFormula
  GArray *brands;           // ClaimFormula
  Vocabulary *vocabulary;   // of those formulas; NULL if there are none
  GArray *atoms;            // Atom
} SubtypeClaim;

// `%change Logger => SortedLogger`
typedef struct Change {
  const Class *before;
  const Class *after;
  Location location;
} Change;

typedef struct PreserveClaim {
  const Class *driver;
  const Method *entry;
  GArray *changes;     // Change
  GPtrArray *affected; // Class, from the %affected lines
} PreserveClaim;

typedef struct RefactoringClaim RefactoringClaim; // see program/rule.h

typedef enum ClaimKind { CLAIM_SUBTYPE, CLAIM_PRESERVE, CLAIM_REFACTORING } ClaimKind;

typedef struct Claim {
  ClaimKind kind;
  char *name; // such as "DList <: SList"
  Location location;
  union {
    SubtypeClaim *subtype;
    PreserveClaim *preserve;
    RefactoringClaim *refactoring;
  };
} Claim;

// A claim with no name and with empty lists.
Claim *claim_new(ClaimKind kind, Location location);
void claim_free(Claim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claim, claim_free)

// "subtype", "preserve" or "refactoring".
const char *claim_kind_name(ClaimKind kind);
