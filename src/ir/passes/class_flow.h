// Which classes each reference of a dynamically typed program may have.
//
// A function is analysed once for each class of its receiver and each combination of its arguments'
// classes, as in Agesen's cartesian product algorithm; a field once for each class that has it.
// Within a function the order of the statements is ignored, but not whether they can be reached: a
// test that the classes decide cuts off the other branch.
#pragma once

#include "ir/claim.h"

// The members of a set are null, and the classes by their number. A bool is false or true.
enum { MEMBER_NULL = 0, MEMBER_FALSE = 0, MEMBER_TRUE = 1, FIRST_CLASS = 2, CLASS_SET_WORDS = 4 };
enum { MAX_MEMBERS = 64 * CLASS_SET_WORDS };

typedef struct ClassSet {
  uint64_t words[CLASS_SET_WORDS];
} ClassSet;

static inline bool class_set_has(ClassSet set, size_t member) {
  return set.words[member / 64] >> (member % 64) & 1;
}

static inline void class_set_add(ClassSet *set, size_t member) {
  set->words[member / 64] |= UINT64_C(1) << (member % 64);
}

static inline ClassSet class_set_of(size_t member) {
  ClassSet set = {0};
  class_set_add(&set, member);
  return set;
}

// The first member from `start` on, or MAX_MEMBERS.
size_t class_set_next(ClassSet set, size_t start);

#define FOR_EACH_CLASS(number, set)                                                                \
  for (size_t number = class_set_next(set, FIRST_CLASS); number < MAX_MEMBERS;                     \
       number = class_set_next(set, number + 1))

// A class that the program creates; or the record of a global.
typedef struct FlowClass {
  const Record *record;
  GPtrArray *declared; // its Fields, as they were
  ClassSet *fields;    // by Field.slot
  bool *is_read;       // likewise
  bool is_thrown;
  bool is_global;
} FlowClass;

// A function, for some classes of its parameters.
typedef struct FlowInstance {
  const Function *function;
  ClassSet *given; // by local, up to the last parameter: those classes, without null
  ClassSet *locals;
  bool *is_reached; // by statement
  bool returns;
  ClassSet result;
  ClassSet thrown;
} FlowInstance;

typedef struct ClassFlow {
  GArray *classes;      // FlowClass, by number
  GPtrArray *instances; // FlowInstance; the first are of the drivers
  GHashTable *versions; // a Function -> its FlowInstances
  bool has_grown;
} ClassFlow;

ClassFlow *class_flow_new(const Interface *interface);
void class_flow_free(ClassFlow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassFlow, class_flow_free)

static inline FlowClass *class_flow_class(const ClassFlow *flow, size_t number) {
  return &g_array_index(flow->classes, FlowClass, number);
}

// MAX_MEMBERS if there are too many.
size_t class_flow_number(ClassFlow *flow, const Record *record);

// The class of what a STATEMENT_NEW, a STATEMENT_BOX or a STATEMENT_GLOBAL yields.
static inline const Record *class_flow_created(const Statement *at) {
  return at->global ? at->global->record : at->record->stand_in ? at->record->stand_in : at->record;
}

// Of a reference or a bool.
ClassSet class_flow_of(const FlowInstance *instance, Operand operand);

// Whether objects of the class have the field that the statement uses.
bool class_flow_has_field(const ClassFlow *flow, size_t number, const Statement *access);

// What a call runs on a receiver of that class, or on none; NULL if it is not followed.
FlowInstance *class_flow_callee(ClassFlow *flow, const FlowInstance *caller, const Statement *call,
                                size_t receiver);

// These classes and those of the globals, and all that their objects may lead to.
ClassSet class_flow_lasting(const ClassFlow *flow, ClassSet roots);

// Whether a branch may hold, or may fail, as MEMBER_TRUE and MEMBER_FALSE.
ClassSet class_flow_outcomes(const FlowInstance *instance, const Statement *branch);

// The construct at which the analysis stops, or NULL.
const char *class_flow_obstacle(const Statement *statement);
