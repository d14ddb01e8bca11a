// The worklist algorithm. A location's turn applies each of its edges to each structure that has
// arrived or changed there since its last turn, and joins the results into the edges' targets.
//
// The order is TVLA's. Under the partial join that includes processing a structure which a later
// join has already replaced.
#include "engine/fixpoint.h"

#include "base/each.h"
#include "engine/dead_ends.h"
#include "engine/incompleteness.h"
#include "engine/store.h"
#include "engine/worker_pool.h"

enum {
  JOB_SIZE = 8,
  LEAST_SHARED_TURN = 32, // applications; fewer are not worth another thread's attention
  JOBS_BETWEEN_CHECKS = 16,
  NODES_PER_WORK = 8, // of focused structures, in a unit of the interlude
};
static const double SECONDS_BETWEEN_REPORTS = 0.2;

typedef struct Run {
  Fixpoint *result;
  const Analysis *analysis;
  FixpointOptions options;
  FlowGraph *graph;
  Code *code;
  Transformer *transformer;
  WorkerPool *pool;
  Site *sites;
  TransitionGraph *transition_graph;
  uint64_t *waiting; // the ranks of the locations that have pending structures
  size_t first_waiting_word;
  bool joining; // false while messages are checked again at the fixpoint
  bool met_dead_structure;
  size_t jobs;
  double started;
  double reported;
} Run;

static bool has_ended(const Run *run) {
  return run->result->ending != ENDED_AT_FIXPOINT;
}

static void end(Run *run, Ending ending) {
  if (!has_ended(run))
    run->result->ending = ending;
  worker_pool_cancel(run->pool);
}

static void clear_pending(void *pending) {
  structure_free(((Pending *)pending)->structure);
}

static Pending pending_member(const Site *site, size_t member) {
  return (Pending){structure_share(site->members.structures[member]), member,
                   site->states ? g_array_index(site->states, size_t, member) : NO_STATE};
}

static void add_pending(Run *run, size_t label, size_t member) {
  Site *site = &run->sites[label];
  if (!site->pending) {
    site->pending = g_array_sized_new(false, false, sizeof(Pending), JOB_SIZE);
    g_array_set_clear_func(site->pending, clear_pending);
    size_t rank = run->graph->vertices[label].rank;
    bits_add(run->waiting, rank);
    run->first_waiting_word = MIN(run->first_waiting_word, rank / 64);
  }
  Pending pending = pending_member(site, member);
  g_array_append_val(site->pending, pending);
}

static bool exceeds_bounds(const Analysis *analysis, const Structure *structure) {
  for (size_t i = 0; i < analysis->node_bounds->len; i++) {
    NodeBound bound = g_array_index(analysis->node_bounds, NodeBound, i);
    size_t count = 0;
    for (size_t node = 0; node < structure->node_count; node++)
      count += structure_get1(structure, bound.predicate, node) != KLEENE_FALSE;
    if (count > bound.most)
      return true;
  }
  return false;
}

static void record_step(Run *run, size_t from, const Edge *edge, Site *site, size_t member,
                        bool changed) {
  if (!site->states)
    site->states = g_array_new(false, false, sizeof(size_t));
  if (member == site->states->len) {
    size_t state = transition_graph_add_state(run->transition_graph);
    g_array_append_val(site->states, state);
  }
  size_t to = g_array_index(site->states, size_t, member);
  if (changed)
    transition_graph_set_structure(run->transition_graph, to, site->members.structures[member]);
  transition_graph_add_step(run->transition_graph, from, edge, to);
}

// Takes a structure that comes along an edge, or is initial if there is none.
static void arrive(Run *run, size_t from, const Edge *edge, Structure *structure) {
  Statistics *statistics = &run->result->statistics;
  if (run->analysis->settings.join == JOIN_CONCRETE && exceeds_bounds(run->analysis, structure)) {
    statistics->out_of_bounds++;
    structure_free(structure);
    return;
  }
  size_t label = edge ? edge->target : run->graph->entry;
  Site *site = &run->sites[label];
  size_t member = 0;
  statistics->arrivals++;
  Approach approach = APPROACH_PLAIN;
  if (structure->numbers && run->graph->vertices[label].is_loop_head)
    approach = edge && run->graph->closes_loop[edge->index] ? APPROACH_CLOSING_LOOP
                                                            : APPROACH_ENTERING_LOOP;
  bool changed = join_into(&run->code->join, &site->members, structure, approach, &member);
  if (run->transition_graph)
    record_step(run, from, edge, site, member, changed);
  if (!changed)
    return;
  site->changes++;
  statistics->changes++;
  statistics->most_nodes =
      MAX(statistics->most_nodes, site->members.structures[member]->node_count);
  add_pending(run, label, member);
  if (edge && run->options.limit_structures && statistics->changes > run->options.max_structures)
    end(run, ENDED_BY_STRUCTURE_LIMIT);
}

