// The numbers beside a structure: one polyhedron over the ints of the analysis and the sizes of the
// structure's nodes (after Gulwani, Lev-Ami and Sagiv, "A combination framework for tracking
// partition sizes", POPL 2009).
//
// The size of a node is the number of cells that it stands for. A heap with ints is described if it
// embeds in the structure, and its ints and these sizes are a point of the polyhedron. Ints are
// unbounded. A new structure has no constraints, and where a vocabulary has no ints, its structures
// have no numbers at all.
#pragma once

#include "logic/structure.h"
#include "numeric/affine.h"

// Ints are the dimensions from 0 up, in order of declaration. The first must be declared before the
// vocabulary has a structure. To declare a name again only finds it.
Dimension ints_declare(Vocabulary *vocabulary, const char *name);
// NO_DIMENSION if there is none.
Dimension ints_find(const Vocabulary *vocabulary, const char *name);
size_t ints_count(const Vocabulary *vocabulary);
const char *ints_name(const Vocabulary *vocabulary, Dimension variable);

// The size of a node that may stand for several cells or none is the dimension FIRST_SIZE + node.
#define FIRST_SIZE (UINT32_C(1) << 30)

// That dimension, or the constant 1.
Affine numbers_size(const Structure *structure, size_t node);

// Sizes. After nodes have been copied, added or removed, or sm or ac has changed, the polyhedron
// still speaks of the earlier nodes. The functions that take a const Structure allow for that.

// Brings the polyhedron up to date.
void numbers_settle(Structure *structure);

// Gives `to` the numbers of `from`, whose node u has become a part of the node map[u].
void numbers_carry(const Structure *from, const size_t *map, Structure *to);

// The same from a settled structure to one with the same nodes, whose values are less precise.
void numbers_align(const Structure *from, Structure *to);

// Whether the numbers of a settled structure have turned out to allow no heap.
bool numbers_are_empty(const Structure *structure);

// Statements, for a structure that is settled.

void numbers_assume(Structure *structure, const LinearConstraint *constraint);
// True only if the constraint holds in all its heaps.
bool numbers_entail(const Structure *structure, const LinearConstraint *constraint);
// An unknown value forgets the variable.
void numbers_assign(Structure *structure, Dimension variable, const Affine *value);
// Keeps only what follows for the ints.
void numbers_forget_sizes(Structure *structure);
// The variable becomes the number of cells in a set. members[u] says whether those of u are in it.
void numbers_count(Structure *structure, Dimension variable, const Kleene *members);

// Joins, for two settled structures with the same nodes and the same sm and ac.

bool numbers_contain(const Structure *general, const Structure *precise);
// Takes the hull. With `thresholds`, sorted values of int64_t, it is then widened; a bound of an
// int goes to the next threshold before it is given up.
void numbers_join(Structure *structure, const Structure *other, const GArray *thresholds);

// For clients.

// Like structure_embeds, by a map under which the numbers are contained too. A concrete heap with
// ints is a structure on which each has been assigned a constant.
bool numbers_embed(const Structure *precise, const Structure *general);

// Adds the constraints of `part`, whose nodes are those of `whole` from `offset` on. Its int x is
// renamed[x] there, or is forgotten for NO_DIMENSION. Two calls give the product of two structures.
void numbers_include(Structure *whole, const Structure *part, size_t offset,
                     const Dimension *renamed);

// A new system of LinearConstraint, without those that sm and ac imply.
GArray *numbers_constraints(const Structure *structure);

// The same as strings, such as "size = |u1| + 2". The node u is called node_names[u]; or, without
// those, by the prefix and its number. Without int_names, ints are called as they were declared.
typedef struct NumbersStyle {
  const char *equals_sign;
  const char *node_prefix;
  const char *const *node_names;
  const char *const *int_names;
} NumbersStyle;
GPtrArray *numbers_describe(const Structure *structure, NumbersStyle style);
// The strings with commas between them; NULL if there are none.
char *numbers_to_string(const Structure *structure, NumbersStyle style);
