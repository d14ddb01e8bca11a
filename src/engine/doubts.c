// "No message" is a proof only if the fixpoint covers every run from every initial structure. This
// file lists the ways in which it can fail to.
#include "engine/doubts.h"

enum { MOST_DROPPED_SHOWN = 10 };

const char *doubt_kind_name(DoubtKind kind) {
  static const char *const NAMES[] = {
      [DOUBT_NO_INPUT] = "no-input", [DOUBT_INCONSISTENT_INPUT] = "inconsistent-input",
      [DOUBT_BREACH] = "breach",     [DOUBT_REFUSAL] = "focus",
      [DOUBT_LIMIT] = "limit",       [DOUBT_PROPERTY] = "property",
  };
  return NAMES[kind];
}

char *describe_edge(const Analysis *analysis, const Edge *edge) {
  const Label *source = analysis->labels->pdata[edge->source];
  const Label *target = analysis->labels->pdata[edge->target];
  return g_strdup_printf("%s from %s to %s", edge->action->name, source->name, target->name);
}

G_GNUC_PRINTF(3, 4)
static void add(GArray *doubts, Doubt doubt, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  doubt.text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (doubt.edge)
    doubt.location = doubt.edge->location;
  g_array_append_val(doubts, doubt);
}

static void add_input_doubts(const Fixpoint *fixpoint, GArray *doubts) {
  const GPtrArray *initial = fixpoint->analysis->initial;
  if (initial->len == 0)
    add(doubts, (Doubt){.kind = DOUBT_NO_INPUT},
        "there is no initial structure, so nothing was analysed; the empty heap is written "
        "%%n = {} %%p = {}");
  guint count = fixpoint->dropped->len;
  for (guint i = 0; i < MIN(count, MOST_DROPPED_SHOWN); i++) {
    const DroppedStructure *dropped = &g_array_index(fixpoint->dropped, DroppedStructure, i);
    add(doubts,
        (Doubt){.kind = DOUBT_INCONSISTENT_INPUT,
                .location = dropped->initial->location,
                .constraint = dropped->constraint},
        "this initial structure is inconsistent with a constraint, and was left out (%u of %u %s)",
        count, initial->len, count == 1 ? "was" : "were");
  }
}

static void add_breach(const Fixpoint *fixpoint, GArray *doubts) {
  const Breach *breach = &fixpoint->breach;
  if (!breach->edge)
    return;
  g_autofree char *edge = describe_edge(fixpoint->analysis, breach->edge);
  Doubt doubt = {.kind = DOUBT_BREACH, .edge = breach->edge, .constraint = breach->constraint};
  if (fixpoint->ending == ENDED_BY_BREACH)
    add(doubts, doubt, "a constraint is breached after the update of %s, which ended the analysis",
        edge);
  else
    add(doubts, doubt,
        "a constraint is breached after the update of %s; such results were discarded (%zu in all)",
        edge, fixpoint->statistics.breaches);
}

static void add_refusal(const Fixpoint *fixpoint, GArray *doubts) {
  const Analysis *analysis = fixpoint->analysis;
  g_autofree char *edge = describe_edge(analysis, fixpoint->refused_edge);
  g_autofree char *formula =
      fixpoint->refused_formula ? formula_to_string(analysis->vocabulary, fixpoint->refused_formula)
                                : NULL;
  add(doubts,
      (Doubt){.kind = formula ? DOUBT_REFUSAL : DOUBT_LIMIT, .edge = fixpoint->refused_edge},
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
static void add_undecided_properties(const Fixpoint *fixpoint, GArray *doubts) {
  for (guint i = 0; i < fixpoint->failed_properties->len; i++) {
    const Finding *failure = &g_array_index(fixpoint->failed_properties, Finding, i);
    if (failure->value != KLEENE_HALF)
      continue;
    g_autofree char *edge = describe_edge(fixpoint->analysis, failure->edge);
    add(doubts, (Doubt){.kind = DOUBT_PROPERTY, .edge = failure->edge},
        "the condition of the message \"%s\" is 1/2 in %s", failure->message->text, edge);
  }
}

static void clear_doubt(void *doubt) {
  g_free(((Doubt *)doubt)->text);
}

GArray *doubts_of(const Fixpoint *fixpoint) {
  GArray *doubts = g_array_new(false, false, sizeof(Doubt));
  g_array_set_clear_func(doubts, clear_doubt);
  add_input_doubts(fixpoint, doubts);
  add_breach(fixpoint, doubts);
  if (fixpoint->ending == ENDED_BY_REFUSAL)
    add_refusal(fixpoint, doubts);
  if (limit_reached(fixpoint))
    add(doubts, (Doubt){.kind = DOUBT_LIMIT}, "%s cut the analysis short, before a fixpoint",
        limit_reached(fixpoint));
  if (fixpoint->statistics.out_of_bounds > 0)
    add(doubts, (Doubt){.kind = DOUBT_LIMIT},
        "the limit tvla.bmc left out the structures with more nodes");
  add_undecided_properties(fixpoint, doubts);
  return doubts;
}
