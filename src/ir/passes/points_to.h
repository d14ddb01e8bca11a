// Where each address of a program may point: Andersen's analysis, with one abstract block for each
// record. It follows neither the order of statements nor arrays.
#pragma once

#include "ir/claim.h"

// A place in any block that holds one such record. Its offset is 0, that of a field, or somewhat
// less than that: `container_of` leads in front of a head that has no item around it. Without a
// record it is the one address `offset`, which is made from a number and leads nowhere.
typedef struct Pointee {
  const Record *record;
  size_t offset;
} Pointee;

// A set that is full leaves out the rest, so whoever relies on it must stop the runs that would
// need them. So it is with the blocks that points_to_follows rejects, and with long displacements.
enum { MAX_POINTEES = 8, MAX_DISPLACEMENT = 1 << 16 };

typedef struct PointeeSet {
  Pointee members[MAX_POINTEES];
  size_t count;
} PointeeSet;

// None for null and VALUE_UNSET.
PointeeSet pointees_of_constant(int64_t address);

// NO_INDEX if it is no member.
size_t pointee_set_find(const PointeeSet *set, Pointee pointee);

// Moves a pointee by so many bytes. Returns false if that is no pointee.
bool pointee_move(Pointee *pointee, int64_t bytes);

// How far the place of a statement lies from its base. False if that is not a small constant.
bool place_displacement(const Statement *statement, int64_t *bytes);

// The field that a load or a store finds if its base points there, or NULL if none of its type.
const Field *pointee_field(Pointee pointee, const Statement *access);

typedef struct PointsTo PointsTo;

PointsTo *points_to_new(const Program *program, const SubtypeClaim *claim);
void points_to_free(PointsTo *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointsTo, points_to_free)

// `holder` is a Local of a function, a Field, or a Function for its result.
const PointeeSet *points_to_set(PointsTo *analysis, const void *holder);

// Whether the block of a STATEMENT_NEW is among the pointees.
bool points_to_follows(const PointsTo *analysis, const Statement *creation);
// Of all those blocks with this record.
Storage points_to_storage(const PointsTo *analysis, const Record *record);
