// The log of `tvla3 tvla`, with the lines that scripts written for TVLA look for.
#pragma once

#include "engine/fixpoint.h"

// What TVLA says of inconsistent inputs and breaches, and its statistics.
void tvla_log_run(const Fixpoint *fixpoint, double load_seconds, GString *log);
