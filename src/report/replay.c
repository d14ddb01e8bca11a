// Shows a replayed sequence, as text and as JSON.
#include "report/java_test.h"
#include "report/parts.h"

// An abridged table keeps this many rows at each end.
enum { ROWS_AT_EACH_END = 8 };

static Side first_side(const Replay *replay) {
  return interface_first_side(replay->problem->interface);
}

static bool look_alike(const ReplayStep *a, const ReplayStep *b) {
  return strcmp(a->call, b->call) == 0 &&
         g_strcmp0(a->outcome[SIDE_SUPER], b->outcome[SIDE_SUPER]) == 0 &&
         g_strcmp0(a->outcome[SIDE_SUB], b->outcome[SIDE_SUB]) == 0;
}

// Adds a row for the step at `index` and its repetitions, and returns how many steps it covers.
static size_t add_row(const Replay *replay, size_t index, GPtrArray *cells) {
  const ReplayStep *step = replay_step(replay, index);
  size_t agreed = replay->steps->len - (replay->summary != NULL);
  size_t count = 1;
  while (index + count < agreed && look_alike(step, replay_step(replay, index + count)))
    count++;
  count = count > 2 ? count : 1;
  g_ptr_array_add(cells,
                  count > 1 ? g_strdup_printf("%s*%zu", step->call, count) : g_strdup(step->call));
  for (Side side = first_side(replay); side <= SIDE_SUB; side++)
    g_ptr_array_add(cells, g_strdup(step->outcome[side] ? step->outcome[side] : "-"));
  return count;
}

static void format_table(const Replay *replay, const char *indent, bool whole, GString *out) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(cells, g_strdup("call"));
  for (Side side = first_side(replay); side <= SIDE_SUB; side++)
    g_ptr_array_add(cells, g_strdup(replay->problem->interface->classes[side]->name));
  const size_t columns = cells->len;
  size_t index =
      replay->steps->len > 1 && call_is_implied(replay->problem, sequence_at(replay->calls, 0));
  while (index < replay->steps->len)
    index += add_row(replay, index, cells);
  size_t rows = cells->len / columns - 1;
  if (!whole && rows > 3 * ROWS_AT_EACH_END) {
    size_t gap = (1 + ROWS_AT_EACH_END) * columns;
    g_ptr_array_remove_range(cells, gap, (rows - 2 * ROWS_AT_EACH_END) * columns);
    for (size_t column = 0; column < columns; column++)
      g_ptr_array_insert(cells, (gint)gap, g_strdup("..."));
  }
  table_format(cells, columns, TABLE_GAP, indent, out);
}

void report_replay(const Replay *replay, const char *indent, bool whole, Report *report) {
  GString *out = report->text;
  g_autofree char *deeper = g_strconcat(indent, "  ", NULL);
  format_table(replay, deeper, whole, out);
  if (!replay->summary)
    return;
  g_string_append_printf(out, "%s%c%s.\n", indent, g_ascii_toupper(replay->summary[0]),
                         replay->summary + 1);
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (Side side = first_side(replay); side <= SIDE_SUB; side++) {
    if (!replay->location[side].source)
      continue;
    GString *place = g_string_new(NULL);
    source_line_format(replay->location[side], place);
    g_ptr_array_add(cells, g_strdup(replay->problem->interface->classes[side]->name));
    g_ptr_array_add(cells, g_string_free(place, FALSE));
  }
  table_format(cells, 2, TABLE_GAP, deeper, out);
  if (report->options.build && report->test->len == 0 &&
      replay_last(replay)->judgement == JUDGEMENT_VIOLATED) {
    (replay->problem->interface->object_client ? java_test_format_calls : c_test_format_calls)(
        replay, report->options.build, report->test);
    report_test(indent, report);
  }
  if (whole)
    return;
  g_autoptr(GString) calls = g_string_new(NULL);
  sequence_format(replay->problem, replay->calls, calls);
  report_replay_command(calls->str, replay->oracle, indent, report);
}

static void call_format_json(const Call *call, const char *key, GString *json) {
  g_autoptr(GString) text = g_string_new(NULL);
  json_begin_object(json, key);
  json_string(json, "method", call->operation->name);
  json_begin_array(json, "args");
  for (size_t i = 0; i < call->operation->arity; i++) {
    call_format_argument(call, i, g_string_truncate(text, 0));
    json_string(json, NULL, text->str);
  }
  json_end_array(json);
  if (call->receiver > 0) {
    g_string_printf(text, "o%zu", call->receiver);
    json_string(json, "receiver", text->str);
  }
  json_end_object(json);
}

void calls_format_json(const GArray *calls, size_t start, const char *key, GString *json) {
  json_begin_array(json, key);
  for (size_t i = start; i < calls->len; i++)
    call_format_json(sequence_at(calls, i), NULL, json);
  json_end_array(json);
}

void sequence_format_json(const GArray *calls, GString *json) {
  calls_format_json(calls, 1, "calls", json);
  call_format_json(sequence_at(calls, 0), "constructor", json);
}

static void format_side_json(const Replay *replay, Side side, GString *json) {
  json_begin_object(json, side == SIDE_SUPER ? "super" : "sub");
  json_string(json, "class", replay->problem->interface->classes[side]->name);
  json_begin_array(json, "outcomes");
  for (size_t i = 1; i < replay->steps->len; i++)
    json_string(json, NULL, replay_step(replay, i)->outcome[side]);
  json_end_array(json);
  location_format_json(replay->location[side], true, json);
  json_end_object(json);
}

void replay_format_json(const Replay *replay, const char *key, GString *json) {
  const Step *last = replay_last(replay);
  json_begin_object(json, key);
  json_string(json, "reason", violation_reason(last->violation));
  sequence_format_json(replay->calls, json);
  json_string(json, "oracle", oracle_name(last->oracle));
  json_string(json, "summary", replay->summary);
  g_autoptr(GString) run = g_string_new(NULL);
  sequence_format(replay->problem, replay->calls, run);
  json_string(json, "run", run->str);
  for (Side side = first_side(replay); side <= SIDE_SUB; side++)
    format_side_json(replay, side, json);
  json_end_object(json);
}
