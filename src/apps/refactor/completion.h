// The ways in which a piece of a rule can end.
#pragma once

typedef enum Completion {
  COMPLETION_NORMAL, // an abstract statement has the first five
  COMPLETION_RETURN,
  COMPLETION_THROW,
  COMPLETION_BREAK,
  COMPLETION_CONTINUE,
  COMPLETION_FAULT,   // also a break or continue that has no loop to leave
  COMPLETION_REQUIRE, // a `require` failed
  COMPLETION_ENDLESS,
  COMPLETION_CUT,     // the run was not followed to its end
  COMPLETION_RUNNING, // a loop is ready for its next round
} Completion;

enum { ELEMENT_COMPLETIONS = COMPLETION_CONTINUE + 1, COMPLETION_COUNT = COMPLETION_RUNNING + 1 };
