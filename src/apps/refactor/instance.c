// Instances of a sketch, and small changes to them.
#include "apps/refactor/sketch.h"

#include <string.h>

Instance *instance_new(Sketch *sketch) {
  Instance *instance = g_new(Instance, 1);
  *instance = (Instance){g_rc_box_acquire(sketch), g_new0(size_t, sketch->choices->len),
                         g_new0(int64_t, sketch->place_count)};
  return instance;
}

void instance_free(Instance *instance) {
  if (!instance)
    return;
  sketch_free(instance->sketch);
  g_free(instance->picks);
  g_free(instance->start);
  g_free(instance);
}

bool instance_contains(const Instance *instance, Region region, size_t place) {
  const Sketch *sketch = instance->sketch;
  size_t variables = sketch->rule->variables->len;
  bool contains = (region & REGION_EVERYTHING) || (place < variables && (region & rule_bit(place)));
  for (size_t set = 0; set < sketch->rule->sets->len; set++)
    contains |= (region & rule_bit(variables + set)) &&
                instance_value(instance, sketch->members + set * sketch->place_count + place);
  return contains;
}

void instance_assign(Instance *instance, const Instance *from) {
  if (from->picks)
    memcpy(instance->picks, from->picks, from->sketch->choices->len * sizeof *from->picks);
  for (size_t place = 0; place < from->sketch->place_count; place++)
    instance->start[place] = from->start[place];
}

Instance *instance_copy(const Instance *instance) {
  Instance *copy = instance_new(instance->sketch);
  instance_assign(copy, instance);
  return copy;
}

static void fit_place(Instance *instance, size_t index, size_t place) {
  const Sketch *sketch = instance->sketch;
  const Element *element = rule_element(sketch->rule, index);
  bool reads = instance_contains(instance, element->reads, place);
  for (size_t i = 0; i < sketch->size.cases; i++) {
    const SketchCase *chosen = sketch_case(sketch, index, i);
    size_t assigns = chosen->assigns + place;
    if (!instance_contains(instance, element->assigns, place))
      instance->picks[assigns] = 0;
    else if (instance_contains(instance, element->overwrites, place))
      instance->picks[assigns] = sketch_choice(sketch, assigns)->count - 1;
    if (reads)
      continue;
    instance->picks[chosen->guard.coefficients + place] = 0;
    instance->picks[chosen->result.coefficients + place] = 0;
    for (size_t target = 0; target < sketch->place_count; target++)
      instance->picks[chosen->values[target].coefficients + place] = 0;
  }
}

void instance_fit_frames(Instance *instance) {
  for (size_t element = 0; element < instance->sketch->rule->elements->len; element++)
    for (size_t place = 0; place < instance->sketch->place_count; place++)
      fit_place(instance, element, place);
}

static size_t below(GRand *random, size_t count) {
  return g_rand_int(random) % count;
}

void instance_mutate(Instance *instance, GRand *random) {
  const Sketch *sketch = instance->sketch;
  size_t choices = sketch->choices->len;
  if (sketch->place_count == 0)
    return;
  size_t index;
  do
    index = below(random, choices + sketch->place_count);
  while (index < choices && sketch_choice(sketch, index)->count == 1);
  if (index >= choices) {
    bool is_bool = sketch_place_type(sketch, index - choices) == TYPE_BOOL;
    size_t pick = below(random, is_bool ? 2 : sketch->constants->len);
    instance->start[index - choices] = g_array_index(sketch->constants, int64_t, pick);
    return;
  }
  size_t count = sketch_choice(sketch, index)->count;
  instance->picks[index] = (instance->picks[index] + 1 + below(random, count - 1)) % count;
  if (index >= sketch->members)
    instance_fit_frames(instance);
}
