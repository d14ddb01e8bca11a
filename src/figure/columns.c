// Puts the cells of one or two lists into columns.
//
// A cell and its partner move together, as a unit. The units start in depth-first order, and are
// then moved one at a time for as long as that shortens the arrows.
#include "base/each.h"
#include "figure/topology.h"

#include <string.h>

// Longer rows keep their first order: the search takes time in the fourth power of their length.
enum { MOST_UNITS_TO_IMPROVE = 24 };

#define LONG_ARROW_COST 5.0

typedef struct Units {
  const Topology *topology;
  size_t *cells; // one cell of each unit, from left to right
  size_t count;
  size_t *rank; // by cell: how many cells of its own heap stand to its left
} Units;

// How many pairs of units stand against the order of the numbers in their labels.
static double count_inversions(const Units *units) {
  const Scene *scene = units->topology->scene;
  double count = 0;
  for (size_t i = 0; i < units->count; i++)
    for (size_t j = 0; j < i; j++)
      count += strcmp(scene_cell(scene, units->cells[j])->label + 1,
                      scene_cell(scene, units->cells[i])->label + 1) > 0;
  return count;
}

static double disorder(Units *units) {
  const Topology *topology = units->topology;
  size_t placed[SCENE_MAX_HEAPS] = {0};
  for (size_t i = 0; i < units->count; i++) {
    size_t cell = units->cells[i];
    units->rank[cell] = placed[topology_heap(topology, cell)]++;
    if (topology->partner[cell] != NO_CELL)
      units->rank[topology->partner[cell]] = placed[1 - topology_heap(topology, cell)]++;
  }
  double cost = 0;
  for (size_t i = 0;
       i < topology->arrows->len && topology_arrow(topology, i)->heading != HEADING_DERIVED; i++) {
    const Arrow *arrow = topology_arrow(topology, i);
    double step = (double)units->rank[arrow->to] - (double)units->rank[arrow->from];
    double weight = (topology_heap(topology, arrow->from) == 0 ? 1 : 0.7) *
                    (arrow->heading == HEADING_FORWARD ? 1 : 0.4) *
                    (arrow->mark & MARK_MAYBE ? 0.9 : 1);
    if (step > 1 || step < -1)
      cost += weight * (LONG_ARROW_COST + 0.3 * ABS(step));
    if (step < 0 && arrow->heading == HEADING_FORWARD)
      cost += weight * 3;
    if (step > 0 && arrow->heading == HEADING_BACKWARD)
      cost += weight * 0.5;
  }
  // The first variable of each heap likes to stand on the left.
  bool counted[SCENE_MAX_HEAPS] = {false};
  FOR_EACH_VALUE (const Annotation, variable, topology->scene->variables) {
    size_t cell = variable->cell;
    cost += counted[topology_heap(topology, cell)] ? 0 : 0.05 * (double)units->rank[cell];
    counted[topology_heap(topology, cell)] = true;
  }
  return topology->scene->follows_labels ? cost + 0.01 * count_inversions(units) : cost;
}

static void move_unit(Units *units, size_t from, size_t to) {
  size_t cell = units->cells[from];
  if (from < to)
    memmove(&units->cells[from], &units->cells[from + 1], (to - from) * sizeof(size_t));
  else
    memmove(&units->cells[to + 1], &units->cells[to], (from - to) * sizeof(size_t));
  units->cells[to] = cell;
}

// Returns the disorder that is left.
static double improve(Units *units) {
  double best = disorder(units);
  for (bool improved = true; improved;) {
    improved = false;
    for (size_t from = 0; from < units->count; from++) {
      for (size_t to = 0; to < units->count; to++) {
        move_unit(units, from, to);
        double cost = disorder(units);
        if (cost < best - 1e-6) {
          best = cost;
          improved = true;
        } else {
          move_unit(units, to, from);
        }
      }
    }
  }
  return best;
}

// The leading heap gives the order. A cell of the other that has no partner goes after the cell
// that comes before it in its own heap, or first if there is none.
static void list_units(Units *units, size_t leading) {
  const Topology *topology = units->topology;
  units->count = 0;
  for (size_t i = 0; i < topology->cell_count; i++)
    if (topology_heap(topology, topology->order[i]) == leading)
      units->cells[units->count++] = topology->order[i];
  size_t place = 0;
  for (size_t i = 0; i < topology->cell_count; i++) {
    size_t cell = topology->order[i];
    if (topology_heap(topology, cell) == leading)
      continue;
    if (topology->partner[cell] == NO_CELL) {
      units->cells[units->count++] = cell;
      move_unit(units, units->count - 1, place);
    } else {
      for (place = 0; units->cells[place] != topology->partner[cell];)
        place++;
    }
    place++;
  }
}

// In the middle of a call one list may be cut up while the other is whole, so each gets to lead.
static void order_units(Units *units) {
  list_units(units, 0);
  if (units->count > MOST_UNITS_TO_IMPROVE)
    return;
  double first = improve(units);
  if (units->topology->scene->heap_count == 1 || first < LONG_ARROW_COST / 2)
    return;
  size_t kept[MOST_UNITS_TO_IMPROVE];
  memcpy(kept, units->cells, units->count * sizeof *kept);
  list_units(units, 1);
  if (improve(units) > first - 1e-6)
    memcpy(units->cells, kept, units->count * sizeof *kept);
}

size_t *topology_columns(const Topology *topology) {
  g_autofree size_t *cells = g_new(size_t, topology->cell_count + 1);
  g_autofree size_t *rank = g_new(size_t, topology->cell_count + 1);
  Units units = {topology, cells, 0, rank};
  order_units(&units);

  // Between two pairs, each row fills its columns without regard to the other.
  size_t *columns = g_new0(size_t, topology->cell_count + 1);
  size_t next[SCENE_MAX_HEAPS] = {0};
  for (size_t i = 0; i < units.count; i++) {
    size_t cell = cells[i];
    if (topology->partner[cell] == NO_CELL) {
      columns[cell] = next[topology_heap(topology, cell)]++;
    } else {
      columns[cell] = columns[topology->partner[cell]] = MAX(next[0], next[1]);
      next[0] = next[1] = columns[cell] + 1;
    }
  }
  return columns;
}
