// Replays the schedule of a race statement by statement, and writes down what each thread does.
#include "report/parts.h"
#include "run/describe.h"

#include <inttypes.h>

enum { REPORT_WORK = 1000 * 1000 * 1000, WIDEST_LINE = 56, MAX_OUTCOMES_SHOWN = 6 };

// A source line that a thread runs, or a remark such as "returns d1".
typedef struct ScheduleEvent {
  size_t thread;
  Location location;
  char *remark;
} ScheduleEvent;

typedef struct RaceTrace {
  const Race *race;
  GArray *events;            // ScheduleEvent
  GPtrArray *later;          // strings: each call of the suffix, with what Sub did
  char *outcome;             // Sub's, if it does not fail
  GPtrArray *super_outcomes; // strings, likewise
  char *summary;
} RaceTrace;

static void clear_event(gpointer event) {
  g_free(((ScheduleEvent *)event)->remark);
}

static void remark(const RaceTrace *trace, size_t thread, char *text) {
  ScheduleEvent event = {.thread = thread};
  event.remark = text;
  g_array_append_val(trace->events, event);
}

// Statements of one line that run without a switch are shown once.
static void note_line(const RaceTrace *trace, size_t thread, Location location) {
  GArray *events = trace->events;
  const ScheduleEvent *last =
      events->len > 0 ? &g_array_index(events, ScheduleEvent, events->len - 1) : NULL;
  if (last && last->thread == thread && last->location.source == location.source &&
      last->location.line == location.line)
    return;
  ScheduleEvent event = {thread, location, NULL};
  g_array_append_val(events, event);
}

static char *describe_observation(const TestSide *side, const Call *call, const CallEnd *ending) {
  return describe_ending(side->pair->problem->program, ending,
                         call->operation->method[side->side]->result, NULL, NULL);
}

static char *describe_call(const TestSide *side, const Call *call, const CallEnd *ending) {
  g_autofree char *outcome = describe_observation(side, call, ending);
  GString *text = g_string_new(NULL);
  call_format(side->pair->problem, call, text);
  g_string_append_printf(text, " %s", outcome);
  return g_string_free(text, FALSE);
}

static bool is_shared(const Statement *statement) {
  return statement->kind == STATEMENT_LOAD || statement->kind == STATEMENT_STORE ||
         statement->kind == STATEMENT_FREE || statement->kind == STATEMENT_LOCK;
}

static void replay_statement(RaceTrace *trace, const TestSide *side, World *world, size_t thread) {
  const Call *call = sequence_at(side->scenario->threads[thread], world->finished[thread]);
  const Machine *machine = world->machines[thread];
  if (machine->depth == 0) {
    GString *text = g_string_new(NULL);
    call_format(side->pair->problem, call, text);
    remark(trace, thread, g_string_free(text, FALSE));
  }
  world_prepare(side, world, thread);
  const Statement *statement = machine_next(machine);
  Status status = world_step(side, world, thread);
  bool has_failed = status == STATUS_FAULTED || status == STATUS_REQUIRE;
  if (is_shared(statement) || has_failed)
    note_line(trace, thread, statement->location);
  if (status == STATUS_RUNNING)
    return;
  g_autofree char *outcome = describe_observation(side, call, &machine->ending);
  remark(trace, thread, g_strconcat("=> ", outcome, NULL));
  if (has_failed) {
    g_autofree char *what = describe_call(side, call, &machine->ending);
    trace->summary = g_strdup_printf("in thread %zu, %s", thread + 1, what);
  }
}

// Shows where each thread that cannot end is stuck.
static void note_stuck_threads(RaceTrace *trace, const TestSide *side, World *world) {
  for (size_t thread = 0; thread < side->scenario->thread_count; thread++) {
    if (world_thread_is_done(side, world, thread))
      continue;
    if (world->machines[thread]->depth == 0) {
      remark(trace, thread, g_strdup("(has yet to make a call)"));
      continue;
    }
    note_line(trace, thread, machine_next(world->machines[thread])->location);
    remark(trace, thread,
           g_strdup(world_is_blocked(world, thread) ? "=> waits for a lock" : "=> goes on"));
  }
  trace->summary = g_strdup(trace->race->failure == FAILURE_DEADLOCK
                                ? "the threads deadlock"
                                : "the threads reach a state from which no schedule ends them");
}

