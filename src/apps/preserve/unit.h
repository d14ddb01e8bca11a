// Divides the program into units, which differ between the versions, and the client, which is all
// the rest and does not.
//
// A unit is an affected object with all that it creates. If the client only calls its public
// methods, and no sequence of such calls can tell its two versions apart, by their results or by
// the calls that they make in turn, then the client runs alike in both, step by step. Every
// crossing of the boundary starts or ends in the client, so the traces are the same.
#pragma once

#include "apps/preserve/reachable_classes.h"

// Where to cut: around the changed objects, or around the affected objects that hold them.
typedef enum Cut { CUT_CHANGED, CUT_AFFECTED } Cut;

// Something that keeps a proof from being tried, or NULL as its reason.
typedef struct Obstacle {
  char *reason;
  Location location;
} Obstacle;

// Keeps the first.
void obstacle_set(Obstacle *obstacle, Location location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// A method or constructor in each version.
typedef struct Entrance {
  const Function *method[VERSION_COUNT];
} Entrance;

// A unit, and how a client may use it.
typedef struct Unit {
  const Record *classes[VERSION_COUNT];
  GArray *entrances; // Entrance
  bool takes_null;   // for data and objects
  bool has_kin;      // the client has other objects that fit the type of the class before
  Obstacle obstacle;
} Unit;

void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

// The result for index 0, else a parameter.
static inline Type signature_type(const Function *method, size_t index) {
  return index == 0 ? method->result : method->locals[index].type;
}

// Whether the old class takes or returns one of its own kind at this index of the signature.
bool unit_passes_own(const Unit *unit, const Entrance *entrance, size_t index);

// What one version of the unit may create and run.
ReachableClasses *unit_reachable_classes(const Revision *revision, const Unit *unit,
                                         Version version);

// The units (Unit) of the program, each as the client uses it.
GPtrArray *units_find(const Revision *revision, Cut cut);

// Whether the client could pass null, but does not.
bool unit_is_spared_null(const Unit *unit);

// The same unit for any client at all, or NULL if that could do no more.
Unit *unit_widen(const Unit *unit);
