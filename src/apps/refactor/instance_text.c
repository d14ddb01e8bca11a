// An instance as source text.
#include "apps/refactor/instance_text.h"

#include <inttypes.h>
#include <string.h>

static bool is_taken(const Rule *rule, const char *name) {
  return rule_find_variable(rule, name) != NO_INDEX || rule_find_element(rule, name) != NO_INDEX ||
         rule_find_exception(rule, name) != NO_INDEX || rule_find_helper(rule, name) ||
         g_hash_table_contains(rule->locals, name) ||
         g_ptr_array_find_with_equal_func(rule->sets, name, g_str_equal, NULL);
}

char *rule_fresh_name(const Rule *rule, const char *wanted) {
  GString *name = g_string_new(wanted);
  while (is_taken(rule, name->str))
    g_string_append_c(name, '_');
  return g_string_free(name, false);
}

// PREFIX1 for index 0, and so on.
static char *numbered_name(const Rule *rule, const char *prefix, size_t index) {
  g_autofree char *wanted = g_strdup_printf("%s%zu", prefix, index + 1);
  return rule_fresh_name(rule, wanted);
}

static bool case_mentions(const Instance *instance, const SketchCase *chosen, size_t place) {
  bool mentions = instance_value(instance, chosen->assigns + place) ||
                  instance_value(instance, chosen->guard.coefficients + place) ||
                  instance_value(instance, chosen->result.coefficients + place);
  for (size_t i = 0; i < instance->sketch->place_count; i++)
    mentions |= instance_value(instance, chosen->values[i].coefficients + place) != 0;
  return mentions;
}

// A cell that is in no code and no set is only left over from the search.
static bool is_idle(const Instance *instance, size_t place) {
  const Sketch *sketch = instance->sketch;
  for (size_t i = 0; i < sketch->rule->elements->len * sketch->size.cases; i++)
    if (case_mentions(instance, &sketch->cases[i], place))
      return false;
  return place >= sketch->rule->variables->len &&
         !instance_contains(instance, ~REGION_EVERYTHING, place);
}

// The idle cells get the last numbers.
char *instance_place_name(const Instance *instance, size_t place) {
  const Rule *rule = instance->sketch->rule;
  if (place < rule->variables->len)
    return g_strdup(rule_variable(rule, place)->name);
  bool idle = is_idle(instance, place);
  size_t rank = 0;
  for (size_t other = rule->variables->len; other < instance->sketch->place_count; other++)
    rank += is_idle(instance, other) == idle ? other < place : idle;
  return numbered_name(rule, "x", rank);
}

static char *exception_name(const Rule *rule, size_t index) {
  return index < rule->exceptions->len
             ? g_strdup(rule->exceptions->pdata[index])
             : numbered_name(rule, "Error", index - rule->exceptions->len);
}

char *instance_set_text(const Instance *instance, size_t set) {
  Region region = rule_bit(instance->sketch->rule->variables->len + set);
  GString *text = g_string_new("{");
  for (size_t place = 0; place < instance->sketch->place_count; place++) {
    g_autofree char *name = instance_place_name(instance, place);
    if (instance_contains(instance, region, place))
      g_string_append_printf(text, "%s%s", text->len > 1 ? ", " : "", name);
  }
  return g_string_free(g_string_append_c(text, '}'), false);
}

char *instance_state_text(const Instance *instance, const int64_t *values) {
  GString *text = g_string_new(NULL);
  for (size_t place = 0; place < instance->sketch->place_count; place++) {
    if (is_idle(instance, place))
      continue;
    g_autofree char *name = instance_place_name(instance, place);
    g_string_append_printf(text, "%s%s = ", text->len > 0 ? ", " : "", name);
    if (sketch_place_type(instance->sketch, place) == TYPE_BOOL)
      g_string_append(text, values[place] ? "true" : "false");
    else
      g_string_append_printf(text, "%" PRId64, values[place]);
  }
  return g_string_free(text, false);
}

// Appends `factor` times the name, or the number alone if the name is NULL.
static void append_addend(GString *text, int64_t factor, const char *name) {
  if (factor == 0)
    return;
  if (text->len > 0 || factor < 0)
    g_string_append(text, text->len == 0 ? "-" : factor < 0 ? " - " : " + ");
  if (!name || ABS(factor) != 1)
    g_string_append_printf(text, "%" PRId64 "%s", ABS(factor), name ? " * " : "");
  g_string_append(text, name ? name : "");
}

// Appends the places whose coefficients have this sign, each multiplied by `scale`.
static void append_places(GString *text, const Instance *instance, SketchSum sum, int sign,
                          int scale) {
  for (size_t place = 0; place < instance->sketch->place_count; place++) {
    int64_t factor = instance_value(instance, sum.coefficients + place);
    g_autofree char *name = instance_place_name(instance, place);
    g_autofree char *counted = g_strdup_printf("(%s ? 1 : 0)", name);
    if (factor * sign > 0)
      append_addend(text, factor * scale,
                    sketch_place_type(instance->sketch, place) == TYPE_BOOL ? counted : name);
  }
}

static char *finish_sum(GString *text, int64_t constant) {
  append_addend(text, constant, NULL);
  return g_string_free(text->len > 0 ? text : g_string_append_c(text, '0'), false);
}

static bool compares(Operator comparison, int64_t value) {
  int64_t holds = 0;
  return integer_apply(comparison, value, 0, &holds) && holds;
}

