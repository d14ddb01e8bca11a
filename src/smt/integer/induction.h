// What the files of the integer prover share.
//
// The client holds pairs of objects, and no two pairs share anything that can change. So a call
// affects only the pairs that take part in it, and an invariant can speak of one pair. It gives,
// for each *layout* that a pair can have, a condition on the pair's values. The claim follows if
// every *transition* that starts within the invariant meets its proof obligations and ends within
// it.
#pragma once

#include "smt/integer/decider.h"
#include "smt/integer/object_graph.h"
#include "smt/integer_prover.h"

// A call has at most this many distinct objects: the receiver, the arguments and the result.
enum { MAX_CALL_OBJECTS = 6 };

// The variables of party p on side s form group SIDE_COUNT * p + s. An invariant is written over
// those of party 0.
enum { GROUP_ARGUMENTS = SIDE_COUNT * MAX_CALL_OBJECTS };

// One disjunct of an invariant.
typedef struct StateRegion {
  uint64_t key;         // bit i is the value of the layout's splitter i
  GPtrArray *equations; // int64_t[]: a factor for each int of the layout, then a constant; sum 0
  GPtrArray *guesses;   // Quantity: those that no state of the region has contradicted
} StateRegion;

typedef struct ObjectLayout {
  const ObjectGraph *graph[SIDE_COUNT];
  GPtrArray *variables[SIDE_COUNT]; // Quantity
  GPtrArray *integers;              // the variables of type int, Super's first
  const Quantity *declared;         // the %field and %relation lines
  GPtrArray *hints;                 // Quantity: what would make some call agree
  GPtrArray *tests;                 // Quantity: what the code asks about the state

  GPtrArray *splitters;    // Quantity
  GPtrArray *regions;      // StateRegion; with none, no pair has this layout
  const Quantity *formula; // of the regions, without the declared lines
  size_t version;          // grows whenever the formula does
} ObjectLayout;

// A pair of objects at one moment.
typedef struct SymbolicPair {
  const ObjectGraph *graph[SIDE_COUNT];
  GPtrArray *values[SIDE_COUNT]; // Quantity
} SymbolicPair;

// Something that must hold whenever a transition is taken.
typedef struct ProofObligation {
  const Quantity *holds;
  const char *otherwise; // the reason to report
  Location location;
} ProofObligation;

// One way for a call to go on both sides.
typedef struct Transition {
  const Operation *operation;
  const Quantity *condition;
  GArray *before;      // SymbolicPair: the client's pairs that take part
  GArray *after;       // SymbolicPair: the same, and a pair that is new
  GArray *obligations; // ProofObligation
  bool ends;           // both sides return or throw; a constructor returns
  size_t checked;      // the versions for which `after` is known to be within the invariant
} Transition;

// What the invariant may be made of. Each template includes those before it.
typedef enum InvariantTemplate {
  TEMPLATE_EQUATIONS, // linear equations, signs, and what the calls hint at
  TEMPLATE_BOUNDS,    // inequalities and divisibility
  TEMPLATE_FLAGS,     // a region for each value of the bools and of which data is null
  TEMPLATE_TESTS,     // and for each outcome of the code's own tests
  TEMPLATE_COUNT,
} InvariantTemplate;

typedef struct IntegerInduction {
  const SubtypeProblem *problem;
  Budget *budget;
  Decider *decider;
  Quantities *pool;
  ObjectGraphs *graphs;
  GPtrArray *layouts;     // ObjectLayout
  GPtrArray *transitions; // Transition
  GPtrArray *lists;       // owns the values of every SymbolicPair
  GStringChunk *strings;
  InvariantTemplate template;
  bool is_incomplete;  // some calls were left out, so nothing can be proved
  GPtrArray *adoption; // Super's values in terms of Sub's, once new methods are considered
  IntegerProof *proof;
} IntegerInduction;

// Records why there is no proof, and returns false.
bool induction_fail(IntegerInduction *induction, const Operation *culprit, Location location,
                    const char *reason);

// A list that lives as long as the induction.
GPtrArray *induction_keep(IntegerInduction *induction, GPtrArray *list);

// transition.c

void transition_free(Transition *transition);
void transitions_add_constructors(IntegerInduction *induction);
// Adds the calls in which the newest layout takes part.
void transitions_add_calls(IntegerInduction *induction);

// choice.c

// Whether, for all values that meet `given`, it can show values of the variables from `first` on
// that meet `wanted`. `variables` are those of GROUP_ARGUMENTS by their index, which starts at 1.
bool choice_exists(IntegerInduction *induction, const Quantity *given, const Quantity *wanted,
                   const GPtrArray *variables, size_t first);

// declared.c

// The %field and %relation lines on a pair: a ProofObligation for each.
GArray *declared_obligations(IntegerInduction *induction, const SymbolicPair *pair);
// Sets `adoption`, given an invariant of the methods that are not new. False after a failure.
bool declared_find_adoption(IntegerInduction *induction);

// invariant.c

ObjectLayout *layout_new(IntegerInduction *induction, const SymbolicPair *pair);
void layout_free(ObjectLayout *layout);
// NULL if no pair has been seen with these object graphs.
ObjectLayout *layout_find(const IntegerInduction *induction, const SymbolicPair *pair);
// The invariant, with the declared lines, said of the pair.
const Quantity *layout_admits(IntegerInduction *induction, const ObjectLayout *layout,
                              const SymbolicPair *pair);
// Makes the invariant false, and chooses the splitters for the current template.
void layout_reset(IntegerInduction *induction, ObjectLayout *layout);
// Weakens it to admit the pair as the decider's witness has it. False if nothing changed.
bool layout_widen(IntegerInduction *induction, ObjectLayout *layout, const SymbolicPair *pair);
// Drops the guesses that are not linear. False if there are none.
bool layout_simplify(IntegerInduction *induction, ObjectLayout *layout);
void layout_refresh(IntegerInduction *induction, ObjectLayout *layout);

// Its splitters, equations and guesses.
const Quantity *region_key(IntegerInduction *induction, const ObjectLayout *layout,
                           const StateRegion *region);
GPtrArray *region_facts(IntegerInduction *induction, const ObjectLayout *layout,
                        const StateRegion *region);

// guesses.c

// Collects the hints and tests of the newest layout from the transitions from `first` on.
void guesses_read_code(IntegerInduction *induction, size_t first);
GPtrArray *guesses_list(IntegerInduction *induction, const ObjectLayout *layout);
GPtrArray *guesses_splitters(IntegerInduction *induction, const ObjectLayout *layout);

// equations.c

// The equations of one point, with `count` coordinates.
GPtrArray *equations_new(const int64_t *point, size_t count);
// Keeps the combinations that the point satisfies too. False if it satisfies them all.
bool equations_admit(GPtrArray *equations, const int64_t *point, size_t count);
// Rewrites them so that the first variable of each occurs in no other.
void equations_reduce(GPtrArray *equations, size_t count);
// Solved for its first variable.
const Quantity *equation_quantity(Quantities *pool, const int64_t *equation,
                                  const GPtrArray *variables);

// integer_prover.c and relation_text.c

// Whether the invariant as it stands is inductive and implies every proof obligation.
bool induction_holds(IntegerInduction *induction);
// Fills proof->relation, leaving out what the proof can do without.
void induction_describe(IntegerInduction *induction);
