// "No message" is a proof only if the fixpoint covers every run from every initial structure. This
// file lists the ways in which it can fail to.
#include "engine/incompleteness.h"

#include "base/each.h"

enum { MOST_DROPPED_SHOWN = 10 };

const char *incompleteness_kind_name(IncompletenessKind kind) {
  static const char *const NAMES[] = {
      [INCOMPLETE_NO_INPUT] = "no-input", [INCOMPLETE_INCONSISTENT_INPUT] = "inconsistent-input",
      [INCOMPLETE_BREACH] = "breach",     [INCOMPLETE_REFUSAL] = "focus",
      [INCOMPLETE_LIMIT] = "limit",       [INCOMPLETE_PROPERTY] = "property",
  };
  return NAMES[kind];
}

char *edge_describe(const Analysis *analysis, const Edge *edge) {
  const Label *source = analysis->labels->pdata[edge->source];
  const Label *target = analysis->labels->pdata[edge->target];
  return g_strdup_printf("%s from %s to %s", edge->action->name, source->name, target->name);
}

G_GNUC_PRINTF(3, 4)
static void add(GArray *gaps, Incompleteness gap, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  gap.text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (gap.edge)
    gap.location = gap.edge->location;
  g_array_append_val(gaps, gap);
}

static void add_input_gaps(const Fixpoint *fixpoint, GArray *gaps) {
  const GPtrArray *initial = fixpoint->analysis->initial;
  if (initial->len == 0)
    add(gaps, (Incompleteness){.kind = INCOMPLETE_NO_INPUT},
        "there is no initial structure, so nothing was analysed; the empty heap is written "
        "%%n = {} %%p = {}");
  guint count = fixpoint->dropped->len;
  for (guint i = 0; i < MIN(count, MOST_DROPPED_SHOWN); i++) {
    const DroppedStructure *dropped = &g_array_index(fixpoint->dropped, DroppedStructure, i);
    const Incompleteness gap = {.kind = INCOMPLETE_INCONSISTENT_INPUT,
                                .location = dropped->initial->location,
                                .constraint = dropped->constraint};
    g_autofree char *edge =
        dropped->dead_end ? edge_describe(fixpoint->analysis, dropped->dead_end) : NULL;
    if (edge)
      add(gaps, gap,
          "the runs from this initial structure are discarded: no case of the focus in %s is "
          "consistent with the constraints",
          edge);
    else
      add(gaps, gap,
          "this initial structure is inconsistent with %s, and was left out (%u of %u %s)",
          dropped->constraint ? "a constraint" : "its numbers", count, initial->len,
          count == 1 ? "was" : "were");
  }
}

static void add_breach(const Fixpoint *fixpoint, GArray *gaps) {
  const Breach *breach = &fixpoint->breach;
  if (!breach->edge)
    return;
  g_autofree char *edge = edge_describe(fixpoint->analysis, breach->edge);
  Incompleteness gap = {
      .kind = INCOMPLETE_BREACH, .edge = breach->edge, .constraint = breach->constraint};
  if (fixpoint->ending == ENDED_BY_BREACH)
    add(gaps, gap, "a constraint is breached after the update of %s, which ended the analysis",
        edge);
  else
    add(gaps, gap,
        "a constraint is breached after the update of %s; such results were discarded (%zu in all)",
        edge, fixpoint->statistics.breaches);
}

static void add_refusal(const Fixpoint *fixpoint, GArray *gaps) {
  const Analysis *analysis = fixpoint->analysis;
  g_autofree char *edge = edge_describe(analysis, fixpoint->refused_edge);
  g_autofree char *formula =
      fixpoint->refused_formula ? formula_to_string(analysis->vocabulary, fixpoint->refused_formula)
                                : NULL;
  add(gaps,
      (Incompleteness){.kind = formula ? INCOMPLETE_REFUSAL : INCOMPLETE_LIMIT,
                       .edge = fixpoint->refused_edge},
      "cannot %s%s in %s: %s", formula ? "focus on " : "go on", formula ? formula : "", edge,
      fixpoint->refusal);
}

static const char *limit_reached(const Fixpoint *fixpoint) {
  switch (fixpoint->ending) {
  case ENDED_BY_STRUCTURE_LIMIT:
    return "the limit on structures";
  case ENDED_BY_MESSAGE_LIMIT:
    return "the limit on messages";
  case ENDED_BY_BUDGET:
    return exhaustion_describe(fixpoint->exhaustion);
  default:
    return NULL;
  }
}

// Such a message asks for an exact value, and 1/2 may hide it.
static void add_undecided_properties(const Fixpoint *fixpoint, GArray *gaps) {
  FOR_EACH_VALUE (const Finding, failure, fixpoint->failed_properties) {
    if (failure->value != KLEENE_HALF)
      continue;
    g_autofree char *edge = edge_describe(fixpoint->analysis, failure->edge);
    add(gaps, (Incompleteness){.kind = INCOMPLETE_PROPERTY, .edge = failure->edge},
        "the condition of the message \"%s\" is 1/2 in %s", failure->message->text, edge);
  }
}

static void clear_gap(void *gap) {
  g_free(((Incompleteness *)gap)->text);
}

GArray *fixpoint_incompleteness(const Fixpoint *fixpoint) {
  GArray *gaps = g_array_new(false, false, sizeof(Incompleteness));
  g_array_set_clear_func(gaps, clear_gap);
  add_input_gaps(fixpoint, gaps);
  add_breach(fixpoint, gaps);
  if (fixpoint->ending == ENDED_BY_REFUSAL)
    add_refusal(fixpoint, gaps);
  if (limit_reached(fixpoint))
    add(gaps, (Incompleteness){.kind = INCOMPLETE_LIMIT},
        "%s cut the analysis short, before a fixpoint", limit_reached(fixpoint));
  if (fixpoint->statistics.out_of_bounds > 0)
    add(gaps, (Incompleteness){.kind = INCOMPLETE_LIMIT},
        "the limit tvla.bmc left out the structures with more nodes");
  add_undecided_properties(fixpoint, gaps);
  g_assert(gaps->len > 0 || fixpoint->ending == ENDED_AT_FIXPOINT);
  return gaps;
}

bool fixpoint_is_proof(const Fixpoint *fixpoint) {
  if (fixpoint->findings->len > 0 || fixpoint->ending != ENDED_AT_FIXPOINT)
    return false;
  g_autoptr(GArray) gaps = fixpoint_incompleteness(fixpoint);
  return gaps->len == 0;
}
