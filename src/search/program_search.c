// A whole program as a System, whose moves are the values of its free choices. A run also pauses
// now and then, so that one that never ends can be seen to repeat itself, or to lose a block.
#include "search/program_search.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "search/choices.h"
#include "search/sampler.h"
#include "search/strategies.h"

// In statements run and words copied.
enum { QUICK_WORK = 1 << 18, DEEP_WORK = 1 << 26, SHRINK_WORK = 1 << 24, QUEUE_WORDS = 1 << 24 };
enum { STRETCH = 1 << 10, SAMPLE_STRETCH = 61, SAMPLE_WORK = 1 << 15 };
enum { QUICK_RUNS = 60, DEEP_RUNS = 20000, SAMPLE_RUNS = 24 };
enum { SHORT_LENGTH = 480, LONG_LENGTH = 16000 }; // in choices
enum { MAX_RETRIES = 6 };
enum { BREADTH_VALUES = 4 }; // of a choice that has no complete list

typedef struct ProgramMove {
  Value value;
  Type type; // TYPE_VOID for the move after a pause
} ProgramMove;

typedef struct ProgramSystem {
  System system;
  ProgramRunner *runner;
  GPtrArray *functions;
  GHashTable *choices; // Statement -> ChoiceValues
  GArray *constants;
  Sampler sampler;
  uint32_t style;
  size_t wind_up;    // after so many moves most choices are 0, which lets the loops end
  uint64_t run_work; // for one random run
  uint64_t run_deadline;
  uint64_t stretch;
  RunStatus pause; // to a random run, a pause is a move like any other
  uint64_t work;
  bool has_failed;
  GArray *failing;        // ProgramMove
  uint64_t failing_steps; // by which it fails
  ProgramSearch *result;
  RunVisitor *visit;
  void *context;
} ProgramSystem;

static ProgramSystem *program_system(System *system) {
  return (ProgramSystem *)system;
}

// ---- Moves

static RunStatus advance(ProgramSystem *self) {
  ProgramRun *run = self->system.state;
  const uint64_t before = run->machine->steps;
  const Status status = program_run_advance(run, self->stretch + 2 * run->heap->length);
  self->work += run->machine->steps - before + 2 * run->heap->length + 16 * run->machine->depth;
  if (!self->result->type_pun)
    self->result->type_pun = run->machine->type_pun;
  if (status == STATUS_REQUIRE) // no input does this, so it is no run
    return RUN_OVER;
  self->has_failed = status == STATUS_FAULTED || program_run_collect(self->runner, run);
  self->system.has_news = self->has_failed;
  if (self->has_failed || status == STATUS_RETURNED || status == STATUS_THREW)
    return RUN_OVER;
  if (self->visit)
    self->visit(run, self->context);
  if (status == STATUS_CHOOSING || status == STATUS_RUNNING)
    return status == STATUS_CHOOSING ? RUN_WAITING : self->pause;
  if (!self->result->abandoned) {
    self->result->abandoned = run->machine->ending.statement;
    self->result->abandoned_for = status;
  }
  return RUN_OVER;
}

static RunStatus start(System *system) {
  program_run_start(program_system(system)->runner, system->state);
  return advance(program_system(system));
}

static bool is_choosing(const ProgramRun *run) {
  return run->machine->ending.status == STATUS_CHOOSING;
}

static RunStatus apply(System *system, const void *move) {
  ProgramRun *run = system->state;
  if (is_choosing(run))
    machine_choose(run->machine, ((const ProgramMove *)move)->value);
  return advance(program_system(system));
}

static void record(System *system, const GArray *moves) {
  ProgramSystem *self = program_system(system);
  g_array_set_size(self->failing, 0);
  FOR_EACH_VALUE (const ProgramMove, move, moves)
    if (move->type.kind != TYPE_VOID)
      g_array_append_vals(self->failing, move, 1);
  self->failing_steps = ((ProgramRun *)system->state)->machine->steps;
  system->is_settled = !self->visit;
}

static const ChoiceValues *values_of_choice(ProgramSystem *self) {
  const Machine *machine = ((ProgramRun *)self->system.state)->machine;
  const Statement *choice = machine_next(machine);
  if (!g_hash_table_contains(self->choices, choice))
    g_hash_table_insert(
        self->choices, (gpointer)choice,
        choice_values_new(self->functions, machine->frames[machine->depth - 1].method, choice));
  return g_hash_table_lookup(self->choices, choice);
}

// ---- Breadth-first search

static Fingerprint canonicalize(System *system) {
  const ProgramRun *run = system->state;
  Fingerprint print = {0};
  fingerprint_add(&print, is_choosing(run));
  heap_fingerprint(run->heap, &print);
  machine_fingerprint(run->machine, &print);
  return print;
}

