// Let Super's call end, and Sub's not. Under any schedule, only Sub then moves from some time on,
// and it passes the head of a loop again and again. So it is enough that engine/cycles.h finds no
// head that a run of Sub's steps alone can leave infinitely often. A loop in lock-step with one of
// Super's needs no more than that; the others get ranks (ranks.h) in a further analysis.
//
// Of the statements that an endless run passes infinitely often, the first is a head, and the run
// stays in its loop from some time on. So a monotone loop (monotone.h) needs no rank either.
//
// The same goes for all other code that must end (ProgramPoint.must_end). The loops that an
// encoding writes inside one statement are none of the program's, and have no such head.
#include "prove/termination.h"

#include "prove/lowering.h"
#include "prove/monotone.h"

// An analysis with ranks may have so many times the structures of the one without.
enum { RANKED_GROWTH = 4 };

// By label: whether a run may leave it infinitely often, although it must end. The caller frees it.
static bool *find_recurrent_labels(const Proof *proof) {
  const GPtrArray *edges = proof->analysis->edges;
  g_autofree EdgeProgress *progress = g_new(EdgeProgress, edges->len);
  FOR_EACH (const Edge, edge, edges)
    progress[edge->index] = script_progress(proof->lowering->script, edge);
  g_autofree bool *recurrent = cycles_find_recurrent_edges(proof->fixpoint, progress);
  bool *labels = g_new0(bool, proof->analysis->labels->len);
  FOR_EACH (const Edge, edge, edges)
    labels[edge->source] |= recurrent[edge->index];
  return labels;
}

// A loop that may not end, and a call in which it runs.
typedef struct OpenLoop {
  RankedLoop loop;
  size_t call_case;
} OpenLoop;

// Of RankedLoops, with which OpenLoops start too. A loop comes before those inside it.
static gint compare_loops(gconstpointer left, gconstpointer right) {
  const RankedLoop *a = left, *b = right;
  if (a->routine != b->routine)
    return a->routine < b->routine ? -1 : 1;
  return (a->head > b->head) - (a->head < b->head);
}

// Each OpenLoop once, in order.
static GArray *find_open_loops(const Proof *proof) {
  GArray *loops = g_array_new(false, false, sizeof(OpenLoop));
  g_autofree bool *recurrent = find_recurrent_labels(proof);
  for (guint label = 0; label < proof->analysis->labels->len; label++) {
    const ProgramPoint place = recurrent[label] ? proof_place(proof, label) : (ProgramPoint){0};
    if (!program_point_heads_loop(&place))
      continue;
    const Routine *routine = place.routine[place.turn];
    guint number = 0;
    g_ptr_array_find(proof->model->routines, routine, &number);
    const OpenLoop loop = {{number, routine_index(routine, place.at[place.turn]), MARKING_NONE},
                           place.call_case->index};
    if (g_array_binary_search(loops, &loop, compare_loops, NULL))
      continue;
    g_array_append_val(loops, loop);
    g_array_sort(loops, compare_loops);
  }
  for (guint i = loops->len; i-- > 0;) {
    const RankedLoop *loop = &g_array_index(loops, OpenLoop, i).loop;
    const Routine *routine = proof->model->routines->pdata[loop->routine];
    if (loop_is_monotone(&proof->plan, routine, routine_statement(routine, loop->head)))
      g_array_remove_index(loops, i);
  }
  return loops;
}

static bool has_no_alarm(const Proof *proof) {
  return proof->status == PROOF_COMPLETE || proof->status == PROOF_NO_EXIT;
}

// Each mark multiplies the structures, so a loop gets as few as may do. Returns false if there are
// no more to add.
static bool add_ranks(const Proof *proof, GArray *ranked, const GArray *open_loops) {
  bool has_added = false;
  FOR_EACH_VALUE (const OpenLoop, open, open_loops) {
    guint known = 0;
    if (g_array_binary_search(ranked, &open->loop, compare_loops, &known)) {
      RankedLoop *loop = &g_array_index(ranked, RankedLoop, known);
      has_added |= loop->marking != MARKING_EVERY_POINTER;
      loop->marking = loop->marking == MARKING_NONE ? MARKING_CURSOR : MARKING_EVERY_POINTER;
      continue;
    }
    RankedLoop loop = open->loop;
    const Routine *routine = proof->model->routines->pdata[loop.routine];
    if (!loop_may_descend(&proof->plan, routine, routine_statement(routine, loop.head)))
      loop.marking = MARKING_CURSOR;
    g_array_append_val(ranked, loop);
    g_array_sort(ranked, compare_loops);
    has_added = true;
  }
  return has_added;
}

static void blame(Proof *proof, const OpenLoop *open) {
  const Routine *routine = proof->model->routines->pdata[open->loop.routine];
  proof->status = PROOF_MAY_NOT_END;
  proof->culprit = proof->model->call_cases->pdata[open->call_case];
  proof->loop = routine_statement(routine, open->loop.head)->location;
  proof->loop_side = routine->side;
  g_free(proof->reason);
  proof->reason = g_strdup_printf(
      "only termination is open: the loop or recursion at line %u may never end", proof->loop.line);
}

size_t termination_demand(Proof *proof, const GArray *facts, const FixpointOptions *options) {
  if (!has_no_alarm(proof))
    return 0;
  g_autoptr(GArray) open = find_open_loops(proof);
  g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(RankedLoop));
  Plan plan = proof->plan;
  plan.ranked_loops = ranked;
  FixpointOptions roomy = *options;
  roomy.max_structures =
      MAX(options->max_structures, RANKED_GROWTH * proof->fixpoint->statistics.changes);
  size_t effort = 0;
  while (add_ranks(proof, ranked, open)) {
    g_autoptr(Proof) again = proof_attempt(proof->model, &plan, facts, &roomy);
    effort += again->fixpoint ? again->fixpoint->statistics.changes : 0;
    if (!has_no_alarm(again))
      break;
    // It covers all runs too, so what it shows of them holds whatever the first has left open.
    g_array_unref(open);
    open = find_open_loops(again);
  }
  if (open->len > 0)
    blame(proof, &g_array_index(open, OpenLoop, 0));
  return effort;
}
