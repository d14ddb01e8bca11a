// The last sections of a program: the edges, and the locations to print.
#include "base/each.h"
#include "tvp/classic/elaborate.h"

static size_t label_index(const Elaborator *elaborator, const NameSyntax *name) {
  const Label *label = analysis_find_label(elaborator->analysis, name->text);
  if (!label)
    label = analysis_label(elaborator->analysis, name->text,
                           reporter_locate(elaborator->reporter, name->offset));
  return label->index;
}

static void add_edge(Elaborator *elaborator, const EdgeSyntax *edge, bool backward) {
  size_t source = label_index(elaborator, backward ? edge->target : edge->source);
  size_t target = label_index(elaborator, backward ? edge->source : edge->target);
  const Action *action = elaborate_call(elaborator, edge);
  if (action)
    analysis_add_edge(elaborator->analysis, source, action, target,
                      reporter_locate(elaborator->reporter, edge->action->offset));
}

static void select_printed(Elaborator *elaborator) {
  const GPtrArray *labels = elaborator->analysis->labels;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (Label, label, labels) {
    label->printed = false;
    g_ptr_array_add(names, label->name);
  }
  for (const GSList *cell = elaborator->tree->printed; cell; cell = cell->next) {
    const NameSyntax *name = cell->data;
    Label *label = analysis_find_label(elaborator->analysis, name->text);
    if (label)
      label->printed = true;
    else
      reporter_unknown(elaborator->reporter, name->offset, "location", name->text, names);
  }
}

void elaborate_graph(Elaborator *elaborator, bool backward) {
  elaborator_collect_actions(elaborator);
  for (const GSList *edge = elaborator->tree->edges; edge && !elaborator->reporter->stopped;
       edge = edge->next)
    add_edge(elaborator, edge->data, backward);
  if (elaborator->tree->printed)
    select_printed(elaborator);
}