static bool list_moves(System *system, GArray *moves) {
  if (!is_choosing(system->state)) {
    g_array_append_vals(moves, &(ProgramMove){0}, 1);
    return true;
  }
  const ChoiceValues *choice = values_of_choice(program_system(system));
  FOR_EACH_VALUE (const Value, value, choice->values)
    if (choice->is_complete || value_index < BREADTH_VALUES)
      g_array_append_vals(moves, &(ProgramMove){*value, program_run_choice_type(system->state)}, 1);
  return choice->is_complete;
}

static size_t state_size(const void *state) {
  return ((const ProgramRun *)state)->heap->length;
}

// ---- Random runs

static void draw_style(System *system, size_t length) {
  ProgramSystem *self = program_system(system);
  self->wind_up = length / 8;
  self->run_deadline = self->work + self->run_work;
  sampler_draw_style(&self->sampler);
  self->style = g_rand_int(self->sampler.random);
}

// Most choices decide whether a loop goes on. So in each run, each place has odds of its own for 0.
static bool draws_zero(ProgramSystem *self) {
  const Machine *machine = ((ProgramRun *)self->system.state)->machine;
  Fingerprint place = {0};
  fingerprint_add(&place, self->style);
  for (size_t frame = 0; frame < MIN(machine->depth, 16); frame++)
    fingerprint_add(&place, machine->frames[frame].statement);
  static const size_t percentages[] = {3, 12, 25, 40, 50, 50, 70, 90};
  return sampler_below(&self->sampler, 100) < percentages[place.high % G_N_ELEMENTS(percentages)];
}

static ProgramMove draw_choice(ProgramSystem *self) {
  if (!is_choosing(self->system.state))
    return (ProgramMove){0};
  const Type type = program_run_choice_type(self->system.state);
  const ChoiceValues *choice = values_of_choice(self);
  if (self->system.run->len >= self->wind_up ? sampler_below(&self->sampler, 4) > 0
                                             : draws_zero(self))
    return (ProgramMove){0, type};
  if (!choice->is_complete && sampler_below(&self->sampler, 2))
    return (ProgramMove){sampler_value(&self->sampler, type), type};
  return (ProgramMove){g_array_index(choice->values, Value,
                                     1 + sampler_below(&self->sampler, choice->values->len - 1)),
                       type};
}

// A move that ends the run is taken back, or few runs would get past a menu.
static bool draw_move(System *system, size_t failures, void *move) {
  ProgramSystem *self = program_system(system);
  *(ProgramMove *)move = draw_choice(self);
  return self->work < self->run_deadline &&
         failures < (system->run->len < self->wind_up ? MAX_RETRIES : 1);
}

static void walk(ProgramSystem *self, size_t runs, size_t length, uint64_t run_work,
                 uint64_t work) {
  self->pause = RUN_WAITING;
  self->run_work = run_work;
  const WalkCounts counts = explore_randomly(&self->system, runs, length, work);
  self->result->random_runs += counts.runs;
  self->result->longest = MAX(self->result->longest, counts.longest);
}

// ---- Shrinking

static bool get_value(const void *move, size_t index, MoveValue *value) {
  const ProgramMove *choice = move;
  *value = (MoveValue){choice->value, PARAMETER_INT, choice->type};
  return index == 0;
}

static void set_value(void *move, G_GNUC_UNUSED size_t index, Value value) {
  ((ProgramMove *)move)->value = value;
}

// Moves that were dropped shift the others, so each is fitted to the choice that it meets.
static bool reproduces(System *system, GArray *moves) {
  ProgramSystem *self = program_system(system);
  ProgramRun *run = system->state;
  guint used = 0;
  for (RunStatus status = start(system); status != RUN_OVER;) {
    if (run->machine->steps > 2 * self->failing_steps || (is_choosing(run) && used == moves->len))
      return false;
    ProgramMove *move = is_choosing(run) ? &g_array_index(moves, ProgramMove, used++) : NULL;
    if (move) {
      move->type = program_run_choice_type(run);
      move->value =
          move->type.kind == TYPE_BOOL ? move->value != 0 : type_wrap(move->type, move->value);
    }
    status = apply(system, move);
  }
  g_array_set_size(moves, used);
  return self->has_failed && run->machine->ending.status != STATUS_REQUIRE;
}

