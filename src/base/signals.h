// What Ctrl-C, SIGTERM and their like do to the process. None leaves a temporary file behind.
#pragma once

#include <stdbool.h>

// From now on Ctrl-C asks the work to stop, and a second Ctrl-C ends the process, as does SIGTERM
// or SIGHUP.
void signals_catch(void);
// Whether the work has been asked to stop.
bool signals_interrupted(void);

// While this is set, SIGTERM and SIGHUP also ask the work to stop, and leave it a few seconds to
// report what it has.
void signals_defer_termination(bool defer);
// Whether such a signal has come.
bool signals_terminating(void);
// If so, ends the process by that signal.
void signals_finish(void);
