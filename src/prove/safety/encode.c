#include "prove/safety/encode.h"

#include "base/each.h"
#include "prove/safety/vocabulary.h"

// ---- Registers

// Paths meet after this, so what is known of the registers' blocks is marked, and a freed block
// that no register keeps is dropped.
static Point move(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  Script *script = encoding->script;
  const GArray *sources = step->sources;
  Action *draft = script_draft(script, "move the registers");
  const Formula *kept = script_constant(script, KLEENE_FALSE);
  for (size_t number = 0; number < encoding->code->registers; number++) {
    const int source = number < sources->len ? g_array_index(sources, int, number) : SOURCE_NULL;
    const char *x = safety_register(encoding, number);
    if (source < 0) {
      CLAUSES(script, draft, "{ $1(v) = 0  r[$1](v) = 0  junk[$1]() = @2 }", x,
              script_constant(script, source == SOURCE_JUNK ? KLEENE_TRUE : KLEENE_FALSE));
      continue;
    }
    const char *y = safety_register(encoding, (size_t)source);
    kept = script_or(script, kept, FORMULA(script, "$1(v)", y));
    if ((size_t)source != number)
      CLAUSES(script, draft, "{ $1(v) = $2(v)  r[$1](v) = r[$2](v)  junk[$1]() = junk[$2]() }", x,
              y);
  }
  const Formula *recent =
      FORMULA(script, step->starts_round || !encoding->marks_recent ? "0" : "recent(v) | NAMED(v)");
  CLAUSES(script, draft,
          "{ old(v) = 0  r[old](v) = 0  recent(v) = @2"
          "  foreach (p in Marked) { was[p](v) = (@1 | @2) & p(v) } }"
          "%retain !freed(v) | @1",
          kept, recent);
  return script_take(script, from, draft);
}

// ---- Fields

static Point load(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  Script *script = encoding->script;
  const char *x = safety_register(encoding, step->x), *y = safety_register(encoding, step->y);
  const char *link = safety_value(encoding, step->slot, step->value);
  const Point to = CALL(script, from, "Load($1, $2, ref[$3])", x, y, link);
  if (safety_find_link(encoding, step->slot, step->value)->owns)
    script_link(script, CALL(script, from, "Load($1, $2, own[$3])", x, y, link), to);
  return to;
}

static Point load_null_or_junk(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  Script *script = encoding->script;
  const char *x = safety_register(encoding, step->x), *y = safety_register(encoding, step->y);
  const Point to = CALL(script, from, "LoadNull($1, $2, $3)", x, y,
                        safety_value(encoding, step->slot, SLOT_ZERO));
  script_link(script,
              CALL(script, from, "LoadJunk($1, $2, $3)", x, y,
                   safety_value(encoding, step->slot, SLOT_JUNK)),
              to);
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link->slot == step->slot)
      script_link(script,
                  CALL(script, from, "LoadJunk($1, $2, dangling[$3])", x, y,
                       safety_value(encoding, link->slot, link->value)),
                  to);
  return to;
}

static bool may_point_to(const HeapEncoding *encoding, const Slot *slot, size_t block_type) {
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link->slot == slot && link_target(link).block == block_type)
      return true;
  return false;
}

// After a store into the slot, the block that it used to point to may need another owner.
static Point adopt_old(const HeapEncoding *encoding, Point from, const Slot *slot) {
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link->owns && may_point_to(encoding, slot, link_target(link).block))
      from = CALL(encoding->script, from, "Adopt(old, $1)",
                  safety_value(encoding, link->slot, link->value));
  return from;
}

