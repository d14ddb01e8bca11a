// Reads the %invariant and %brand lines of a %subtype claim.
#include "program/claim_subtype.h"

void read_formula_lines(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax) {
  (void)claim;
  for (size_t i = 0; i < syntax->lines->len; i++) {
    const Line *line = syntax->lines->pdata[i];
    if (line->kind == LINE_INVARIANT || line->kind == LINE_BRAND)
      diagnostics_error(front->diagnostics, line->location, "formulas are not supported yet");
  }
}
