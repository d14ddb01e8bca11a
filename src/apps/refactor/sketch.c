// Lays out the choices of a sketch.
#include "apps/refactor/sketch.h"

enum { MAX_CONSTANTS = 24, UNNAMED_EXCEPTIONS = 2, MAX_NAMED_EXCEPTIONS = 16 };

static const int64_t flags[] = {false, true};
static const int64_t coefficients[] = {0, 1, -1, 2};
static const int64_t comparisons[] = {OPERATOR_LESS, OPERATOR_EQUAL, OPERATOR_NOT_EQUAL,
                                      OPERATOR_GREATER_EQUAL};
// An expression has only the first two.
static const int64_t completions[] = {COMPLETION_NORMAL, COMPLETION_THROW, COMPLETION_RETURN,
                                      COMPLETION_BREAK, COMPLETION_CONTINUE};

static void add_constant(GArray *constants, int64_t value) {
  for (size_t i = 0; i < constants->len; i++)
    if (g_array_index(constants, int64_t, i) == value)
      return;
  if (constants->len < MAX_CONSTANTS)
    g_array_append_val(constants, value);
}

GArray *sketch_constants(const Rule *rule) {
  GArray *constants = g_array_new(false, false, sizeof(int64_t));
  for (int64_t value = 0; value <= 2; value++) {
    add_constant(constants, value);
    add_constant(constants, -value);
  }
  static const int64_t offsets[] = {0, 1, -1};
  for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
    for (size_t j = 0; j < rule->literals->len; j++) {
      int64_t literal = MIN(g_array_index(rule->literals, int64_t, j), INT64_MAX - 1);
      add_constant(constants, literal + offsets[i]);
      add_constant(constants, -(literal + offsets[i]));
    }
  }
  return constants;
}

TypeKind sketch_place_type(const Sketch *sketch, size_t place) {
  return place < sketch->rule->variables->len ? rule_variable(sketch->rule, place)->type : TYPE_INT;
}

// Adds `times` such choices, and returns the index of the first.
static size_t add_choices(Sketch *sketch, size_t times, const int64_t *values, size_t count) {
  for (size_t i = 0; i < times; i++)
    g_array_append_val(sketch->choices, ((SketchChoice){values, count}));
  return sketch->choices->len - times;
}

static SketchSum add_sum(Sketch *sketch, TypeKind type) {
  const GArray *constants = sketch->constants;
  SketchSum sum;
  sum.coefficients = add_choices(sketch, sketch->place_count, coefficients,
                                 type == TYPE_VOID ? 1 : sketch->size.coefficients);
  sum.constant = add_choices(sketch, 1, (const int64_t *)constants->data,
                             type == TYPE_VOID ? 1 : constants->len);
  sum.comparison =
      add_choices(sketch, 1, comparisons, type == TYPE_BOOL ? G_N_ELEMENTS(comparisons) : 1);
  return sum;
}

static SketchCase add_case(Sketch *sketch, const Element *element, bool is_last) {
  bool is_statement = element->type == TYPE_VOID;
  SketchCase added = {.values = g_new(SketchSum, sketch->place_count)};
  added.guard = add_sum(sketch, is_last ? TYPE_VOID : TYPE_BOOL);
  added.completion =
      add_choices(sketch, 1, completions, is_statement ? G_N_ELEMENTS(completions) : 2);
  added.exception =
      add_choices(sketch, 1, (const int64_t *)sketch->exceptions->data, sketch->exceptions->len);
  added.assigns = sketch->choices->len;
  for (size_t place = 0; place < sketch->place_count; place++) {
    // An expression becomes a method, which cannot assign its caller's locals.
    bool is_hidden =
        place < sketch->rule->variables->len && rule_variable(sketch->rule, place)->hidden;
    add_choices(sketch, 1, flags, element->assigns && (is_statement || !is_hidden) ? 2 : 1);
  }
  for (size_t place = 0; place < sketch->place_count; place++)
    added.values[place] =
        add_sum(sketch, element->assigns ? sketch_place_type(sketch, place) : TYPE_VOID);
  added.result = add_sum(sketch, is_statement ? TYPE_INT : element->type);
  return added;
}

Sketch *sketch_new(const Rule *rule, SketchSize size) {
  Sketch *sketch = g_rc_box_new(Sketch);
  *sketch = (Sketch){.rule = rule,
                     .size = size,
                     .place_count = rule->variables->len + size.cells,
                     .choices = g_array_new(false, false, sizeof(SketchChoice)),
                     .cases = g_new(SketchCase, rule->elements->len * size.cases),
                     .constants = sketch_constants(rule),
                     .exceptions = g_array_new(false, false, sizeof(int64_t))};
  int64_t named = rule->exceptions->len;
  for (int64_t i = 0; i < named + UNNAMED_EXCEPTIONS; i++)
    if (i < MAX_NAMED_EXCEPTIONS || i >= named)
      g_array_append_val(sketch->exceptions, i);
  for (size_t i = 0; i < rule->elements->len * size.cases; i++)
    sketch->cases[i] =
        add_case(sketch, rule_element(rule, i / size.cases), (i + 1) % size.cases == 0);
  sketch->members = add_choices(sketch, rule->sets->len * sketch->place_count, flags, 2);
  return sketch;
}

static void sketch_clear(Sketch *sketch) {
  for (size_t i = 0; i < sketch->rule->elements->len * sketch->size.cases; i++)
    g_free(sketch->cases[i].values);
  g_free(sketch->cases);
  g_array_unref(sketch->choices);
  g_array_unref(sketch->constants);
  g_array_unref(sketch->exceptions);
}

void sketch_free(Sketch *sketch) {
  g_rc_box_release_full(sketch, (GDestroyNotify)sketch_clear);
}
