// Pointers, and what they reach along the backbone. The other abstractions build on this one.
#pragma once

#include "prove/abstractions/pins.h"

// ---- Vocabulary (reachability_vocabulary.c)

void reachability_declare(Lowering *lowering);
void reachability_explain(const Legend *legend);

// The only field of a side's backbone; NULL if it has none or several.
const HeapField *list_link(const Lowering *lowering, Side side);
// Whether no check under this plan compares Sub's list with another pointer field.
bool list_order_is_free(const Model *model, const Plan *plan);
// Which of same[f,g] and same[g,f] exists, or NULL.
const char *same_predicate(const Lowering *lowering, const HeapField *f, const HeapField *g);
// inv[f,g], or NULL.
const char *inverse_predicate(const Lowering *lowering, const HeapField *f, const HeapField *g);
// Whether parent[f] exists.
bool points_upward(const Lowering *lowering, const HeapField *f);

// A formula on `v`: some pointer root of this holder and side reaches it. With an object,
// only that object's roots count.
const Formula *roots_reach(const Lowering *lowering, Side side, Holder holder,
                           const StaticObject *object, const char *v);

// On `v`, and 1 only where the side's roots in the first `holders` objects lead to the node.
const Formula *holders_reach(const Lowering *lowering, Side side, size_t holders);

// ---- Actions (reachability.c)

// Makes `pick` one of the nodes v on which the formula holds.
Point pick_node(Lowering *lowering, Point from, const char *pick, const Formula *candidates);
Point load_link(Lowering *lowering, Point from, const char *x, const char *y,
                const HeapField *link);
Point store_link(Lowering *lowering, Point from, const char *x, const HeapField *link,
                 const char *y);
// The same, as an edge of the heap whatever its target.
Point store_edge(Lowering *lowering, Point from, const char *x, const HeapField *link,
                 const char *y);
// For STATEMENT_CHECK_PATH; NO_POINT unless its field is in the backbone.
Point check_path(Lowering *lowering, Point from, const Routine *routine, const Statement *check);
Point drop_unreachable(Lowering *lowering, Point from);
