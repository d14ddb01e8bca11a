// The whole search: a prototype for each coupling, first with little effort and then with more, and
// an audit of each prototype that is complete. A run that refutes one becomes a further script.
#include "apps/adapt/adapt.h"

#include "apps/adapt/audit.h"
#include "apps/adapt/prototype.h"
#include "apps/adapt/writer.h"
#include "base/each.h"
#include "ir/call_graph.h"

enum { MAX_REPAIRS = 24, MAX_UNPROVED_PROTOTYPES = 2, MAX_EXCLUSIONS = 3 };
enum { DEEP_PROTOTYPES = 2 };

// In units of AdaptTask.work: for one method at first, and later for all that are missing from a
// prototype.
static const uint64_t SHALLOW_EFFORT = 3000000;
static const uint64_t DEEP_EFFORT = 120000000;
// No further coupling is tried after this much work, of which each audit counts as so much.
static const uint64_t WORK_OF_COUPLINGS = 350000000;
static const uint64_t WORK_OF_AUDIT = 50000000;

typedef struct AdapterSearch {
  AdaptTask *task;
  const Preprocessed *source;
  const AdaptOptions *options;
  const char *name;
  GPtrArray *scripts;
  Adapter *best;
  size_t unproved; // how many complete prototypes were
} AdapterSearch;

const char *method_status_name(MethodStatus status) {
  static const char *const names[] = {"not found", "only tested", "proved"};
  return names[status];
}

static void adapted_method_clear(AdaptedMethod *method) {
  g_free(method->note);
}

void adapter_free(Adapter *adapter) {
  if (!adapter)
    return;
  g_free(adapter->name);
  g_array_unref(adapter->methods);
  g_free(adapter->lines);
  g_free(adapter->text);
  g_free(adapter);
}

MethodStatus adapter_status(const Adapter *adapter) {
  MethodStatus status = METHOD_PROVED;
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods)
    status = MIN(status, method->status);
  return status;
}

static void show(const AdapterSearch *search, const char *line) {
  if (search->options->progress)
    search->options->progress(line, search->options->progress_data);
}

static void show_search(const Function *goal, unsigned bound, void *search) {
  unsigned calls = MAX(bound / COST_OF_CALL, 1);
  g_autofree char *line = g_strdup_printf("looking for %s, with up to %u call%s", goal->name, calls,
                                          calls > 1 ? "s" : "");
  show(search, line);
}

static bool is_stopped(const AdapterSearch *search) {
  return budget_check(search->task->budget) != EXHAUSTED_NOTHING;
}

// Judging a prototype

static AdaptedMethod *method_at(const Adapter *adapter, size_t index) {
  return &g_array_index(adapter->methods, AdaptedMethod, index);
}

static Adapter *adapter_new(const AdapterSearch *search, Prototype *prototype) {
  Adapter *adapter = g_new(Adapter, 1);
  *adapter = (Adapter){.name = g_strdup(search->name),
                       .methods = g_array_new(false, false, sizeof(AdaptedMethod))};
  g_array_set_clear_func(adapter->methods, (GDestroyNotify)adapted_method_clear);
  for (size_t i = 0; i < prototype->part_count; i++) {
    bool is_found = prototype_has(prototype, i);
    AdaptedMethod method = {prototype->parts[i].goal.method,
                            is_found ? METHOD_TESTED : METHOD_NOT_FOUND,
                            is_found ? NULL : failure_reason_for(prototype, i)};
    g_array_append_val(adapter->methods, method);
  }
  return adapter;
}

// Which methods have no note against them. The caller frees the flags.
static bool *unblamed(const Adapter *adapter) {
  bool *included = g_new(bool, adapter->methods->len);
  for (size_t i = 0; i < adapter->methods->len; i++)
    included[i] = !method_at(adapter, i)->note;
  return included;
}

static Audit audit(const AdapterSearch *search, const Prototype *prototype,
                   const Adapter *adapter) {
  g_autofree bool *included = unblamed(adapter);
  g_autofree char *text = writer_file(prototype, search->source, adapter, false);
  show(search, "proving the adapter");
  search->task->work += WORK_OF_AUDIT;
  return audit_adapter(search->task, text, included, SEARCHES_ALL, search->options);
}

