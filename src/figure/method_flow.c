// The control-flow graphs of a claim's methods.
//
// Lowering cuts `first = first.next` into three statements. The figure puts them together again: a
// temporary that only carries a value to the next box is replaced by the text of that value.
#include "base/each.h"
#include "figure/run_figure_set.h"
#include "ir/call_graph.h"
#include "ir/object_client.h"
#include "ir/print.h"

#include <string.h>

typedef struct Folding {
  const Function *method;
  size_t *writes;   // by local
  size_t *reads;    // by local
  size_t *reader;   // by local: the last statement that reads it
  size_t *arrivals; // by statement
  size_t *host;     // by statement: the one whose box shows it
} Folding;

static void count_read(Folding *folding, Operand operand, size_t statement) {
  if (operand.local != NO_INDEX) {
    folding->reads[operand.local]++;
    folding->reader[operand.local] = statement;
  }
}

static void count_uses(Folding *folding) {
  folding->arrivals[0] = 1;
  for (size_t i = 0; i < folding->method->statement_count; i++) {
    const Statement *statement = &folding->method->statements[i];
    if (statement->target != NO_INDEX)
      folding->writes[statement->target]++;
    if (statement->handler != NO_INDEX && statement->caught != NO_INDEX)
      folding->writes[statement->caught]++;
    for (size_t j = 0; j < statement_operand_count(statement); j++)
      count_read(folding, *statement_operand(statement, j), i);
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t j = statement_successors(statement, successors); j-- > 0;)
      folding->arrivals[successors[j]]++;
  }
}

// The hosts of all later statements must be known.
static bool folds_into_next(const Folding *folding, size_t index) {
  const Statement *statement = &folding->method->statements[index];
  size_t target = statement->target;
  return target != NO_INDEX && folding->method->locals[target].name == NULL &&
         folding->writes[target] == 1 && folding->reads[target] == 1 &&
         folding->reader[target] > index && statement->handler == NO_INDEX &&
         statement->next == index + 1 && folding->arrivals[index + 1] == 1 &&
         folding->host[folding->reader[target]] == folding->host[index + 1];
}

// By statement, the one whose box shows it. The caller frees the array.
static size_t *find_hosts(const Function *method) {
  g_autofree size_t *writes = g_new0(size_t, method->local_count);
  g_autofree size_t *reads = g_new0(size_t, method->local_count);
  g_autofree size_t *reader = g_new0(size_t, method->local_count);
  g_autofree size_t *arrivals = g_new0(size_t, method->statement_count);
  Folding folding = {method, writes,   reads,
                     reader, arrivals, g_new0(size_t, method->statement_count)};
  count_uses(&folding);
  for (size_t i = method->statement_count; i-- > 0;)
    folding.host[i] = folds_into_next(&folding, i) ? folding.host[i + 1] : i;
  return folding.host;
}

// What a statement assigns. `method` has the texts of earlier values as the names of their locals.
static const char *value_text(const Program *program, const Function *method,
                              const Statement *statement, GStringChunk *texts) {
  g_autoptr(GString) text = g_string_new(NULL);
  statement_format(program, method, statement, text);
  g_string_erase(text, 0, strstr(text->str, " = ") + strlen(" = ") - text->str);
  if (statement->kind == STATEMENT_ARITHMETIC)
    g_string_append_c(g_string_prepend_c(text, '('), ')');
  return g_string_chunk_insert(texts, text->str);
}

static void add_jump(Flowchart *flowchart, const size_t *boxes, size_t from, size_t to,
                     const char *label) {
  if (to != NO_INDEX)
    flowchart_add_arrow(flowchart, boxes[from], boxes[to], label, false);
}

static Flowchart *method_flowchart(const Program *program, const Function *method) {
  g_autofree size_t *hosts = find_hosts(method);
  g_autofree size_t *boxes = g_new0(size_t, method->statement_count);
  for (size_t i = 1; i < method->statement_count; i++)
    boxes[i] = boxes[i - 1] + (hosts[i - 1] == i - 1);
  g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
  g_autofree Local *locals = g_new(Local, method->local_count);
  memcpy(locals, method->locals, method->local_count * sizeof(Local));
  Function renamed = *method;
  renamed.locals = locals;
  Flowchart *flowchart = flowchart_new();
  for (size_t i = 0; i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    if (hosts[i] != i) {
      locals[statement->target].name = value_text(program, &renamed, statement, texts);
      continue;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u:  ", statement->location.line);
    statement_format(program, &renamed, statement, text);
    flowchart_add_box(flowchart, text->str);
    add_jump(flowchart, boxes, i, statement->next,
             statement->kind == STATEMENT_BRANCH ? "yes" : "");
    add_jump(flowchart, boxes, i, statement->otherwise, "no");
    add_jump(flowchart, boxes, i, statement->handler, "throws");
  }
  return flowchart;
}

FigureSet *figure_set_of_program_flow(const Program *program, const Function *entry) {
  FigureSet *figures = figure_set_new(NULL);
  g_autoptr(GPtrArray) functions = call_graph_from(entry);
  FOR_EACH (const Function, function, functions)
    if (!function->is_driver && !function->is_dispatcher && function->statement_count > 1)
      group_add_flowchart(figure_set_add_group(figures, function->name, function->name),
                          method_flowchart(program, function), NULL);
  return figures;
}

bool operation_is_named(const Operation *pair, const char *name) {
  const Function *super = pair->method[SIDE_SUPER];
  return strcmp(pair->method[SIDE_SUB]->name, name) == 0 ||
         (super != NULL && strcmp(super->name, name) == 0);
}

// In Java a driver only calls the method, and stands where that does. That of an iterator may call
// several, of which the user's own comes first. NULL if there is none.
static const Function *method_to_show(const Interface *interface, const Operation *pair,
                                      Side side) {
  const Function *driver = pair->method[side], *found = NULL;
  if (!pair->member)
    return driver;
  g_autoptr(GPtrArray) functions = call_graph_of_class(interface->classes[side]);
  FOR_EACH (const Function, function, functions)
    if (function->origin < (found ? found->origin : ORIGIN_MODEL) &&
        g_str_equal(function->name, pair->member->name) &&
        (pair->member->receiver == RECEIVER_ITERATOR ||
         (function->location.source == driver->location.source &&
          function->location.line == driver->location.line)))
      found = function;
  return found;
}

FigureSet *figure_set_of_method_flow(const Program *program, const SubtypeClaim *claim,
                                     const char *method) {
  FigureSet *figures = figure_set_new(NULL);
  figures->has_columns = true;
  FOR_EACH (const Operation, pair, claim->interface->methods) {
    if (method != NULL && !operation_is_named(pair, method))
      continue;
    Group *group = NULL;
    for (Side side = interface_first_side(claim->interface); side <= SIDE_SUB; side++) {
      const Function *shown = method_to_show(claim->interface, pair, side);
      if (shown == NULL)
        continue;
      group = group ? group : figure_set_add_group(figures, pair->name, pair->name);
      g_autofree char *caption =
          g_strdup_printf("%s.%s", claim->interface->classes[side]->name, shown->name);
      group_add_flowchart(group, method_flowchart(program, shown), caption)->column =
          side - interface_first_side(claim->interface);
    }
  }
  return figures;
}
