// What the plug-in exports. Each file is translated on its own, so the two sides share nothing.
#include "front/c/unit.h"

#include "base/plugin.h"

static Program *load(Sources *sources, const Source *reference, const Source *replacement,
                     const COptions *options, Diagnostics *diagnostics) {
  g_autoptr(Program) program = program_new();
  const int64_t exit =
      (int64_t)program_add_exception(program, (Exception){.name = "exits", .is_final = true});
  g_autoptr(CUnit) super = unit_new(program, sources, reference, exit, diagnostics);
  g_autoptr(CUnit) sub = unit_new(program, sources, replacement, exit, diagnostics);
  if (unit_parse(super, options, NULL) && unit_parse(sub, options, super))
    units_compare((CUnit *[]){[SIDE_SUPER] = super, [SIDE_SUB] = sub}, options);
  return program->claims->len > 0 ? g_steal_pointer(&program) : NULL;
}

PLUGIN_EXPORT const CFrontEnd c_plugin = {load};
