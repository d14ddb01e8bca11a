// The order of the passes.
#include "ir/passes/passes.h"

#include "base/each.h"
#include "ir/passes/inline.h"
#include "ir/passes/memory.h"
#include "ir/passes/objects.h"
#include "ir/passes/restrict.h"
#include "ir/passes/scalarize.h"
#include "ir/passes/simplify.h"
#include "ir/passes/stream_texts.h"
#include "ir/passes/values.h"

const Pass memory_passes[] = {
    {"destructions", count_destructions},
    {"globals", embed_globals},
    {"sharpen", sharpen_drivers},
    {"strings", abstract_strings},
    {"addresses", remove_addresses},
    {"unset values", flag_unset_values},
    {"tracked string", track_one_string},
    {"keys", compare_keys},
    {"decrements", sink_decrements},
    {"widths", remove_widths},
    {NULL, NULL},
};

const Pass object_passes[] = {
    {"real clients", allow_for_real_clients},
    {"iterators", keep_iterators_in_place},
    {"monomorphize", monomorphize},
    {"sharpen", sharpen_drivers},
    {"unset values", flag_unset_values},
    {"foreign values", excuse_foreign_values},
    {"keys", compare_keys},
    {"counting loops", demand_ends_of_counting_loops},
    {"countdowns", stop_countdowns},
    {"decrements", sink_decrements},
    {"widths", remove_widths},
    {NULL, NULL},
};

const Pass core_passes[] = {
    {"restrict", restrict_to_core},   {"inline", inline_entries},
    {"simplify", simplify_entries}, // so that no object is followed down a branch that is decided
    {"scalarize", scalarize_objects}, {"simplify", simplify_entries},
    {"texts", stream_texts},          {NULL, NULL},
};

void passes_run(const Pass *passes, Program *program, SubtypeClaim *claim) {
  for (const Pass *pass = passes; pass->name; pass++)
    pass->run(program, claim);
}

static void add_methods(GPtrArray *functions, const GPtrArray *operations) {
  FOR_EACH (const Operation, operation, operations)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (operation->method[side])
        g_ptr_array_add(functions, (gpointer)operation->method[side]);
}

GPtrArray *claim_entry_functions(const SubtypeClaim *claim) {
  GPtrArray *functions = g_ptr_array_new();
  add_methods(functions, claim->interface->constructors);
  add_methods(functions, claim->interface->methods);
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    g_ptr_array_add(functions, (gpointer)relation->holds);
  return functions;
}
