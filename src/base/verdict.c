#include "base/verdict.h"

static const struct {
  const char *name;
  int exit_status;
  Style style;
} verdicts[] = {
    [VERDICT_PROVED] = {"proved", 0, STYLE_GREEN},    [VERDICT_PASSED] = {"passed", 0, STYLE_GREEN},
    [VERDICT_UNKNOWN] = {"unknown", 3, STYLE_YELLOW}, [VERDICT_ALARM] = {"alarm", 1, STYLE_RED},
    [VERDICT_REFUTED] = {"refuted", 1, STYLE_RED},    [VERDICT_ERROR] = {"error", 2, STYLE_RED},
};

const char *verdict_name(Verdict verdict) {
  return verdicts[verdict].name;
}

int verdict_exit_status(Verdict verdict) {
  g_assert(verdict != 0);
  return verdicts[verdict].exit_status;
}

Style verdict_style(Verdict verdict) {
  return verdicts[verdict].style;
}
