// One run of a whole program, which stops at each free choice.
#pragma once

#include "run/machine.h"

// What the runs of one program share.
typedef struct ProgramRunner ProgramRunner;

ProgramRunner *program_runner_new(const Program *program, const Function *entry);
void program_runner_free(ProgramRunner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramRunner, program_runner_free)

typedef struct ProgramRun {
  Machine *machine;
  Heap *heap;
} ProgramRun;

ProgramRun *program_run_new(void);
ProgramRun *program_run_copy(const ProgramRun *run);
void program_run_assign(ProgramRun *run, const ProgramRun *from);
void program_run_free(ProgramRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramRun, program_run_free)

void program_run_start(const ProgramRunner *runner, ProgramRun *run);

// Runs at most so many statements. Unlike machine_run it keeps the frames at `exit`, since what
// they reach is not lost; the status is then STATUS_THREW.
Status program_run_advance(ProgramRun *run, uint64_t steps);

// The type of the value that a run with STATUS_CHOOSING waits for.
Type program_run_choice_type(const ProgramRun *run);

// The first block from malloc that is not freed, and that nothing reaches; or 0.
Value program_run_find_lost(ProgramRunner *runner, ProgramRun *run);

// The same as a bool, after which garbage is gone and equal states have equal fingerprints.
bool program_run_collect(ProgramRunner *runner, ProgramRun *run);

// Appends the blocks (Value) that the frames' variables point to.
void program_run_list_roots(const ProgramRun *run, GArray *roots);
