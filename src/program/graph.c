// Builds the control-flow graph of a method from a list of statements and marks.
#include "program/graph.h"

struct Graph {
  GArray *statements; // Statement
  GArray *marks;      // size_t: the statement that each stands before
};

Operand operand_local(const Method *method, size_t local) {
  return (Operand){.type = method->locals[local].type, .local = local};
}

Operand operand_constant(Type type, int64_t constant) {
  return (Operand){.type = type, .local = NO_INDEX, .constant = constant};
}

Graph *graph_new(void) {
  Graph *graph = g_new(Graph, 1);
  graph->statements = g_array_new(false, false, sizeof(Statement));
  graph->marks = g_array_new(false, true, sizeof(size_t));
  return graph;
}

Mark graph_mark(Graph *graph) {
  g_array_set_size(graph->marks, graph->marks->len + 1);
  return graph->marks->len - 1;
}

void graph_place(Graph *graph, Mark mark) {
  g_array_index(graph->marks, size_t, mark) = graph->statements->len;
}

size_t graph_size(const Graph *graph) {
  return graph->statements->len;
}

static Statement *statement_at(const Graph *graph, size_t index) {
  return &g_array_index(graph->statements, Statement, index);
}

Statement *graph_add(Graph *graph, StatementKind kind, Location location) {
  bool ends = kind == STATEMENT_RETURN || kind == STATEMENT_THROW ||
              kind == STATEMENT_FAIL_ASSERT || kind == STATEMENT_FAIL_REQUIRE ||
              kind == STATEMENT_FAIL_RETURN;
  Statement statement = {.kind = kind,
                         .location = location,
                         .target = NO_INDEX,
                         .left.local = NO_INDEX,
                         .right.local = NO_INDEX,
                         .next = ends ? NO_INDEX : graph_mark(graph),
                         .otherwise = NO_INDEX,
                         .handler = NO_INDEX,
                         .caught = NO_INDEX};
  g_array_append_val(graph->statements, statement);
  if (!ends)
    graph_place(graph, statement.next);
  return statement_at(graph, graph->statements->len - 1);
}

void graph_jump(Graph *graph, Mark mark, Location location) {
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

// Every place where the method's statements name a local.
static GPtrArray *find_local_uses(Method *method) {
  GPtrArray *uses = g_ptr_array_new();
  for (size_t i = 0; i < method->statement_count; i++) {
    Statement *statement = &method->statements[i];
    size_t *places[] = {&statement->target, &statement->left.local, &statement->right.local,
                        &statement->caught};
    for (size_t j = 0; j < G_N_ELEMENTS(places); j++)
      if (*places[j] != NO_INDEX)
        g_ptr_array_add(uses, places[j]);
    for (size_t j = 0; statement->callee && j < statement->callee->parameter_count; j++)
      if (statement->arguments[j].local != NO_INDEX)
        g_ptr_array_add(uses, &statement->arguments[j].local);
  }
  return uses;
}

static void drop_unused_temporaries(Method *method) {
  g_autoptr(GPtrArray) uses = find_local_uses(method);
  g_autofree size_t *number = new_map(method->local_count);
  for (size_t i = 0; i < uses->len; i++)
    number[*(size_t *)uses->pdata[i]] = 0;
  size_t count = 0;
  for (size_t local = 0; local < method->local_count; local++) {
    if (method->locals[local].name || number[local] != NO_INDEX) {
      method->locals[count] = method->locals[local];
      number[local] = count++;
    }
  }
  method->local_count = count;
  for (size_t i = 0; i < uses->len; i++)
    *(size_t *)uses->pdata[i] = number[*(size_t *)uses->pdata[i]];
}

void graph_finish(Graph *graph, Method *method) {
  for (size_t i = 0; i < graph_size(graph); i++)
    map_jumps(statement_at(graph, i), (const size_t *)graph->marks->data);
  g_autofree size_t *landing = find_landings(graph);
  for (size_t i = 0; i < graph_size(graph); i++)
    map_jumps(statement_at(graph, i), landing);

  g_autofree size_t *number = number_reachable(graph, landing[0], &method->statement_count);
  method->statements = g_new(Statement, method->statement_count);
  for (size_t i = 0; i < graph_size(graph); i++) {
    Statement *statement = statement_at(graph, i);
    if (number[i] == NO_INDEX) {
      g_free(statement->arguments);
    } else {
      map_jumps(statement, number);
      method->statements[number[i]] = *statement;
    }
  }
  drop_unused_temporaries(method);
  g_array_unref(graph->statements);
  g_array_unref(graph->marks);
  g_free(graph);
}
