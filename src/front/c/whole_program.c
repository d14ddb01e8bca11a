// The claim about a side that has a `main`: no run of it faults, or loses a block.
#include "front/c/unit.h"

#include "ir/builder.h"
#include "ir/failing_allocations.h"
#include "ir/liveness.h"

static bool reads_arguments(const Function *main) {
  g_autoptr(Liveness) liveness = liveness_new(main);
  for (size_t local = 1; local <= main->parameter_count; local++)
    if (liveness_is_live(liveness, 0, local))
      return true;
  return false;
}

static const Function *write_entry(CUnit *unit, const Function *initialize, const Function *main) {
  Function *entry = program_add_function(unit->program, "start", NULL, main->location);
  entry->is_driver = true;
  Builder builder = builder_start(entry);
  g_autofree Operand *arguments = g_new(Operand, main->parameter_count + 1);
  for (size_t i = 0; i < main->parameter_count; i++)
    arguments[i] = operand_constant(main->locals[1 + i].type, 0);
  build_call(&builder, operand_none(), initialize, NULL);
  if (reads_arguments(main))
    build_unsupported(&builder, "a main that reads its arguments");
  build_call(&builder, operand_none(), main, arguments);
  builder.location = main->end;
  build_statement(&builder, STATEMENT_RETURN);
  builder_finish(&builder);
  return entry;
}

void unit_claim_safety(CUnit *unit, CXCursor main, const COptions *options) {
  const size_t errors = diagnostics_error_count(unit->diagnostics);
  unit->is_whole_program = true;
  const Function *function = unit_function(unit, main, NULL);
  const Function *initialize = unit_translate(unit);
  if (diagnostics_error_count(unit->diagnostics) > errors)
    return;
  if (options->malloc_fails)
    program_let_allocations_fail(function);
  Claim *claim = claim_new(CLAIM_SAFETY, function->location);
  claim->name = g_strdup(SAFETY_CLAIM_NAME);
  *claim->safety = (SafetyClaim){write_entry(unit, initialize, function), unit->obstacle,
                                 unit->obstacle_location, options->malloc_fails};
  g_ptr_array_add(unit->program->claims, claim);
}
