// Pointers from a structure back to its head, which need not be stored.
//
// A list of the kernel's kind closes its ring at a head inside the caller's struct, and a tail
// pointer may lead to the `first` of its own handle. Such a field points now to a node and now to
// an object, but always to the same object. So the selector of the split pointer (split_pointer.h)
// says it all, and the reference comes from the object's *anchor*:
//
// - the object that has the field, if it points to its own kind;
// - else the first such object that the client's object has seen created, kept in a ghost field.
//
// An anchor never changes. A store of any other object is not supported, so a load gives back just
// what was stored. The ring is then a plain doubly linked list, with a bool on each of its ends.
//
// If the client passes its objects to each other, a node may point to the head of either. Each
// object then has a *token*, an empty node, and the field stores that to say whose anchor it means.
#pragma once

#include "ir/builder.h"
#include "ir/passes/points_to.h"

// Record: the allocated ones of which a side seems to have one, although nodes point to them. They
// are to be objects. The caller frees the array.
GPtrArray *anchors_find_heads(const Program *program, const SubtypeClaim *claim,
                              PointsTo *points_to);

typedef struct Anchors Anchors;

// Record.is_node must be final. It may add fields to the classes, and make all functions methods.
Anchors *anchors_new(Program *program, const SubtypeClaim *claim, PointsTo *points_to);
void anchors_free(Anchors *anchors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Anchors, anchors_free)

// Whether the field keeps no reference to such an object.
bool anchors_cover(const Anchors *anchors, const Field *field, const Record *object);
// The type of the token that goes with it, or TYPE_VOID if it needs none.
Type anchors_token(const Anchors *anchors, const Field *field, const Record *object);

// A pointee that is covered: the object's record, and the parts of a split pointer that are about
// it.
typedef struct AnchoredPointee {
  Operand holder; // of the field
  const Record *object;
  const Field *token; // or NULL
  Operand selector;
} AnchoredPointee;

// Gives the reference, after the selector has been loaded.
Operand anchors_load(const Anchors *anchors, Builder *builder, AnchoredPointee pointee);
// Stops the run unless a load would give this reference back.
void anchors_store(const Anchors *anchors, Builder *builder, AnchoredPointee pointee,
                   Operand reference);
// Comes after each creation.
void anchors_note_new(const Anchors *anchors, Builder *builder, Operand block);
