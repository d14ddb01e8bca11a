// Builds the control-flow graph of a function from a list of statements and marks.
#include "ir/graph.h"

struct Graph {
  GArray *statements; // Statement
  GArray *marks;      // size_t: the statement that each stands before
};

Graph *graph_new(void) {
  Graph *graph = g_new(Graph, 1);
  graph->statements = g_array_new(false, false, sizeof(Statement));
  graph->marks = g_array_new(false, true, sizeof(size_t));
  return graph;
}

JumpTarget graph_mark(Graph *graph) {
  g_array_set_size(graph->marks, graph->marks->len + 1);
  return graph->marks->len - 1;
}

void graph_place(Graph *graph, JumpTarget mark) {
  g_array_index(graph->marks, size_t, mark) = graph->statements->len;
}

size_t graph_size(const Graph *graph) {
  return graph->statements->len;
}

static Statement *statement_at(const Graph *graph, size_t index) {
  return &g_array_index(graph->statements, Statement, index);
}

Statement *graph_last(const Graph *graph) {
  return statement_at(graph, graph_size(graph) - 1);
}

Statement *graph_add(Graph *graph, StatementKind kind, Location location) {
  Statement statement = statement_make(kind, location);
  if (!statement_ends(&statement))
    statement.next = graph_mark(graph);
  g_array_append_val(graph->statements, statement);
  if (!statement_ends(&statement))
    graph_place(graph, statement.next);
  return graph_last(graph);
}

void graph_jump(Graph *graph, JumpTarget mark, Location location) {
  graph_add(graph, STATEMENT_SKIP, location)->next = mark;
}

// Replaces each jump j of the statement by map[j].
static void map_jumps(Statement *statement, const size_t *map) {
  size_t *jumps[] = {&statement->next, &statement->otherwise, &statement->handler};
  for (size_t i = 0; i < G_N_ELEMENTS(jumps); i++)
    if (*jumps[i] != NO_INDEX)
      *jumps[i] = map[*jumps[i]];
}

static size_t *new_map(size_t count) {
  size_t *map = g_new(size_t, count);
  for (size_t i = 0; i < count; i++)
    map[i] = NO_INDEX;
  return map;
}

// For each statement, the first that is not a skip from there on; or a skip on a cycle of them.
static size_t *find_landings(const Graph *graph) {
  size_t *landing = new_map(graph_size(graph));
  g_autoptr(GArray) chain = g_array_new(false, false, sizeof(size_t));
  for (size_t start = 0; start < graph_size(graph); start++) {
    size_t at = start;
    while (landing[at] == NO_INDEX) {
      landing[at] = at;
      g_array_append_val(chain, at);
      if (statement_at(graph, at)->kind == STATEMENT_SKIP)
        at = statement_at(graph, at)->next;
    }
    for (size_t i = 0; i < chain->len; i++)
      landing[g_array_index(chain, size_t, i)] = landing[at];
    g_array_set_size(chain, 0);
  }
  return landing;
}

// Numbers the statements that the entry reaches: itself first, the others in their order.
static size_t *number_reachable(const Graph *graph, size_t entry, size_t *count) {
  size_t *number = new_map(graph_size(graph));
  g_autofree size_t *pending = g_new(size_t, graph_size(graph));
  size_t pending_count = 0;
  pending[pending_count++] = entry;
  number[entry] = 0;
  while (pending_count > 0) {
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    size_t found = statement_successors(statement_at(graph, pending[--pending_count]), successors);
    for (size_t i = 0; i < found; i++) {
      if (number[successors[i]] == NO_INDEX)
        pending[pending_count++] = successors[i];
      number[successors[i]] = 0;
    }
  }
  *count = 1;
  for (size_t i = 0; i < graph_size(graph); i++)
    if (i != entry && number[i] != NO_INDEX)
      number[i] = (*count)++;
  return number;
}

// Every place where the function's statements name a local.
static GPtrArray *find_local_uses(Function *function) {
  GPtrArray *uses = g_ptr_array_new();
  for (size_t i = 0; i < function->statement_count; i++) {
    Statement *statement = &function->statements[i];
    size_t *assigned[] = {&statement->target, &statement->caught};
    for (size_t j = 0; j < G_N_ELEMENTS(assigned); j++)
      if (*assigned[j] != NO_INDEX)
        g_ptr_array_add(uses, assigned[j]);
    for (size_t j = 0; j < statement_operand_count(statement); j++)
      if (statement_operand(statement, j)->local != NO_INDEX)
        g_ptr_array_add(uses, &statement_operand(statement, j)->local);
  }
  return uses;
}

static void drop_unused_temporaries(Function *function) {
  g_autoptr(GPtrArray) uses = find_local_uses(function);
  g_autofree size_t *number = new_map(function->local_count);
  for (size_t i = 0; i < uses->len; i++)
    number[*(size_t *)uses->pdata[i]] = 0;
  size_t count = 0;
  for (size_t local = 0; local < function->local_count; local++) {
    if (local <= function->parameter_count || function->locals[local].name ||
        number[local] != NO_INDEX) {
      function->locals[count] = function->locals[local];
      number[local] = count++;
    }
  }
  function->local_count = count;
  for (size_t i = 0; i < uses->len; i++)
    *(size_t *)uses->pdata[i] = number[*(size_t *)uses->pdata[i]];
}

static void move_statements(Graph *graph, Function *function) {
  for (size_t i = 0; i < graph_size(graph); i++)
    map_jumps(statement_at(graph, i), (const size_t *)graph->marks->data);
  g_autofree size_t *landing = find_landings(graph);
  for (size_t i = 0; i < graph_size(graph); i++)
    map_jumps(statement_at(graph, i), landing);

  g_autofree size_t *number = number_reachable(graph, landing[0], &function->statement_count);
  function->statements = g_new(Statement, function->statement_count);
  for (size_t i = 0; i < graph_size(graph); i++) {
    Statement *statement = statement_at(graph, i);
    if (number[i] == NO_INDEX) {
      g_free(statement->arguments);
    } else {
      map_jumps(statement, number);
      function->statements[number[i]] = *statement;
    }
  }
  g_array_unref(graph->statements);
  g_array_unref(graph->marks);
  g_free(graph);
}

void graph_finish(Graph *graph, Function *function) {
  move_statements(graph, function);
  drop_unused_temporaries(function);
}

// The mark of each statement is its old index.
void function_reorder(Function *function) {
  Graph *graph = graph_new();
  g_array_set_size(graph->marks, (guint)function->statement_count);
  g_autofree Statement *old = function->statements;
  g_autofree bool *seen = g_new0(bool, function->statement_count);
  g_autofree size_t *stack = g_new(size_t, function->statement_count + 1);
  size_t height = 0;
  for (stack[height++] = 0; height > 0;) {
    const size_t at = stack[--height];
    if (seen[at])
      continue;
    seen[at] = true;
    graph_place(graph, at);
    g_array_append_val(graph->statements, old[at]);
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = statement_successors(&old[at], successors); i-- > 0;)
      stack[height++] = successors[i];
  }
  for (size_t i = 0; i < function->statement_count; i++)
    if (!seen[i])
      g_free(old[i].arguments);
  move_statements(graph, function);
}
