// Canonical abstraction (Sagiv, Reps and Wilhelm, TOPLAS 2002). The canonical name of a node is the
// vector of its values on the unary abstraction predicates, and blur merges nodes of equal name.
// There are finitely many names, which is why an analysis ends.
#pragma once

#include "logic/planes.h"

// Which rows of a structure make up its names. Immutable, so threads may share it.
typedef struct CanonicalNaming CanonicalNaming;

// Without `three_way`, 1/2 counts as 0 in a name.
CanonicalNaming *naming_new(const Vocabulary *vocabulary, bool three_way);
void naming_free(CanonicalNaming *naming);

// Writes the name of each node in turn. A name takes naming_words words.
size_t naming_words(const CanonicalNaming *naming);
void naming_write(const CanonicalNaming *naming, const Structure *structure, uint64_t *names);
// Orders names, as strcmp does strings.
int naming_compare(const CanonicalNaming *naming, const uint64_t *a, const uint64_t *b);

// For blurred structures: the set of names together with the nullary abstraction predicates.
bool naming_equal(const CanonicalNaming *naming, const Structure *a, const Structure *b);
uint64_t naming_hash(const CanonicalNaming *naming, const Structure *structure);

// Takes a structure that nobody shares, and returns it or its replacement. The nodes of the result
// are sorted by name, so two blurred structures are isomorphic only if they are equal.
Structure *blur(const CanonicalNaming *naming, Structure *structure);

// Gives a blurred structure the numbers of another, each of whose nodes has gone into the one of
// the same name.
void blur_carry_numbers(const CanonicalNaming *naming, const Structure *from, Structure *to);