// A test of no place, or of one bool, needs no arithmetic. Otherwise NULL.
static char *simple_test_text(const Instance *instance, SketchSum sum) {
  int64_t factor = 0;
  size_t tested = 0;
  for (size_t place = 0; place < instance->sketch->place_count; place++) {
    if (instance_value(instance, sum.coefficients + place) == 0)
      continue;
    if (factor != 0 || sketch_place_type(instance->sketch, place) != TYPE_BOOL)
      return NULL;
    factor = instance_value(instance, sum.coefficients + place);
    tested = place;
  }
  Operator comparison = (Operator)instance_value(instance, sum.comparison);
  int64_t constant = CLAMP(instance_value(instance, sum.constant), G_MININT32, G_MAXINT32);
  bool if_true = compares(comparison, constant + factor);
  if (if_true == compares(comparison, constant))
    return g_strdup(if_true ? "true" : "false");
  g_autofree char *name = instance_place_name(instance, tested);
  return g_strconcat(if_true ? "" : "!", name, NULL);
}

static char *test_text(const Instance *instance, SketchSum sum) {
  char *simple = simple_test_text(instance, sum);
  if (simple)
    return simple;
  GString *added = g_string_new(NULL), *subtracted = g_string_new(NULL);
  append_places(added, instance, sum, 1, 1);
  append_places(subtracted, instance, sum, -1, -1);
  int64_t constant = instance_value(instance, sum.constant);
  bool on_the_left = added->len == 0;
  g_autofree char *left = finish_sum(added, on_the_left ? constant : 0);
  g_autofree char *right = finish_sum(subtracted, on_the_left ? 0 : -constant);
  return g_strjoin(" ", left, operator_symbol((Operator)instance_value(instance, sum.comparison)),
                   right, NULL);
}

static char *sum_text(const Instance *instance, SketchSum sum, TypeKind type) {
  if (type == TYPE_BOOL)
    return test_text(instance, sum);
  GString *text = g_string_new(NULL);
  append_places(text, instance, sum, 1, 1);
  append_places(text, instance, sum, -1, 1);
  return finish_sum(text, instance_value(instance, sum.constant));
}

static char *ending_text(const Instance *instance, const SketchCase *chosen, TypeKind type,
                         CodeContext context) {
  Completion completion = (Completion)instance_value(instance, chosen->completion);
  g_autofree char *result = sum_text(instance, chosen->result, type);
  if (completion == COMPLETION_THROW) {
    g_autofree char *name =
        exception_name(instance->sketch->rule, instance_value(instance, chosen->exception));
    return g_strdup_printf("throw %s;", name);
  }
  if (type != TYPE_VOID || (completion == COMPLETION_RETURN && context.result == TYPE_INT))
    return g_strdup_printf("return %s;", result);
  if (completion == COMPLETION_RETURN)
    return context.result == TYPE_BOOL ? g_strdup_printf("return %s != 0;", result)
                                       : g_strdup("return;");
  if (completion == COMPLETION_NORMAL)
    return g_strdup("");
  return g_strdup(!context.may_jump                ? "assert(false);"
                  : completion == COMPLETION_BREAK ? "break;"
                                                   : "continue;");
}

static char *case_text(const Instance *instance, const SketchCase *chosen, TypeKind type,
                       CodeContext context) {
  GString *text = g_string_new(NULL);
  for (size_t place = 0; place < instance->sketch->place_count; place++) {
    if (!instance_value(instance, chosen->assigns + place))
      continue;
    g_autofree char *name = instance_place_name(instance, place);
    g_autofree char *value =
        sum_text(instance, chosen->values[place], sketch_place_type(instance->sketch, place));
    g_string_append_printf(text, "%s = %s; ", name, value);
  }
  g_autofree char *ending = ending_text(instance, chosen, type, context);
  return g_strchomp(g_string_free(g_string_append(text, ending), false));
}

char *instance_code(const Instance *instance, size_t element, CodeContext context) {
  const Sketch *sketch = instance->sketch;
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < sketch->size.cases; i++) {
    const SketchCase *chosen = sketch_case(sketch, element, i);
    g_autofree char *guard =
        i + 1 < sketch->size.cases ? test_text(instance, chosen->guard) : g_strdup("true");
    g_autofree char *body =
        case_text(instance, chosen, rule_element(sketch->rule, element)->type, context);
    if (g_str_equal(guard, "true")) {
      if (*body)
        g_string_append_printf(text, text->len > 0 ? " else { %s }" : "%s", body);
      break;
    }
    if (!g_str_equal(guard, "false"))
      g_string_append_printf(text, "%sif (%s) { %s%s}", text->len > 0 ? " else " : "", guard, body,
                             *body ? " " : "");
  }
  return g_string_free(text->len > 0 ? text : g_string_append_c(text, ';'), false);
}

char *instance_element_text(const Instance *instance, size_t element) {
  const Rule *rule = instance->sketch->rule;
  g_autofree char *code = instance_code(instance, element, (CodeContext){rule->result, true});
  if (rule_element(rule, element)->type == TYPE_VOID)
    return g_steal_pointer(&code);
  if (g_str_has_prefix(code, "return "))
    return g_strndup(code + strlen("return "), strlen(code) - strlen("return ;"));
  return g_strdup_printf("{ %s }", code);
}
