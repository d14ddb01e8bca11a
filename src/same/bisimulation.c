// A pair of functions is assumed to run alike while it is checked, which covers recursion: by
// induction on the length of a run, the assumption is only ever used for shorter ones.
#include "same/bisimulation.h"

#include "base/each.h"
#include "ir/call_graph.h"

Bisimulation *bisimulation_new(const Interface *interface) {
  Bisimulation *bisimulation = g_new(Bisimulation, 1);
  *bisimulation =
      (Bisimulation){.names = renaming_new(),
                     .receivers = {{interface->classes[SIDE_SUPER], interface->classes[SIDE_SUB]}},
                     .created = g_array_new(false, false, sizeof(RecordPair)),
                     .functions = g_array_new(false, false, sizeof(FunctionPair)),
                     .inquiries = g_array_new(false, false, sizeof(StatementPair))};
  return bisimulation;
}

void bisimulation_free(Bisimulation *bisimulation) {
  renaming_free(bisimulation->names);
  g_array_unref(bisimulation->created);
  g_array_unref(bisimulation->functions);
  g_array_unref(bisimulation->inquiries);
  g_free(bisimulation);
}

// Returns whether it was new. No pair has padding.
static bool add_once(GArray *pairs, const void *pair) {
  const size_t size = g_array_get_element_size(pairs);
  for (guint i = 0; i < pairs->len; i++)
    if (memcmp(pairs->data + i * size, pair, size) == 0)
      return false;
  g_array_append_vals(pairs, pair, 1);
  return true;
}

// Whether the two statements get like answers from objects of these classes.
static bool answer(Bisimulation *bisimulation, StatementPair inquiry, RecordPair classes) {
  bool applies[SIDE_COUNT];
  FunctionPair called = {{NULL}};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Statement *statement = inquiry.statement[side];
    const bool is_call = statement->kind == STATEMENT_CALL;
    applies[side] =
        class_extends(classes.record[side], is_call ? statement->callee->owner : statement->record);
    if (is_call && applies[side])
      called.function[side] = class_dispatch(classes.record[side], statement);
  }
  if (called.function[SIDE_SUPER] && called.function[SIDE_SUB])
    add_once(bisimulation->functions, &called);
  return applies[SIDE_SUPER] == applies[SIDE_SUB];
}

static bool add_inquiry(Bisimulation *bisimulation, StatementPair inquiry) {
  g_array_append_val(bisimulation->inquiries, inquiry);
  bool alike = answer(bisimulation, inquiry, bisimulation->receivers);
  FOR_EACH_VALUE (const RecordPair, classes, bisimulation->created)
    alike &= answer(bisimulation, inquiry, *classes);
  return alike;
}

static bool add_creation(Bisimulation *bisimulation, RecordPair classes) {
  bool alike = true;
  if (add_once(bisimulation->created, &classes))
    FOR_EACH_VALUE (const StatementPair, inquiry, bisimulation->inquiries)
      alike &= answer(bisimulation, *inquiry, classes);
  return alike;
}

// What a CodeComparison leaves to its caller.
static bool follow(Bisimulation *bisimulation, StatementPair pair) {
  const Statement *super = pair.statement[SIDE_SUPER], *sub = pair.statement[SIDE_SUB];
  if (super->kind == STATEMENT_NEW)
    return add_creation(bisimulation, (RecordPair){{super->record, sub->record}});
  if (super->dispatch || sub->dispatch || (super->kind == STATEMENT_IS_A && super->record))
    return add_inquiry(bisimulation, pair);
  if (super->kind == STATEMENT_CALL)
    add_once(bisimulation->functions, &(FunctionPair){{super->callee, sub->callee}});
  return true;
}

static bool check_part(Bisimulation *bisimulation, const Function *const functions[SIDE_COUNT],
                       Renaming *locals, PartMatch *match, StatementPair starts) {
  g_autoptr(GArray) statements = g_array_new(false, false, sizeof(StatementPair));
  const CodeComparison comparison = {
      {functions[SIDE_SUPER], functions[SIDE_SUB]}, bisimulation->names, locals, statements};
  bool alike = match(&comparison, starts);
  FOR_EACH_VALUE (const StatementPair, both, statements)
    alike = alike && follow(bisimulation, *both);
  return alike;
}

static bool bodies_match(const CodeComparison *comparison, StatementPair entries) {
  return signatures_match(comparison) && tails_match(comparison, entries);
}

static bool check(Bisimulation *bisimulation, FunctionPair pair) {
  g_autoptr(Renaming) locals = renaming_new();
  const StatementPair entries = {
      {pair.function[SIDE_SUPER]->statements, pair.function[SIDE_SUB]->statements}};
  return check_part(bisimulation, pair.function, locals, bodies_match, entries);
}

// How long the lists were at some moment. All the functions up to there were checked.
typedef struct BisimulationMark {
  size_t names;
  guint created;
  guint functions;
  guint inquiries;
} BisimulationMark;

static BisimulationMark mark_of(const Bisimulation *bisimulation) {
  return (BisimulationMark){renaming_size(bisimulation->names), bisimulation->created->len,
                            bisimulation->functions->len, bisimulation->inquiries->len};
}

// Returns false.
static bool go_back(Bisimulation *bisimulation, BisimulationMark mark) {
  renaming_undo(bisimulation->names, mark.names);
  g_array_set_size(bisimulation->created, mark.created);
  g_array_set_size(bisimulation->functions, mark.functions);
  g_array_set_size(bisimulation->inquiries, mark.inquiries);
  return false;
}

static bool check_since(Bisimulation *bisimulation, BisimulationMark mark) {
  for (guint i = mark.functions; i < bisimulation->functions->len; i++)
    if (!check(bisimulation, g_array_index(bisimulation->functions, FunctionPair, i)))
      return go_back(bisimulation, mark);
  return true;
}

bool bisimulation_add(Bisimulation *bisimulation, const Function *super, const Function *sub) {
  const BisimulationMark mark = mark_of(bisimulation);
  add_once(bisimulation->functions, &(FunctionPair){{super, sub}});
  return check_since(bisimulation, mark);
}

bool bisimulation_add_part(Bisimulation *bisimulation, const Function *const functions[SIDE_COUNT],
                           Renaming *locals, PartMatch *match, StatementPair starts) {
  const BisimulationMark mark = mark_of(bisimulation);
  const size_t known_locals = renaming_size(locals);
  if (check_part(bisimulation, functions, locals, match, starts) && check_since(bisimulation, mark))
    return true;
  renaming_undo(locals, known_locals);
  return go_back(bisimulation, mark);
}

bool bisimulation_allows_tails(Bisimulation *bisimulation,
                               const Function *const functions[SIDE_COUNT], StatementPair starts) {
  const BisimulationMark mark = mark_of(bisimulation);
  g_autoptr(Renaming) locals = renaming_new();
  const bool alike = bisimulation_add_part(bisimulation, functions, locals, tails_match, starts);
  go_back(bisimulation, mark);
  return alike;
}

bool bisimulation_add_class(Bisimulation *bisimulation, const Record *class) {
  const BisimulationMark mark = mark_of(bisimulation);
  if (!add_creation(bisimulation, (RecordPair){{class, class}}))
    return go_back(bisimulation, mark);
  g_autoptr(GPtrArray) functions = call_graph_of_class(class);
  FOR_EACH (const Function, function, functions)
    add_once(bisimulation->functions, &(FunctionPair){{function, function}});
  return check_since(bisimulation, mark);
}