static void end_if_exhausted(Run *run, Exhaustion exhaustion) {
  if (exhaustion != EXHAUSTED_NOTHING && !has_ended(run)) {
    run->result->exhaustion = exhaustion;
    end(run, ENDED_BY_BUDGET);
  }
}

static void check_budget(Run *run) {
  end_if_exhausted(run, budget_check(run->options.budget));
}

static void take_breach(Run *run, const Edge *edge, Event *event) {
  Fixpoint *result = run->result;
  result->statistics.breaches++;
  if (!result->breach.edge)
    result->breach = (Breach){edge, event->constraint, g_steal_pointer(&event->structure),
                              g_steal_pointer(&event->updated)};
  if (run->analysis->settings.stop_at_breach)
    end(run, ENDED_BY_BREACH);
}

static void take_finding(Run *run, EventKind kind, Finding finding) {
  GArray *failed = run->result->failed_properties;
  for (size_t i = failed->len; kind == EVENT_FAILED_PROPERTY && i-- > 0;) {
    Finding *known = &g_array_index(failed, Finding, i);
    if (known->edge != finding.edge || known->message != finding.message)
      continue;
    bool replaces = finding.value == KLEENE_HALF && known->value != KLEENE_HALF;
    structure_free((Structure *)(replaces ? known : &finding)->witness);
    if (replaces)
      *known = finding;
    return;
  }
  g_array_append_val(kind == EVENT_MESSAGE ? run->result->findings : failed, finding);
}

static void take_event(Run *run, const Edge *edge, const Pending *input, Event *event) {
  Fixpoint *result = run->result;
  switch (event->kind) {
  case EVENT_RESULT:
    if (run->joining)
      arrive(run, input->state, edge, g_steal_pointer(&event->structure));
    break;
  case EVENT_MESSAGE:
  case EVENT_FAILED_PROPERTY:
    if (run->joining || !event->message->late)
      take_finding(run, event->kind,
                   (Finding){edge, event->message, event->value, g_steal_pointer(&event->structure),
                             input->state});
    break;
  case EVENT_BREACH:
    take_breach(run, edge, event);
    break;
  case EVENT_REFUSAL:
    result->refused_edge = edge;
    result->refused_formula = event->formula;
    result->refusal = g_steal_pointer(&event->refusal);
    end(run, ENDED_BY_REFUSAL);
    break;
  case EVENT_CUT_SHORT:
    check_budget(run);
    break;
  case EVENT_NO_MEMORY:
    end_if_exhausted(run, EXHAUSTED_MEMORY);
    break;
  case EVENT_TOO_MANY_CASES:
    end(run, ENDED_BY_STRUCTURE_LIMIT);
    break;
  case EVENT_DONE:
    result->statistics.applications++;
    result->statistics.focused += event->focused;
    result->statistics.infeasible += event->infeasible;
    run->met_dead_structure |= event->is_dead;
    if (run->options.limit_messages && result->findings->len > run->options.max_messages)
      end(run, ENDED_BY_MESSAGE_LIMIT);
    if (interlude_ends(run->options.interlude,
                       1 + event->focused * input->structure->node_count / NODES_PER_WORK))
      end(run, ENDED_BY_STRUCTURE_LIMIT);
    break;
  }
}

static Progress measure_progress(const Run *run) {
  Progress progress = {
      .seconds = clock_seconds() - run->started,
      .applications = run->result->statistics.applications,
      .messages = run->result->findings->len,
  };
  for (size_t label = 0; label < run->analysis->labels->len; label++) {
    size_t count = run->sites[label].members.count;
    progress.structures += count;
    if (!progress.busiest || count > progress.busiest_structures) {
      progress.busiest = run->analysis->labels->pdata[label];
      progress.busiest_structures = count;
    }
  }
  return progress;
}

