// A %subtype claim as the prover sees it: for each way to call an operation, one Routine per side.
//
// What the passes cannot express is a STATEMENT_UNSUPPORTED, which stops the proof if it is ever
// reached. So a model never misrepresents the classes.
#pragma once

#include "ir/copy.h"
#include "prove/routine.h"
#include "run/problem.h"

// The alarm if Sub may leave a block with STORAGE_MALLOC that nothing can free.
#define LEAK_TEXT "a call may lose memory"

// One way for the client to call an operation.
typedef struct CallCase {
  size_t index;
  const Operation *operation; // the problem's
  const char *name;
  const char *label;            // the start of the names of its locations
  Routine *routine[SIDE_COUNT]; // Super's is NULL for a new method, and if Sub is alone
  bool passes_other;            // an object parameter is not the receiver
} CallCase;

// What a plan can change about the model.
typedef struct Modelling {
  bool suspends; // a recursion that relinks is treated like any other
} Modelling;

typedef struct Model {
  const SubtypeProblem *problem;
  const Correspondence *correspondence;
  Modelling modelling;
  ProgramCopy *lowered;  // the problem's program after the passes
  GPtrArray *call_cases; // CallCase: the constructors, then the methods
  GPtrArray *relations;  // Routine, by SubtypeClaim.relations; each faults unless it holds
  GPtrArray *routines;   // all Routines
  GPtrArray *variables;  // ProgramVariable
  GPtrArray *fields;     // HeapField
  size_t data_classes;   // at least 1
  GStringChunk *strings;
} Model;

// `correspondence` decides which data fields form a class. It must outlive the model.
// `earlier` is another model of the problem, whose passes need not be run again, or NULL.
Model *model_new(const SubtypeProblem *problem, const Correspondence *correspondence,
                 Modelling modelling, const Model *earlier);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

// A string that lives as long as the model.
const char *model_string(const Model *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The data argument that stands for a constant. Finds the variable, or adds it.
ProgramVariable *model_constant(Model *model, int64_t value);

// Of a field that the claim or the correspondence names.
HeapField *model_heap_field(const Model *model, Side side, const Field *declared);
// The root that is to the receiver what this one is to the client's other object.
ProgramVariable *model_receiver_root(const Model *model, const ProgramVariable *other);

// The root at which a path from one of the client's objects leaves the objects, and in `used` how
// many fields lead there. NULL if the path ends at an object or passes a null one.
ProgramVariable *model_path_root(const Model *model, Side side, Holder holder, const Path *path,
                                 size_t *used);

// The field of the other side in the same data class, or NULL.
const HeapField *model_data_partner(const Model *model, const HeapField *field);

// Whether nothing may be kept of how the data of a class compare (Field.is_per_call).
bool model_class_is_per_call(const Model *model, size_t data_class);

// Whether Super has any state. If not, and all of Sub's methods are new, Sub is analysed alone: the
// claim is that it never faults, and that each of its calls ends.
bool model_has_reference(const Model *model);

// Whether some statement passes the test.
bool call_case_has(const CallCase *call_case, StatementTest *test);
bool model_side_has(const Model *model, Side side, StatementTest *test);
bool model_has(const Model *model, StatementTest *test);

// How many of the client's objects the call may involve: the receiver, and one passed or returned.
size_t call_case_holders(const CallCase *call_case);

// The argument at this position, which both routines read.
static inline const ProgramVariable *call_case_parameter(const CallCase *call_case,
                                                         guint position) {
  return call_case->routine[SIDE_SUB]->parameters->pdata[position];
}

// As Super's method names it, if the call case is not NULL and has this argument.
const char *call_case_argument_name(const CallCase *call_case, const ProgramVariable *argument);

// "a" for Super and "b" for Sub: the prefix of that side's predicates.
const char *side_letter(Side side);
