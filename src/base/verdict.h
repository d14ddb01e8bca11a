// The answers that tvla3 gives, and their exit status.
#pragma once

#include "base/terminal.h"

// In rising order of precedence: of several verdicts, the greatest decides the exit status.
typedef enum Verdict {
  VERDICT_PROVED = 1, // so that a verdict that was never set is none
  VERDICT_PASSED,
  VERDICT_UNKNOWN,
  VERDICT_ALARM,
  VERDICT_REFUTED,
  VERDICT_ERROR,
} Verdict;

const char *verdict_name(Verdict verdict);
int verdict_exit_status(Verdict verdict);
Style verdict_style(Verdict verdict);