static void look_outside(Run *run) {
  check_budget(run);
  if (run->options.progress && clock_seconds() - run->reported >= SECONDS_BETWEEN_REPORTS) {
    Progress progress = measure_progress(run);
    run->options.progress(&progress, run->options.progress_data);
    run->reported = clock_seconds();
  }
}

// Once the run has ended, the jobs that are under way are only thrown away.
static void finish_oldest_job(Run *run) {
  Job job;
  Events *events = worker_pool_collect(run->pool, &job);
  stopwatch_enter(&run->transformer->stopwatch, PHASE_JOIN);
  const Pending *input = job.inputs;
  for (size_t i = 0; i < events->count && !has_ended(run); i++) {
    take_event(run, job.edge, input, &events->events[i]);
    input += events->events[i].kind == EVENT_DONE;
  }
  worker_pool_release(run->pool);
  if (run->jobs++ % JOBS_BETWEEN_CHECKS == 0 || run->transformer->evaluator->blocks > 1)
    look_outside(run);
}

static void finish_all_jobs(Run *run) {
  while (!worker_pool_is_idle(run->pool))
    finish_oldest_job(run);
}

static void follow_edge(Run *run, const Edge *edge, GArray *batch, bool shared) {
  const ActionCode *action = code_of_action(run->code, edge->action);
  if (!run->joining && !action->has_messages[false])
    return;
  // The independent join may change a member of this very batch, and that is to be seen at once.
  bool in_place =
      run->analysis->settings.join == JOIN_INDEPENDENT && run->graph->vertices[edge->source].keeps;
  size_t size = in_place ? 1 : JOB_SIZE;
  for (size_t first = 0; first < batch->len && !has_ended(run); first += size) {
    Pending *inputs = &g_array_index(batch, Pending, first);
    if (in_place) {
      finish_all_jobs(run);
      clear_pending(inputs);
      *inputs = pending_member(&run->sites[edge->source], inputs->member);
    } else if (worker_pool_is_full(run->pool)) {
      finish_oldest_job(run);
    }
    worker_pool_submit(run->pool, (Job){edge, action, inputs, MIN(size, batch->len - first)},
                       shared && !in_place);
  }
}

// Leaves each member in the batch only once: where it first stood, and as it is now.
static void keep_latest(const Site *site, GArray *batch) {
  g_autofree uint64_t *seen = g_new0(uint64_t, bits_words(site->members.count));
  size_t kept = 0;
  FOR_EACH_VALUE (Pending, pending, batch) {
    size_t member = pending->member;
    structure_free(g_steal_pointer(&pending->structure));
    if (!bits_has(seen, member))
      g_array_index(batch, Pending, kept++) = pending_member(site, member);
    bits_add(seen, member);
  }
  g_array_set_size(batch, kept);
}

static void take_turn(Run *run, size_t label) {
  const Vertex *vertex = &run->graph->vertices[label];
  Site *site = &run->sites[label];
  g_autoptr(GArray) batch = g_steal_pointer(&site->pending);
  if (run->analysis->settings.skip_replaced || run->analysis->settings.join == JOIN_INDEPENDENT)
    keep_latest(site, batch);
  if (!vertex->keeps) {
    members_clear(&site->members);
    g_clear_pointer(&site->states, g_array_unref);
  }

  // The circuit must not grow while jobs are under way.
  stopwatch_enter(&run->transformer->stopwatch, PHASE_COMPILE);
  for (size_t i = 0; i < vertex->edge_count; i++)
    code_of_action(run->code, vertex->edges[i]->action);
  stopwatch_enter(&run->transformer->stopwatch, PHASE_JOIN);
  bool shared = batch->len * vertex->edge_count >= LEAST_SHARED_TURN;
  for (size_t i = 0; i < vertex->edge_count; i++)
    follow_edge(run, vertex->edges[i], batch, shared);
  finish_all_jobs(run);
}

static void work_off(Run *run) {
  while (!has_ended(run) && run->first_waiting_word < bits_words(run->graph->ranked)) {
    uint64_t word = run->waiting[run->first_waiting_word];
    if (word == 0) {
      run->first_waiting_word++;
      continue;
    }
    size_t rank = 64 * run->first_waiting_word + bits_first(word);
    bits_remove(run->waiting, rank);
    take_turn(run, run->graph->by_rank[rank]);
  }
}

