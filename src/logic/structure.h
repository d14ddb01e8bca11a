// Three-valued logical structures: a set of nodes, and a Kleene value for every predicate on every
// tuple of them. Nodes are numbered from 0. A concrete heap is a structure without any 1/2.
#pragma once

#include "logic/vocabulary.h"

typedef struct Structure Structure;

// Everything is 0, except that ac is 1 on each node.
Structure *structure_new(const Vocabulary *vocabulary, size_t node_count);
Structure *structure_copy(const Structure *structure);
void structure_free(Structure *structure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Structure, structure_free)

// An empty array that frees the structures put into it.
GPtrArray *structure_array_new(void);

const Vocabulary *structure_vocabulary(const Structure *structure);
size_t structure_node_count(const Structure *structure);

// A tuple has as many nodes as the predicate has arguments; it may be NULL for none.
Kleene structure_get(const Structure *structure, size_t predicate, const size_t *tuple);
void structure_set(Structure *structure, size_t predicate, const size_t *tuple, Kleene value);

Kleene structure_get0(const Structure *structure, size_t predicate);
Kleene structure_get1(const Structure *structure, size_t predicate, size_t node);
Kleene structure_get2(const Structure *structure, size_t predicate, size_t from, size_t to);
void structure_set0(Structure *structure, size_t predicate, Kleene value);
void structure_set1(Structure *structure, size_t predicate, size_t node, Kleene value);
void structure_set2(Structure *structure, size_t predicate, size_t from, size_t to, Kleene value);

// Sets the predicate to 0 on every tuple.
void structure_clear(Structure *structure, size_t predicate);
// Whether the predicate is 0 on every tuple.
bool structure_is_clear(const Structure *structure, size_t predicate);

// Calls `visit` on each tuple whose value is not 0, in the order of tuple_next. This is much faster
// than asking for every value.
typedef void TupleVisitor(const size_t *tuple, Kleene value, void *data);
void structure_list_tuples(const Structure *structure, size_t predicate, TupleVisitor *visit,
                           void *data);

bool structure_is_summary(const Structure *structure, size_t node);

// Each returns the new node, which is the last. An added node has ac = 1 and every other value 0.
// A copy u' of u has all the values of u, sm and ac too; p(u,u) goes to (u,u'), (u',u) and (u',u').
size_t structure_add_node(Structure *structure);
size_t structure_copy_node(Structure *structure, size_t node);
// Later nodes move down by one.
void structure_remove_node(Structure *structure, size_t node);

// These three ignore the numbers beside a structure (numeric/numbers.h).

// The same values under the same node numbers.
bool structure_equal(const Structure *a, const Structure *b);
// The same values under some renumbering.
bool structure_isomorphic(const Structure *a, const Structure *b);

// Whether `general` stands for every heap that `precise` does, by an embedding: a map of nodes that
// covers each node with ac = 1, sends several nodes only to a summary, and keeps each value or
// turns it into 1/2. If so, and `map` is not NULL, map[u] is the image of u.
bool structure_embeds(const Structure *precise, const Structure *general, size_t *map);

// The same, by an embedding that `accepts`, if that is not NULL.
typedef bool EmbeddingTest(const Structure *precise, const Structure *general, const size_t *map);
bool structure_embeds_if(const Structure *precise, const Structure *general,
                         EmbeddingTest *accepts);

// Steps through all tuples over `node_count` nodes, the last position fastest. Start from zeros;
// returns false after the last.
bool tuple_next(size_t *tuple, size_t arity, size_t node_count);

// One line such as "2 nodes: x={0} sm={1:1/2} n={0->1:1/2}", for tests and debugging. The caller
// frees it.
char *structure_to_string(const Structure *structure);
