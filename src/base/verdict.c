#include "base/verdict.h"

static const struct {
  const char *name;
  int exit_status;
} verdicts[] = {
    [VERDICT_PROVED] = {"proved", 0},   [VERDICT_PASSED] = {"passed", 0},
    [VERDICT_UNKNOWN] = {"unknown", 3}, [VERDICT_ALARM] = {"alarm", 1},
    [VERDICT_REFUTED] = {"refuted", 1}, [VERDICT_ERROR] = {"error", 2},
};

const char *verdict_name(Verdict verdict) {
  return verdicts[verdict].name;
}

int verdict_exit_status(Verdict verdict) {
  return verdicts[verdict].exit_status;
}