static void add_initial_structures(Run *run) {
  stopwatch_enter(&run->transformer->stopwatch, PHASE_COERCE);
  for (size_t i = 0; i < run->analysis->initial->len && run->graph->entry != NO_LABEL; i++) {
    const InitialStructure *initial = run->analysis->initial->pdata[i];
    if (!evaluator_reserve(run->transformer->evaluator, initial->structure->node_count)) {
      end_if_exhausted(run, EXHAUSTED_MEMORY);
      return;
    }
    Structure *structure = structure_copy(initial->structure);
    DroppedStructure dropped = {.initial = initial,
                                .constraint = coerce(run->code->rules, run->transformer->evaluator,
                                                     structure, COERCE_ALL, NULL)};
    numbers_settle(structure);
    if (run->transformer->evaluator->abandoned) {
      check_budget(run);
      structure_free(structure);
    } else if (dropped.constraint || numbers_are_empty(structure)) {
      g_array_append_val(run->result->dropped, dropped);
      structure_free(structure);
    } else {
      arrive(run, NO_STATE, NULL, join_prepare(&run->code->join, structure));
    }
  }
}

// No initial structure may have been dropped so far.
static void drop_dead_inputs(Run *run) {
  FOR_EACH (const InitialStructure, initial, run->analysis->initial) {
    Structure *coerced = structure_copy(initial->structure);
    coerce(run->code->rules, run->transformer->evaluator, coerced, COERCE_ALL, NULL);
    numbers_settle(coerced);
    g_autoptr(Structure) structure = join_prepare(&run->code->join, coerced);
    const DroppedStructure dropped = {
        .initial = initial,
        .dead_end = find_dead_end(run->transformer, run->code, run->graph, structure)};
    if (dropped.dead_end)
      g_array_append_val(run->result->dropped, dropped);
  }
  check_budget(run);
}

// Replaces the findings of early messages by those that the final structures give. Findings that
// could not be found again are kept: those of late messages, and of locations that forget.
static void check_messages_again(Run *run) {
  GArray *findings = run->result->findings;
  size_t kept = 0;
  for (size_t i = 0; i < findings->len; i++) {
    Finding finding = g_array_index(findings, Finding, i);
    if (finding.message->late || !run->graph->vertices[finding.edge->source].keeps)
      g_array_index(findings, Finding, kept++) = finding;
    else
      structure_free((Structure *)finding.witness);
  }
  g_array_set_size(findings, kept);
  run->joining = false;
  for (size_t label = 0; label < run->analysis->labels->len; label++)
    for (size_t member = 0; member < run->sites[label].members.count; member++)
      add_pending(run, label, member);
  work_off(run);
}

static void conclude(Run *run) {
  Statistics *statistics = &run->result->statistics;
  Progress progress = measure_progress(run);
  statistics->stored = progress.structures;
  statistics->seconds = progress.seconds;
  stopwatch_enter(&run->transformer->stopwatch, PHASE_NONE);
  memcpy(statistics->phase_seconds, run->transformer->stopwatch.seconds,
         sizeof statistics->phase_seconds);
  worker_pool_free(run->pool, statistics->phase_seconds);
  for (size_t label = 0; label < run->analysis->labels->len; label++)
    g_clear_pointer(&run->sites[label].pending, g_array_unref);
  g_free(run->waiting);
  transformer_free(run->transformer);
  code_free(run->code);
  flow_graph_free(run->graph);
}

Fixpoint *fixpoint_run(const Analysis *analysis, const FixpointOptions *options) {
  Run run = {.analysis = analysis, .joining = true};
  run.started = run.reported = clock_seconds();
  if (options)
    run.options = *options;
  Stopwatch stopwatch = stopwatch_new(run.options.time_phases);
  stopwatch_enter(&stopwatch, PHASE_COMPILE);
  run.result = fixpoint_new(analysis, run.options.record_paths);
  run.sites = run.result->store->sites;
  run.transition_graph = run.result->store->transition_graph;
  run.graph = flow_graph_new(analysis);
  run.waiting = g_new0(uint64_t, bits_words(run.graph->ranked));
  run.code = code_new(analysis);
  run.transformer = transformer_new(run.code, &run.options);
  run.transformer->stopwatch = stopwatch;
  run.pool = worker_pool_new(run.transformer, run.options.threads);

  add_initial_structures(&run);
  work_off(&run);
  if (analysis->settings.messages_at_fixpoint && !has_ended(&run))
    check_messages_again(&run);
  if (run.options.vet_inputs && run.met_dead_structure && fixpoint_is_proof(run.result))
    drop_dead_inputs(&run);
  conclude(&run);
  return run.result;
}
