// What a search covered, and what it noticed on the way.
#include "report/parts.h"

void search_format_bounds(const SearchResult *result, GString *out) {
  const SearchBounds *bounds = &result->bounds;
  if (bounds->closed)
    g_string_append(out, "all sequences of any length");
  else
    g_string_append_printf(out, "all sequences of %zu call%s", bounds->depth,
                           bounds->depth == 1 ? "" : "s");
  bool has_data = interface_takes(result->problem->interface, PARAMETER_DATA);
  if (has_data)
    g_string_append_printf(out, " with %zu data values", bounds->data_values);
  if (interface_takes(result->problem->interface, PARAMETER_INT))
    g_string_append_printf(out, " %s ints from -1 to 3", has_data ? "and" : "with");
  if (result->problem->interface->passes_objects)
    g_string_append(out, " on 2 new objects");
  if (bounds->random_runs > 0)
    g_string_append_printf(out, ", %zu random one%s of %zu calls", bounds->random_runs,
                           bounds->random_runs == 1 ? "" : "s", bounds->random_length);
  if (bounds->longest_run > bounds->depth)
    g_string_append_printf(out, ", calls repeated up to %zu times", bounds->longest_run);
}

void search_format_bounds_json(const SearchResult *result, const char *key, GString *json) {
  const SearchBounds *bounds = &result->bounds;
  json_begin_object(json, key);
  json_integer(json, "depth", (int64_t)bounds->depth);
  json_integer(json, "data_values", (int64_t)bounds->data_values);
  json_bool(json, "closed", bounds->closed);
  json_integer(json, "states", (int64_t)bounds->states);
  json_integer(json, "random_runs", (int64_t)bounds->random_runs);
  json_integer(json, "random_length", (int64_t)bounds->random_length);
  json_integer(json, "longest_run", (int64_t)bounds->longest_run);
  json_integer(json, "calls", (int64_t)bounds->calls);
  json_integer(json, "step_limit", PAIR_STEP_LIMIT);
  json_bool(json, "step_limit_hit", result->step_limit != NULL);
  json_end_object(json);
}

static void report_doubt(const SearchResult *result, Diagnostics *diagnostics) {
  const Record *super = result->problem->interface->classes[SIDE_SUPER];
  g_autoptr(GString) text = g_string_new(NULL);
  fact_format(result->doubt, text);
  diagnostics_warning(
      diagnostics, super->location,
      "after a new method it may be false that %s, but that is not proved of %s either", text->str,
      super->name);
}

void search_report_warnings(const SearchResult *result, Diagnostics *diagnostics) {
  if (result->doubt && !result->counterexample)
    report_doubt(result, diagnostics);
  FOR_EACH (const Replay, replay, result->warnings) {
    g_autoptr(GString) calls = g_string_new(NULL);
    sequence_format(result->problem, replay->calls, calls);
    diagnostics_warning(diagnostics, replay->location[SIDE_SUPER],
                        "%s %s on '%s'; the claim says nothing of such runs",
                        result->problem->interface->classes[SIDE_SUPER]->name,
                        replay_step(replay, replay->steps->len - 1)->outcome[SIDE_SUPER],
                        calls->len > 0 ? calls->str : replay_step(replay, 0)->call);
  }
}

void trace_search_format_bounds(const TraceSearch *search, GString *out) {
  if (search->closed)
    g_string_append(out, "all runs");
  else if (search->depth == 0)
    g_string_append(out, "the start of the run");
  else
    g_string_append_printf(out, "all runs of up to %zu free choice%s", search->depth,
                           search->depth == 1 ? "" : "s");
  if (search->sampled)
    g_string_append(out, " with small ints and the program's constants");
  g_string_append_printf(out, " (%zu state%s%s)", search->states, search->states == 1 ? "" : "s",
                         search->abandoned ? "; a run that overflows or hits a limit is given up"
                                           : "");
  if (search->random_runs > 0 && search->random_length > 0)
    g_string_append_printf(out, ", and %zu random ones of up to %zu choice%s", search->random_runs,
                           search->random_length, search->random_length == 1 ? "" : "s");
}

void trace_search_format_bounds_json(const TraceSearch *search, const char *key, GString *json) {
  json_begin_object(json, key);
  json_bool(json, "exhaustive", trace_search_is_exhaustive(search));
  json_integer(json, "states", (int64_t)search->states);
  json_integer(json, "depth", (int64_t)search->depth);
  json_integer(json, "random_runs", (int64_t)search->random_runs);
  json_integer(json, "random_length", (int64_t)search->random_length);
  json_end_object(json);
}