// All that the client sees, from a world whose threads are done.
static char *describe_outcome(const TestSide *side, World *world, GPtrArray *later) {
  const Scenario *scenario = side->scenario;
  GString *text = g_string_new(NULL);
  for (size_t thread = 0; thread < scenario->thread_count; thread++)
    for (size_t i = 0; i < scenario->threads[thread]->len; i++) {
      Observation seen = world->observations[thread][i];
      g_autofree char *call = describe_call(side, sequence_at(scenario->threads[thread], i),
                                            &(CallEnd){.status = seen.status, .value = seen.value});
      g_string_append_printf(text, "%s%s", i > 0 ? ", " : thread > 0 ? " || " : "", call);
    }
  for (size_t i = 0; i < scenario->suffix->len; i++) {
    CallEnd ending = world_call(side, world, sequence_at(scenario->suffix, i));
    g_autofree char *call = describe_call(side, sequence_at(scenario->suffix, i), &ending);
    g_string_append_printf(text, "%s%s", i > 0 ? ", " : "; then ", call);
    bool has_ended = ending.status == STATUS_RETURNED || ending.status == STATUS_THREW;
    if (later && (has_ended || !ending.statement)) {
      g_ptr_array_add(later, g_steal_pointer(&call));
    } else if (later) {
      GString *line = g_string_append(g_string_new(call), " at ");
      source_line_format(ending.statement->location, line);
      g_ptr_array_add(later, g_string_free(line, FALSE));
    }
    if (!has_ended)
      break;
  }
  return g_string_free(text, FALSE);
}

static void list_super_outcomes(RaceTrace *trace, RaceChecker *checker, const PairState *start) {
  TestSide side = {checker->pair, trace->race->scenario, SIDE_SUPER};
  g_autoptr(Behaviour) super =
      interleave(checker->interleaver, &side, start, GRANULARITY_REDUCED, false);
  for (size_t i = 0; i < super->final_states->len; i++) {
    g_autofree char *outcome =
        describe_outcome(&side, g_array_index(super->final_states, FinalState, i).world, NULL);
    if (!g_ptr_array_find_with_equal_func(trace->super_outcomes, outcome, g_str_equal, NULL))
      g_ptr_array_add(trace->super_outcomes, g_steal_pointer(&outcome));
  }
}

static RaceTrace *race_trace_new(const Race *race) {
  RaceTrace *trace = g_new(RaceTrace, 1);
  *trace = (RaceTrace){.race = race,
                       .events = g_array_new(FALSE, FALSE, sizeof(ScheduleEvent)),
                       .later = g_ptr_array_new_with_free_func(g_free),
                       .super_outcomes = g_ptr_array_new_with_free_func(g_free)};
  g_array_set_clear_func(trace->events, clear_event);
  g_autoptr(RaceChecker) checker = race_checker_new(race->problem, race->oracle, REPORT_WORK, NULL);
  race_checker_run_prefix(checker, race->scenario->prefix);
  g_autoptr(PairState) start = pair_state_copy(checker->pair->state);
  TestSide side = {checker->pair, race->scenario, SIDE_SUB};
  g_autoptr(World) world = world_new(&side, start);
  for (size_t i = 0; i < race->schedule->len; i++) {
    Turn turn = g_array_index(race->schedule, Turn, i);
    for (; turn.statements > 0; turn.statements--)
      replay_statement(trace, &side, world, turn.thread);
  }
  if (race->failure == FAILURE_NONE || race->scenario->suffix->len > 0) {
    trace->outcome = describe_outcome(&side, world, trace->later);
    trace->summary =
        g_strdup_printf("%s cannot have the outcome: %s",
                        race->problem->interface->classes[SIDE_SUPER]->name, trace->outcome);
    list_super_outcomes(trace, checker, start);
  } else if (!trace->summary) {
    note_stuck_threads(trace, &side, world);
  }
  return trace;
}

static void race_trace_free(RaceTrace *trace) {
  g_array_unref(trace->events);
  g_ptr_array_unref(trace->later);
  g_ptr_array_unref(trace->super_outcomes);
  g_free(trace->outcome);
  g_free(trace->summary);
  g_free(trace);
}

static char *event_text(const ScheduleEvent *event) {
  if (event->remark)
    return g_strdup(event->remark);
  g_autofree char *line = location_line_text(event->location);
  g_strdelimit(g_strstrip(line), "\t", ' ');
  bool is_cut = g_utf8_strlen(line, -1) > WIDEST_LINE;
  if (is_cut)
    *g_utf8_offset_to_pointer(line, WIDEST_LINE - 3) = '\0';
  return g_strdup_printf("%4" PRIu32 ": %s%s", event->location.line, line, is_cut ? "..." : "");
}

static void format_schedule(const RaceTrace *trace, const char *indent, GString *out) {
  size_t threads = trace->race->scenario->thread_count;
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (size_t thread = 0; thread < threads; thread++)
    g_ptr_array_add(cells, g_strdup_printf("thread %zu", thread + 1));
  FOR_EACH_VALUE (const ScheduleEvent, event, trace->events)
    for (size_t thread = 0; thread < threads; thread++)
      g_ptr_array_add(cells, thread == event->thread ? event_text(event) : g_strdup(""));
  table_format(cells, threads, TABLE_GAP, indent, out);
}

