// What the plug-in exports. Each side is translated on its own, so the two sides share nothing.
#include "front/c/unit.h"

#include "base/each.h"
#include "base/plugin.h"

static char *list_exports(CUnit *unit) {
  g_autoptr(GArray) exports = unit_exports(unit);
  GString *names = g_string_new(NULL);
  FOR_EACH_VALUE (const CXCursor, definition, exports)
    g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", unit_name(unit, *definition));
  return g_string_free(names, FALSE);
}

// Without a reference, a file runs from its `main` unless --method or --role asks for a client
// instead. With a client it is translated twice, so that its calls are made just as those of a pair
// are.
static Program *load(Sources *sources, const GPtrArray *reference, const GPtrArray *replacement,
                     const COptions *options, Diagnostics *diagnostics) {
  g_autoptr(Program) program = program_new();
  g_autoptr(CUnit) super =
      unit_load(program, sources, reference ? reference : replacement, options, NULL, diagnostics);
  if (!super)
    return NULL;
  const bool has_client =
      reference || c_options_name_operations(options) || (options->roles && options->roles[0]);
  const CXCursor main = has_client ? clang_getNullCursor() : unit_main(super);
  if (!clang_Cursor_isNull(main)) {
    unit_claim_safety(super, main, options);
  } else {
    g_autoptr(CUnit) sub = unit_load(program, sources, replacement, options, super, diagnostics);
    if (sub)
      units_claim((CUnit *[]){[SIDE_SUPER] = super, [SIDE_SUB] = sub}, options, !reference);
  }
  if (program->claims->len == 0 || diagnostics_error_count(diagnostics) > 0)
    return NULL;
  if (!reference)
    ((Claim *)program->claims->pdata[0])->exports = list_exports(super);
  return g_steal_pointer(&program);
}

PLUGIN_EXPORT const CFrontEnd c_plugin = {load};
