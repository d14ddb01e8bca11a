// The choices that one attempt at a proof makes. Every plan is sound; they differ in what they can
// prove and in what that costs.
#pragma once

#include "prove/model.h"

typedef enum EncodingKind { ENCODING_FUSED, ENCODING_TWO_HEAP } EncodingKind;

// The one that `--encoding` calls so.
EncodingKind encoding_named(const char *name);

// When the turn passes from one side to the other during a call.
typedef enum SwitchPoint {
  SWITCH_AT_LOOP,       // at each loop head: lock-step
  SWITCH_AT_COMPARISON, // after each comparison of data
  SWITCH_AT_OUTER_LOOP, // at the heads of outermost loops
  SWITCH_AT_ALLOCATION, // after each node that is allocated or freed
  SWITCH_AT_CALL,       // when the side is done
} SwitchPoint;

typedef struct Schedule {
  SwitchPoint switches;
  Side first;
  bool trailing; // in a tree, the path of a search stays marked, for a second search to follow
} Schedule;

typedef enum Order { ORDER_NONE, ORDER_ASCENDING, ORDER_DESCENDING } Order;

enum { PLAN_MAX_TRACKED = 4 };

// The pointer fields of one side along which reachability is followed. With more than one, the
// nodes form trees.
typedef struct Backbone {
  const Field *fields[PLAN_MAX_TRACKED];
  size_t count;
} Backbone;

// The parts of the abstraction that not every proof needs.
typedef struct Features {
  bool sentinels; // the nodes that a constructor allocates are landmarks, where rings are cut
  size_t cycles[SIDE_COUNT]; // how many an object's backbone may have at once
  bool rematch_nodes;        // a node changes partners when data is copied into it
  bool defer_gc;             // unreachable nodes are dropped only when a call ends
  bool suspending;           // see Modelling.suspends
  bool lazy_brands;          // no focus on the formulas of the %brands
  bool remembered;      // how the nodes compare with the data in the objects is kept between calls
  bool distinct;        // keep track of which nodes hold pairwise different data
  bool own_order;       // Sub's list is in an order that no other pointer field has
  bool stale_links;     // the fields of the roots' nodes are forgotten between calls,
  uint64_t fresh_links; // but for this set of them (stale.c)
  Order order;          // keep track of which stretches of a list are sorted
} Features;

// Which of the pointers that a loop changes leave marks on the nodes.
typedef enum Marking { MARKING_NONE, MARKING_CURSOR, MARKING_EVERY_POINTER } Marking;

// A loop that gets ranks (ranks.h). The numbers are the same in each model of one plan.
typedef struct RankedLoop {
  size_t routine; // in Model.routines
  size_t head;    // among its statements
  Marking marking;
} RankedLoop;

typedef struct Plan {
  EncodingKind encoding;
  const Correspondence *correspondence; // checked after each call; includes the declared one
  Backbone backbone[SIDE_COUNT];
  Features features;
  GArray *schedules;          // Schedule, by Model.call_cases
  const GArray *ranked_loops; // RankedLoop, the outer ones first; or NULL. See termination.c.
} Plan;

bool features_equal(const Features *a, const Features *b);

bool plan_tracks(const Plan *plan, const HeapField *field);
Schedule plan_schedule(const Plan *plan, const CallCase *call_case);
bool plan_has_trees(const Plan *plan, Side side);

// Such as "in lock-step".
const char *schedule_describe(Schedule schedule);
// Appends a phrase such as "4 %field lines, along fwd and next, sentinels".
void plan_describe(const Plan *plan, GString *out);
