#include "report/adapter.h"

#include "base/each.h"
#include "base/json.h"
#include "report/report.h"

static char *signature_of(const Function *method) {
  GString *signature = g_string_new(NULL);
  function_format_signature(method, signature);
  return g_string_free(signature, false);
}

static void format_conclusion(const Adapter *adapter, GString *out) {
  size_t counts[METHOD_PROVED + 1] = {0};
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods)
    counts[method->status]++;
  for (size_t status = METHOD_PROVED + 1, shown = 0; status-- > 0;)
    if (counts[status] > 0)
      g_string_append_printf(out, "%s%zu %s", shown++ ? ", " : "", counts[status],
                             method_status_name(status));
  if (adapter->exhaustion != EXHAUSTED_NOTHING)
    g_string_append_printf(out, "; stopped by %s", exhaustion_describe(adapter->exhaustion));
  if (counts[METHOD_PROVED] > 0)
    g_string_append(out, "; the proof is for clients that keep to the proved methods");
}

void adapter_format(const Adapter *adapter, const char *old, const char *path, bool colour,
                    GString *out) {
  static const Style styles[] = {STYLE_RED, STYLE_YELLOW, STYLE_GREEN};
  g_string_append_printf(out, "%s <: %s\n", adapter->name, old);
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods) {
    g_autofree char *status = g_strdup_printf("  %-13s", method_status_name(method->status));
    g_autofree char *signature = signature_of(method->method);
    terminal_append(out, status, styles[method->status], colour);
    g_string_append_printf(out, "%s\n", signature);
    if (method->note)
      g_string_append_printf(out, "%17s%s\n", "", method->note);
  }
  g_string_append(out, adapter->lines ? adapter->lines : "");
  if (adapter->has_threads && adapter->verdict == VERDICT_PROVED)
    g_string_append(
        out, "  The proof is for one thread; two were tested, within bounds that check states.\n");
  if (path) {
    g_string_append(out, "  written to ");
    terminal_append(out, path, STYLE_PLAIN, false);
    g_string_append_c(out, '\n');
  }
  Verdict verdict = adapter->verdict;
  terminal_append(out, verdict_name(verdict), verdict_style(verdict), colour);
  g_string_append(out, ": ");
  if (verdict == VERDICT_PROVED)
    g_string_append_printf(out, "%s can replace %s", adapter->name, old);
  else
    format_conclusion(adapter, out);
  g_string_append_c(out, '\n');
}

void adapter_format_json(const Adapter *adapter, const char *old, const char *file, GString *json) {
  static const char *const statuses[] = {"not_found", "tested", "proved"};
  g_autofree char *claim = g_strdup_printf("%s <: %s", adapter->name, old);
  const char *verdict = verdict_name(adapter->verdict);
  json_begin_object(json, NULL);
  json_integer(json, "version", JSON_VERSION);
  json_string(json, "file", file);
  json_string(json, "verdict", verdict);
  json_begin_array(json, "claims");
  json_begin_object(json, NULL);
  json_string(json, "kind", claim_kind_name(CLAIM_SUBTYPE));
  json_string(json, "name", claim);
  json_string(json, "verdict", verdict);
  json_string(json, "termination", termination_name(adapter->termination));
  if (adapter->has_threads)
    json_string(json, "threads", adapter->verdict == VERDICT_PROVED ? "tested" : "unchecked");
  json_begin_array(json, "methods");
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods) {
    g_autofree char *signature = signature_of(method->method);
    json_begin_object(json, NULL);
    json_string(json, "method", method->method->name);
    json_string(json, "signature", signature);
    json_string(json, "status", statuses[method->status]);
    json_string(json, "note", method->note);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
  json_end_array(json);
  json_string(json, "adapter", adapter->text);
  json_end_object(json);
  g_string_append_c(json, '\n');
}
