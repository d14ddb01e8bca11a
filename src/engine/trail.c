// Records the steps of a run, and searches them breadth first for shortest paths.
#include "engine/trail.h"

#include "logic/planes.h"

typedef struct Step {
  const Edge *edge;
  uint32_t from; // a state plus 1; 0 is the root, which comes before the initial structures
  uint32_t to;
} Step;

struct Trail {
  GPtrArray *structures; // by state
  GArray *steps;
  const Step **arrivals; // by state plus 1: the last step of a shortest path; NULL until searched
};

Trail *trail_new(void) {
  Trail *trail = g_new0(Trail, 1);
  trail->structures = structure_array_new();
  trail->steps = g_array_new(false, false, sizeof(Step));
  return trail;
}

void trail_free(Trail *trail) {
  if (!trail)
    return;
  g_ptr_array_unref(trail->structures);
  g_array_unref(trail->steps);
  g_free(trail->arrivals);
  g_free(trail);
}

size_t trail_add_state(Trail *trail) {
  g_ptr_array_add(trail->structures, NULL);
  return trail->structures->len - 1;
}

void trail_set_structure(Trail *trail, size_t state, const Structure *structure) {
  structure_free(trail->structures->pdata[state]);
  trail->structures->pdata[state] = structure_share(structure);
}

void trail_add_step(Trail *trail, size_t from, const Edge *edge, size_t to) {
  Step step = {edge, from == NO_STATE ? 0 : from + 1, to + 1};
  g_array_append_val(trail->steps, step);
}

static void search(Trail *trail) {
  size_t count = trail->structures->len + 1;
  const Step *steps = &g_array_index(trail->steps, Step, 0);
  // The steps out of each state as a linked list, oldest first. Links are positions plus 1.
  g_autofree size_t *first = g_new0(size_t, count);
  g_autofree size_t *next = g_new(size_t, trail->steps->len);
  for (size_t i = trail->steps->len; i-- > 0;) {
    next[i] = first[steps[i].from];
    first[steps[i].from] = i + 1;
  }
  trail->arrivals = g_new0(const Step *, count);
  g_autofree size_t *queue = g_new0(size_t, count);
  for (size_t head = 0, tail = 1; head < tail; head++)
    for (size_t link = first[queue[head]]; link; link = next[link - 1]) {
      const Step *step = &steps[link - 1];
      if (!trail->arrivals[step->to]) {
        trail->arrivals[step->to] = step;
        queue[tail++] = step->to;
      }
    }
}

static void clear_path_step(void *step) {
  structure_free(((PathStep *)step)->structure);
}

GArray *trail_shortest_path(Trail *trail, size_t state) {
  if (!trail->arrivals)
    search(trail);
  size_t length = 0;
  for (size_t at = state + 1; at != 0; at = trail->arrivals[at]->from)
    length++;
  GArray *path = g_array_new(false, true, sizeof(PathStep));
  g_array_set_clear_func(path, clear_path_step);
  g_array_set_size(path, length);
  for (size_t at = state + 1; at != 0; at = trail->arrivals[at]->from)
    g_array_index(path, PathStep, --length) =
        (PathStep){trail->arrivals[at]->edge, structure_copy(trail->structures->pdata[at - 1])};
  return path;
}