// NULL unless the moves in `failing` make a run fail.
static ProgramFailure *replay(ProgramSystem *self) {
  if (!reproduces(&self->system, self->failing))
    return NULL;
  g_autoptr(GArray) values = g_array_new(false, false, sizeof(Value));
  FOR_EACH_VALUE (const ProgramMove, move, self->failing)
    g_array_append_val(values, move->value);
  g_autoptr(ProgramFailure) failure =
      failure_replay(self->runner, values, ((ProgramRun *)self->system.state)->machine->steps);
  if (!failure || !failure->unsupported)
    return g_steal_pointer(&failure);
  self->result->abandoned = failure->unsupported;
  self->result->abandoned_for = STATUS_UNSUPPORTED;
  return NULL;
}

// ---- The whole search

static void *copy_state(const void *state) {
  return program_run_copy(state);
}

static void assign_state(void *state, const void *from) {
  program_run_assign(state, from);
}

static void program_system_init(ProgramSystem *self, const Program *program, const Function *entry,
                                Budget *budget) {
  *self = (ProgramSystem){
      .system = {.move_size = sizeof(ProgramMove),
                 .state = program_run_new(),
                 .work = &self->work,
                 .budget = budget,
                 .start = start,
                 .apply = apply,
                 .record = record,
                 .copy_state = copy_state,
                 .assign_state = assign_state,
                 .free_state = (GDestroyNotify)program_run_free,
                 .canonicalize = canonicalize,
                 .list_moves = list_moves,
                 .state_size = state_size,
                 .draw_style = draw_style,
                 .draw_move = draw_move,
                 .get_value = get_value,
                 .set_value = set_value,
                 .reproduces = reproduces,
                 .takes_back = true,
                 .longest_round = 6},
      .runner = program_runner_new(program, entry),
      .functions = call_graph_from(entry),
      .choices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)choice_values_free),
      .constants = g_array_new(false, false, sizeof(Value)),
      .stretch = STRETCH,
      .pause = RUN_PAUSED,
      .failing = g_array_new(false, false, sizeof(ProgramMove)),
      .result = g_new0(ProgramSearch, 1)};
  FOR_EACH (const Function, function, self->functions)
    function_list_constants(function, self->constants);
  self->sampler = sampler_new(1, self->constants);
  system_init(&self->system);
}

// Returns the result.
static ProgramSearch *program_system_clear(ProgramSystem *self) {
  system_clear(&self->system);
  program_run_free(self->system.state);
  sampler_clear(&self->sampler);
  program_runner_free(self->runner);
  g_ptr_array_unref(self->functions);
  g_hash_table_unref(self->choices);
  g_array_unref(self->constants);
  g_array_unref(self->failing);
  return self->result;
}

ProgramSearch *program_search_run(const Program *program, const Function *entry, Effort effort,
                                  Budget *budget) {
  ProgramSystem self;
  program_system_init(&self, program, entry, budget);
  System *system = &self.system;
  const bool is_quick = effort == EFFORT_QUICK;
  const uint64_t work = is_quick ? QUICK_WORK : DEEP_WORK;
  const Coverage coverage = explore_breadth_first(
      system, (BreadthLimits){.most_depth = SIZE_MAX, .work = work, .room = QUEUE_WORDS}, NULL);
  self.result->is_exhaustive = coverage.closed && !system->is_settled && !self.result->abandoned;
  self.result->states = coverage.states + 1;
  self.result->depth = coverage.depth;
  if (!coverage.closed && g_hash_table_size(self.choices) > 0) {
    walk(&self, is_quick ? QUICK_RUNS : DEEP_RUNS, SHORT_LENGTH, QUICK_WORK / 4, work);
    walk(&self, is_quick ? 0 : DEEP_RUNS, LONG_LENGTH, work / 16, work / 2);
  }
  if (system->is_settled) {
    shrink_run(system, self.failing, SHRINK_WORK);
    self.result->failure = replay(&self);
  }
  return program_system_clear(&self);
}

ProgramSearch *program_search_follow(const Program *program, const Function *entry,
                                     const GArray *choices) {
  ProgramSystem self;
  program_system_init(&self, program, entry, NULL);
  FOR_EACH_VALUE (const Value, value, choices)
    g_array_append_vals(self.failing, &(ProgramMove){.value = *value}, 1);
  self.failing_steps = DEEP_WORK;
  self.result->failure = replay(&self);
  return program_system_clear(&self);
}

void program_search_free(ProgramSearch *search) {
  if (!search)
    return;
  failure_free(search->failure);
  g_free(search);
}

void program_search_sample(const Program *program, const Function *entry, RunVisitor *visit,
                           void *context) {
  ProgramSystem self;
  program_system_init(&self, program, entry, NULL);
  self.stretch = SAMPLE_STRETCH;
  self.visit = visit;
  self.context = context;
  walk(&self, SAMPLE_RUNS, SHORT_LENGTH, SAMPLE_WORK, (uint64_t)SAMPLE_RUNS * SAMPLE_WORK);
  program_search_free(program_system_clear(&self));
}