static Point store(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  Script *script = encoding->script;
  const Slot *slot = step->slot;
  const char *x = safety_register(encoding, step->x), *y = safety_register(encoding, step->y);
  const char *name = safety_slot(encoding, slot),
             *value = safety_value(encoding, slot, step->value);
  if (!safety_tracks(encoding, slot))
    return from;
  if (!slot->holds_pointers)
    return ACTION(script, from, script_text(script, "%s gets %s", x, value),
                  "{ foreach (p in Values_$1) { p(v) = p(v) & !$2(v) }  $3(v) = $3(v) | $2(v) }",
                  name, x, value);
  const HeapLink *link = safety_find_link(encoding, slot, step->value);
  const char *null = safety_value(encoding, slot, SLOT_ZERO);
  from = CALL(script, from, "Store_$1($2, $3)", name, x, link ? null : value);
  if (link)
    from = CALL(script, from, "Refer($1, $2, $3, $4, $5)", x, y, value, null,
                safety_value(encoding, slot, SLOT_JUNK));
  if (link && link->owns)
    from = CALL(script, from, "Adopt($1, $2)", y, value);
  return adopt_old(encoding, from, slot);
}

// A store of a constant may have cut off a tree that points back to the block, as when a doubly
// linked list is turned round.
static Point adopt_source(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  const Slot *slot = step->slot;
  if (slot_value(slot, step->value).kind == KNOWN_POINTER)
    return from;
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link->owns && link->slot != slot && link_target(link).block == slot->block_type &&
        may_point_to(encoding, slot, link->slot->block_type) && safety_tracks(encoding, slot))
      from = CALL(encoding->script, from, "Adopt($1, $2)", safety_register(encoding, step->x),
                  safety_value(encoding, link->slot, link->value));
  return from;
}

// ---- The lives of blocks

static void give(Script *script, Action *draft, const char *predicate) {
  CLAUSES(script, draft, "{ $1(v) = $1(v) | isNew(v) }", predicate);
}

static Point allocate(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  Script *script = encoding->script;
  const char *x = safety_register(encoding, step->x), *site = safety_site(encoding, step);
  Action *draft = script_draft(script, script_text(script, "%s = new", x));
  CLAUSES(script, draft, "%new { NEW($1) }", x);
  give(script, draft, safety_type(encoding, step->block));
  if (site)
    give(script, draft, site);
  FOR_EACH (const Slot, slot, encoding->code->layout->slots)
    if (slot->block_type == step->block && safety_tracks(encoding, slot))
      give(script, draft, safety_value(encoding, slot, slot->saves_for ? SLOT_ZERO : step->value));
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link_target(link).block == step->block && safety_tracks(encoding, link->slot) &&
        (link->traits[EDGE_NEAR] || link->traits[EDGE_FAR]))
      give(script, draft,
           script_text(script, "target[%s]", safety_value(encoding, link->slot, link->value)));
  return script_take(script, from, draft);
}

static Point release(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  FOR_EACH (const Slot, slot, encoding->code->layout->slots)
    if (slot->block_type == step->block && slot->holds_pointers)
      from = store(encoding, from, &(HeapStep){.x = step->x, .slot = slot, .value = SLOT_ZERO});
  return CALL(encoding->script, from, "Free($1)", safety_register(encoding, step->x));
}

static Point expire(const HeapEncoding *encoding, Point from, size_t block) {
  FOR_EACH (const Slot, slot, encoding->code->layout->slots)
    FOR_EACH_VALUE (const KnownValue, value, slot->values)
      if (value->kind == KNOWN_ADDRESS && value->block == block && safety_tracks(encoding, slot))
        from = CALL(encoding->script, from, "Expire($1, $2)",
                    safety_value(encoding, slot, value_index),
                    safety_value(encoding, slot, SLOT_JUNK));
  return from;
}

// ---- Steps

static Point calculate(const HeapEncoding *encoding, Point from, const GArray *numbers) {
  Action *draft = script_draft(encoding->script, NULL);
  FOR_EACH_VALUE (const NumericStatement, statement, numbers)
    if (statement->kind == NUMERIC_ASSUME)
      action_assume(draft, statement->condition);
    else if (statement->kind == NUMERIC_ASSIGN)
      action_assign(draft, statement->variable, statement->value);
    else
      action_count(draft, statement->variable, FORMULA(encoding->script, "!freed(v)"));
  return script_take(encoding->script, from, draft);
}