static void report_trace(const RaceTrace *trace, const char *indent, Report *report) {
  GString *out = report->text;
  const Race *race = trace->race;
  const Record *const *classes = race->problem->interface->classes;
  g_autofree char *deeper = g_strconcat(indent, "  ", NULL);
  g_autoptr(GString) calls = g_string_new(NULL);
  sequence_format(race->problem, race->scenario->prefix, calls);
  if (calls->len > 0)
    g_string_append_printf(out, "%sfirst: %s\n", deeper, calls->str);
  format_schedule(trace, deeper, out);
  for (size_t i = 0; i < trace->later->len; i++)
    g_string_append_printf(out, "%sthen: %s\n", deeper, (const char *)trace->later->pdata[i]);
  if (trace->outcome) {
    g_string_append_printf(out, "%s%s has the outcome\n%s%s\n%sbut %s has only\n", indent,
                           classes[SIDE_SUB]->name, deeper, trace->outcome, indent,
                           classes[SIDE_SUPER]->name);
    for (size_t i = 0; i < trace->super_outcomes->len && i < MAX_OUTCOMES_SHOWN; i++)
      g_string_append_printf(out, "%s%s\n", deeper, (const char *)trace->super_outcomes->pdata[i]);
    if (trace->super_outcomes->len > MAX_OUTCOMES_SHOWN)
      g_string_append_printf(out, "%sand %u more\n", deeper,
                             trace->super_outcomes->len - MAX_OUTCOMES_SHOWN);
  } else {
    g_string_append_printf(out, "%sOn %s, %s. No schedule makes %s fail.\n", indent,
                           classes[SIDE_SUB]->name, trace->summary, classes[SIDE_SUPER]->name);
  }
  scenario_format(race->problem, race->scenario, g_string_truncate(calls, 0));
  report_replay_command(calls->str, race->asked, indent, report);
}

static void format_event_json(const ScheduleEvent *event, GString *json) {
  json_begin_object(json, NULL);
  json_integer(json, "thread", (int64_t)event->thread + 1);
  if (event->remark)
    json_string(json, "event", event->remark);
  location_format_json(event->location, false, json);
  json_end_object(json);
}

static void format_trace_json(const RaceTrace *trace, const char *key, GString *json) {
  const Race *race = trace->race;
  const Scenario *scenario = race->scenario;
  json_begin_object(json, key);
  json_string(json, "reason", race_reason(race));
  sequence_format_json(scenario->prefix, json);
  json_begin_array(json, "threads");
  for (size_t thread = 0; thread < scenario->thread_count; thread++)
    calls_format_json(scenario->threads[thread], 0, NULL, json);
  json_end_array(json);
  calls_format_json(scenario->suffix, 0, "after", json);
  json_string(json, "oracle", oracle_name(race->oracle));
  json_string(json, "summary", trace->summary);
  g_autoptr(GString) run = g_string_new(NULL);
  scenario_format(race->problem, scenario, run);
  json_string(json, "run", run->str);
  json_begin_array(json, "schedule");
  for (size_t i = 0; i < trace->events->len; i++)
    format_event_json(&g_array_index(trace->events, ScheduleEvent, i), json);
  json_end_array(json);
  json_end_object(json);
}

char *report_race(const Race *race, const char *indent, const char *key, GString *json,
                  Report *report) {
  RaceTrace *trace = race_trace_new(race);
  report_trace(trace, indent, report);
  format_trace_json(trace, key, json);
  char *summary = g_steal_pointer(&trace->summary);
  race_trace_free(trace);
  return summary;
}

void report_concurrent_bounds(const SubtypeProblem *problem, const RaceResult *result,
                              Report *report) {
  json_begin_object(report->json, "concurrent_bounds");
  json_begin_array(report->json, "exhaustive");
  for (size_t i = 0; i < result->coverage->len; i++) {
    RaceCoverage shape = g_array_index(result->coverage, RaceCoverage, i);
    g_string_append_printf(
        report->text, "  tested: %zu threads of %s%zu call%s, after all prefixes of %zu call%s\n",
        shape.threads, shape.calls > 1 ? "up to " : "", shape.calls, shape.calls > 1 ? "s" : "",
        shape.prefix, shape.prefix == 1 ? "" : "s");
    json_begin_object(report->json, NULL);
    json_integer(report->json, "threads", (int64_t)shape.threads);
    json_integer(report->json, "calls", (int64_t)shape.calls);
    json_integer(report->json, "prefix", (int64_t)shape.prefix);
    json_end_object(report->json);
  }
  json_end_array(report->json);
  g_string_append_printf(report->text,
                         "  tested: %zu concurrent tests (%zu random) with all interleavings and "
                         "%d calls afterwards, %zu states\n",
                         result->tests, result->random_tests, RACE_SUFFIX_DEPTH, result->states);
  if (result->excused > 0)
    g_string_append_printf(
        report->text, "  %zu of them show nothing, as the supertype can fail%s\n", result->excused,
        interface_takes(problem->interface, PARAMETER_NODE) ? " or a node can leave it" : "");
  if (result->incomplete > 0)
    g_string_append_printf(report->text, "  %zu of them had too many states, and were cut short\n",
                           result->incomplete);
  json_integer(report->json, "tests", (int64_t)result->tests);
  json_integer(report->json, "random_tests", (int64_t)result->random_tests);
  json_integer(report->json, "excused", (int64_t)result->excused);
  json_integer(report->json, "incomplete", (int64_t)result->incomplete);
  json_integer(report->json, "states", (int64_t)result->states);
  json_end_object(report->json);
}
