// What the plug-in exports. Each side is translated on its own, so the two sides share nothing.
#include "front/c/unit.h"

#include "base/plugin.h"

static Program *load(Sources *sources, const GPtrArray *reference, const GPtrArray *replacement,
                     const COptions *options, Diagnostics *diagnostics) {
  g_autoptr(Program) program = program_new();
  if (!reference) {
    g_autoptr(CUnit) unit = unit_load(program, sources, replacement, options, NULL, diagnostics);
    const CXCursor main = unit ? unit_main(unit) : clang_getNullCursor();
    if (!clang_Cursor_isNull(main))
      unit_claim_safety(unit, main, options);
    return program->claims->len > 0 ? g_steal_pointer(&program) : NULL;
  }
  g_autoptr(CUnit) super = unit_load(program, sources, reference, options, NULL, diagnostics);
  g_autoptr(CUnit) sub =
      super ? unit_load(program, sources, replacement, options, super, diagnostics) : NULL;
  if (sub)
    units_compare((CUnit *[]){[SIDE_SUPER] = super, [SIDE_SUB] = sub}, options);
  return program->claims->len > 0 ? g_steal_pointer(&program) : NULL;
}

PLUGIN_EXPORT const CFrontEnd c_plugin = {load};