// The lines go into the file only if the claim is proved with them too. The code is the same, so
// it needs no second search.
static void accept_proof(const AdapterSearch *search, const Prototype *prototype, Adapter *adapter,
                         const Audit *audit) {
  g_assert(audit->verdict == VERDICT_PROVED);
  adapter->termination = audit->termination;
  adapter->lines = g_strdup(audit->lines);
  g_autofree bool *included = unblamed(adapter);
  g_autofree char *text = writer_file(prototype, search->source, adapter, false);
  if (*adapter->lines) {
    g_auto(Audit) again =
        audit_adapter(search->task, text, included, SEARCHES_NONE, search->options);
    if (again.verdict != VERDICT_PROVED)
      g_clear_pointer(&adapter->lines, g_free);
  }
  FOR_EACH_VALUE (AdaptedMethod, method, adapter->methods)
    if (!method->note)
      method->status = METHOD_PROVED;
}

// Whether the methods without a note still show every field that any method shows.
static bool shows_all_fields(const AdaptTask *task, const Adapter *adapter) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_autoptr(GPtrArray) rest = g_ptr_array_new();
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods) {
    if (method->status != METHOD_NOT_FOUND)
      g_ptr_array_add(all, (gpointer)method->method);
    if (!method->note)
      g_ptr_array_add(rest, (gpointer)method->method);
  }
  g_autoptr(GHashTable) before = relevant_fields(task->program, all);
  g_autoptr(GHashTable) after = relevant_fields(task->program, rest);
  return g_hash_table_size(before) == g_hash_table_size(after);
}

// Proves as much as it can. A method that defeats the prover is left out only if the proof of the
// others still means something. So it must change nothing, or they would be proved for too few
// states; and it must not be the only one to show a field, or they could store anything there.
// Returns the audit that ended it.
static Audit certify(const AdapterSearch *search, const Prototype *prototype, Adapter *adapter) {
  for (size_t excluded = 0;; excluded++) {
    Audit result = audit(search, prototype, adapter);
    if (result.verdict == VERDICT_PROVED)
      accept_proof(search, prototype, adapter, &result);
    if (result.verdict != VERDICT_UNKNOWN)
      return result;
    const PrototypePart *culprit =
        result.culprit == NO_INDEX ? NULL : &prototype->parts[result.culprit];
    AdaptedMethod *blamed = method_at(adapter, culprit ? result.culprit : 0);
    if (!blamed->note)
      blamed->note =
          g_strdup_printf("the proof fails%s: %s", culprit ? " here" : "", result.reason);
    if (!culprit || culprit->changes_state || culprit->goal.method->is_constructor ||
        excluded == MAX_EXCLUSIONS || prototype->coupling->new_traversal.kind > TRAVERSAL_ALONG ||
        is_stopped(search) || !shows_all_fields(search->task, adapter))
      return result;
    audit_clear(&result);
  }
}

// A prototype is repaired until no run refutes it. One that the scripts cannot repair loses a
// method.
static Adapter *judge(AdapterSearch *search, Prototype *prototype, uint64_t effort) {
  prototype_polish(prototype, effort);
  for (size_t repairs = 0;; repairs++) {
    g_autoptr(Adapter) adapter = adapter_new(search, prototype);
    g_auto(Audit) result = certify(search, prototype, adapter);
    if (!result.counterexample) {
      adapter->text = writer_file(prototype, search->source, adapter, true);
      return g_steal_pointer(&adapter);
    }
    g_ptr_array_add(search->scripts, g_steal_pointer(&result.counterexample));
    if (repairs >= MAX_REPAIRS || !prototype_run_scripts(prototype)) {
      PrototypePart *part = &prototype->parts[result.culprit];
      g_clear_pointer(&part->body, g_array_unref);
      part->is_missing = true;
    }
    prototype_complete(prototype, effort, false);
  }
}

// More methods found count for more than more methods proved.
static size_t score(const Adapter *adapter) {
  size_t sum = 0;
  FOR_EACH_VALUE (const AdaptedMethod, method, adapter->methods)
    sum += method->status == METHOD_NOT_FOUND ? 0 : adapter->methods->len + method->status;
  return sum;
}

static void consider(AdapterSearch *search, Prototype *prototype, uint64_t effort) {
  g_autoptr(Adapter) adapter = judge(search, prototype, effort);
  search->unproved += adapter_status(adapter) == METHOD_TESTED;
  if (search->best && score(adapter) <= score(search->best))
    return;
  adapter_free(search->best);
  search->best = g_steal_pointer(&adapter);
}

