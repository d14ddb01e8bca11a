// Focus keeps every heap that a structure stands for, and coerce drops only cases that stand for
// none. So a structure is *dead*, and stands for no heap, if an action drops all its cases. That is
// common and harmless for one that the abstraction made up. But if all that follows from an initial
// structure is dead, the analysis has checked nothing beyond that point, and its silence is no
// proof.
//
// A join would hide which initial structure a run came from, so the runs are followed without one.
#include "engine/dead_ends.h"

enum { MAX_APPLICATIONS = 4000, MAX_DEPTH = 256 };

typedef struct DeadEndSearch {
  Transformer *transformer;
  Code *code;
  const FlowGraph *graph;
  size_t applications;
} DeadEndSearch;

static const Edge *dead_end_from(DeadEndSearch *search, size_t label, const Structure *structure,
                                 size_t depth);

// A dead end of the results, if each has one. Sets `lives` otherwise.
static const Edge *dead_end_after(DeadEndSearch *search, const Edge *edge, const Events *events,
                                  size_t depth, bool *lives) {
  const Edge *dead_end = NULL;
  for (size_t i = 0; i < events->count; i++) {
    if (events->events[i].kind != EVENT_RESULT)
      continue;
    dead_end = dead_end_from(search, edge->target, events->events[i].structure, depth - 1);
    if (!dead_end) {
      *lives = true;
      break;
    }
  }
  return dead_end;
}

static const Edge *dead_end_from(DeadEndSearch *search, size_t label, const Structure *structure,
                                 size_t depth) {
  const Vertex *vertex = &search->graph->vertices[label];
  const Edge *dead_end = NULL;
  bool lives = false;
  for (size_t i = 0; i < vertex->edge_count; i++) {
    if (depth == 0 || search->applications++ >= MAX_APPLICATIONS)
      return NULL;
    const Edge *edge = vertex->edges[i];
    Events events = {0};
    lives |= !transformer_apply(search->transformer, code_of_action(search->code, edge->action),
                                structure, &events);
    const Edge *found = events.events[events.count - 1].is_dead
                            ? edge
                            : dead_end_after(search, edge, &events, depth, &lives);
    events_clear(&events);
    // Every heap passes an action without a precondition, so then no other edge matters.
    if (found && (found == edge || !edge->action->precondition))
      return found;
    dead_end = found ? found : dead_end;
  }
  return lives ? NULL : dead_end;
}

// The depth rises, so that one long run cannot use up the effort.
const Edge *find_dead_end(Transformer *transformer, Code *code, const FlowGraph *graph,
                          const Structure *initial) {
  DeadEndSearch search = {transformer, code, graph, 0};
  const Edge *dead_end = NULL;
  for (size_t depth = 1; depth <= MAX_DEPTH && !dead_end; depth *= 2)
    dead_end = dead_end_from(&search, graph->entry, initial, depth);
  return dead_end;
}