static Point encode_step(const HeapEncoding *encoding, Point from, const HeapStep *step) {
  static const AlarmKind BAD_POINTER[] = {ALARM_BAD_POINTER, ALARM_BAD_POINTER};
  static const char *const ACTIONS[] = {
      [HEAP_CHECK_SET] = "CheckSet",    [HEAP_CHECK_BLOCK] = "CheckBlock",
      [HEAP_CHECK_LIVE] = "CheckLive",  [HEAP_IF_NULL] = "IsNull",
      [HEAP_IF_NOT_NULL] = "IsNotNull", [HEAP_IF_SAME] = "Same",
      [HEAP_IF_DIFFERENT] = "Different"};
  Script *script = encoding->script;
  const char *x = safety_register(encoding, step->x), *y = safety_register(encoding, step->y);
  switch (step->kind) {
  case HEAP_SKIP:
    return from;
  case HEAP_ALARM:
    script_alarm(script, from, step->alarm);
    return NO_POINT;
  case HEAP_NUMBERS:
    return calculate(encoding, from, step->numbers);
  case HEAP_MOVE:
    return move(encoding, from, step);
  case HEAP_CHECK_SET:
  case HEAP_CHECK_BLOCK:
  case HEAP_CHECK_LIVE:
    return script_call(script, from, TEMPLATE("$1($2)", ACTIONS[step->kind], x), BAD_POINTER,
                       step->kind == HEAP_CHECK_LIVE ? 2 : 1);
  case HEAP_CHECK_LEAKS:
    return script_call(script, from, TEMPLATE("CheckLeaks()"), &(AlarmKind){ALARM_LEAK}, 1);
  case HEAP_IF_NULL:
  case HEAP_IF_NOT_NULL:
    return CALL(script, from, "$1($2)", ACTIONS[step->kind], x);
  case HEAP_IF_SAME:
  case HEAP_IF_DIFFERENT:
    return CALL(script, from, "$1($2, $3)", ACTIONS[step->kind], x, y);
  case HEAP_IF_HOLDS:
    return CALL(script, from, "Holds($1, $2)", y, safety_value(encoding, step->slot, step->value));
  case HEAP_LOAD:
    return load(encoding, from, step);
  case HEAP_LOAD_NULL_OR_JUNK:
    return load_null_or_junk(encoding, from, step);
  case HEAP_NEW:
    return allocate(encoding, from, step);
  case HEAP_FREE:
    return release(encoding, from, step);
  case HEAP_STORE:
    return adopt_source(encoding, store(encoding, from, step), step);
  case HEAP_EXPIRE:
    return expire(encoding, from, step->block);
  }
  g_assert_not_reached();
}

Analysis *encode_heap_program(HeapEncoding *encoding) {
  const HeapProgram *code = encoding->code;
  Script *script = encoding->script = script_new();
  encoding->points = g_new(Point, code->nodes->len);
  for (size_t dimension = 0; dimension < code->dimensions; dimension++)
    script_int(script, script_text(script, "int%zu", dimension));
  safety_declare(encoding);
  if (!script_read_library(script))
    return NULL;
  FOR_EACH_VALUE (const HeapNode, node, code->nodes) {
    const ProgramPoint place = {.kind = POINT_BODY, .at[SIDE_SUB] = node->at, .turn = SIDE_SUB};
    const char *name = script_text(script, "line%u_%u", node->at->location.line, node_index);
    encoding->points[node_index] =
        (node->heads_loop ? script_landmark : script_point)(script, place, name);
  }
  FOR_EACH_VALUE (const HeapStep, step, code->steps)
    script_link(script, encode_step(encoding, encoding->points[step->from], step),
                encoding->points[step->to]);
  return script_finish(script, "%n = {}\n%p = {}\n");
}