// The search

static bool is_done(const AdapterSearch *search) {
  return is_stopped(search) || search->unproved >= MAX_UNPROVED_PROTOTYPES ||
         (search->best && adapter_status(search->best) == METHOD_PROVED);
}

static int compare_prototypes(gconstpointer a, gconstpointer b) {
  return (int)prototype_count_missing(*(Prototype *const *)a) -
         (int)prototype_count_missing(*(Prototype *const *)b);
}

static bool relates_nothing(const Coupling *coupling) {
  return coupling->equation_count == 0 && coupling->old_traversal.kind == TRAVERSAL_NONE;
}

static void search_couplings(AdapterSearch *search, const GArray *couplings) {
  g_autoptr(GPtrArray) prototypes = g_ptr_array_new_with_free_func((GDestroyNotify)prototype_free);
  const uint64_t deadline = search->task->work + WORK_OF_COUPLINGS * search->options->effort;
  bool needs_spares = true;
  for (size_t i = 0;
       i < couplings->len && (i == 0 || (!is_done(search) && search->task->work < deadline)); i++) {
    const Coupling *coupling = &g_array_index(couplings, Coupling, i);
    if (coupling->is_spare && !needs_spares)
      continue;
    Prototype *prototype = prototype_new(search->task, coupling, search->scripts);
    prototype->progress = show_search;
    prototype->progress_data = search;
    bool can_construct = prototype_construct(prototype, SHALLOW_EFFORT);
    needs_spares &= !can_construct;
    if (coupling->is_spare && !can_construct) {
      prototype_free(prototype);
      continue;
    }
    g_ptr_array_add(prototypes, prototype);
    prototype_complete(prototype, SHALLOW_EFFORT, false);
    if (prototype_count_missing(prototype) == 0)
      consider(search, prototype, SHALLOW_EFFORT);
  }
  g_ptr_array_sort(prototypes, compare_prototypes);
  for (size_t i = 0, tried = 0; i < prototypes->len && tried < DEEP_PROTOTYPES && !is_done(search);
       i++) {
    Prototype *prototype = prototypes->pdata[i];
    size_t missing = prototype_count_missing(prototype);
    if (missing == 0 || (i > 0 && relates_nothing(prototype->coupling)))
      continue;
    uint64_t effort = DEEP_EFFORT * search->options->effort / missing / ++tried;
    prototype_complete(prototype, effort, true);
    if (prototype_count_missing(prototype) == 0)
      consider(search, prototype, effort);
  }
  g_ptr_array_sort(prototypes, compare_prototypes);
  if (!search->best || adapter_status(search->best) == METHOD_NOT_FOUND)
    consider(search, prototypes->pdata[0], SHALLOW_EFFORT);
}

static char *default_name(const Program *program, const Record *old, const Record *new) {
  char *name = g_strdup_printf("%sOn%s", old->name, new->name);
  for (size_t number = 2; program_find_class(program, name); number++) {
    g_free(name);
    name = g_strdup_printf("%sOn%s%zu", old->name, new->name, number);
  }
  return name;
}

Adapter *adapter_find(const Program *program, const Preprocessed *text, const Record *old,
                      const Record *new, const AdaptOptions *options) {
  g_autoptr(AdaptTask) task = task_new(program, old, new, options->budget);
  g_autofree char *name = options->name ? g_strdup(options->name) : default_name(program, old, new);
  g_autoptr(GPtrArray) scripts = scripts_new(task, task->goals, PROTOTYPE_RANDOM_SCRIPTS);
  AdapterSearch search = {task, text, options, name, scripts, NULL, 0};
  show(&search, "looking for a relation between the fields");
  g_autoptr(GArray) couplings = couplings_propose(task);
  search_couplings(&search, couplings);
  Adapter *best = search.best;
  const bool is_whole = adapter_status(best) == METHOD_PROVED;
  best->verdict = decide_from_evidence((Evidence){.basis = is_whole ? BASIS_PARTS : BASIS_NONE});
  best->has_threads = class_locks(old);
  if (!is_whole) {
    best->termination = TERMINATION_TESTED;
    best->exhaustion = budget_check(options->budget);
  }
  return best;
}
