// Writes the failing run of a whole program as C. The user's own `main` runs, and the test answers
// its choices. Each source of choices has its own list, so their order among each other is free.
#include "report/c_test.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/client_input.h"
#include "ir/failing_allocations.h"

enum { VALUES_IN_A_LINE = 16, SECONDS_TO_LOSE = 1, SECONDS_TO_FAULT = 60 };

static bool is_of_variable(const Statement *choice) {
  return operand_exists(choice->left);
}

static bool is_of_function(const Statement *choice) {
  return choice->reads == READ_NONE && !is_of_variable(choice);
}

// ---- Functions

static void write_function(const ProgramFailure *failure, const char *source, Type type,
                           GString *out) {
  g_string_append_printf(out, "CHOOSES(%s, %s,", type_name(type),
                         source == ALLOCATION_FAILS ? "tvla3_allocation_fails" : source);
  const Value mask = g_str_equal(source, "rand") || g_str_equal(source, "random") ? INT32_MAX : -1;
  size_t count = 0;
  FOR_EACH_VALUE (const MadeChoice, choice, failure->choices)
    if (is_of_function(choice->statement) && g_str_equal(choice->statement->text, source)) {
      g_string_append(out, ++count % VALUES_IN_A_LINE == 0 ? "\n        " : " ");
      c_constant_format(type, choice->value & mask, out);
      g_string_append_c(out, ',');
    }
  g_string_append(out, ")\n");
}

// All that the program may call, or it would not link. Returns whether allocations may fail.
static bool write_functions(const ProgramFailure *failure, GString *out) {
  g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) functions = call_graph_from(failure->run->machine->frames[0].method);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->kind == STATEMENT_CHOOSE && is_of_function(at) &&
          g_hash_table_add(written, (char *)at->text))
        write_function(failure, at->text, function->locals[at->target].type, out);
  return g_hash_table_contains(written, ALLOCATION_FAILS);
}

// Whether two calls of one function may be operands of one expression.
static bool order_may_matter(const GArray *choices) {
  for (guint i = 1; i < choices->len; i++) {
    const MadeChoice *a = &g_array_index(choices, MadeChoice, i - 1), *b = a + 1;
    if (a->value != b->value && a->statement != b->statement &&
        a->statement->location.line == b->statement->location.line &&
        is_of_function(a->statement) && g_strcmp0(a->statement->text, b->statement->text) == 0)
      return true;
  }
  return false;
}

// ---- Variables that no file defines

static void write_variables(const ProgramFailure *failure, GString *declarations, GString *lines) {
  const char *defined = NULL;
  FOR_EACH_VALUE (const MadeChoice, choice, failure->choices) {
    const char *name = choice->statement->text;
    if (!is_of_variable(choice->statement))
      continue;
    FOR_EACH (const Global, global, failure->run->machine->program->globals)
      if (g_str_equal(global->name, name) && g_strcmp0(defined, name) != 0) {
        g_string_append_printf(declarations, "_Alignas(16) char %s[%zu];\n", name,
                               (size_t)global->record->size);
        defined = name;
      }
    g_string_append_printf(lines, "  MEMBER(%s, %" G_GINT64_FORMAT ", %s) = ", name,
                           choice->statement->left.constant, type_name(choice->type));
    c_constant_format(choice->type, choice->value, lines);
    g_string_append(lines, ";\n");
  }
}

// ---- Standard input

static const MadeChoice *next_read(const GArray *choices, size_t from) {
  for (size_t i = from; i < choices->len; i++) {
    const MadeChoice *choice = &g_array_index(choices, MadeChoice, i);
    if (choice->statement->reads == READ_VALUE || choice->statement->reads == READ_CHARACTER)
      return choice;
  }
  return NULL;
}

// A read fails because the input ends, or because it meets something other than a number. That is
// the next character that the program reads, if it reads one. scanf asks for the end first, so the
// second of two such choices in a row is of the other kind.
static void format_input(const GArray *choices, GString *text) {
  ReadKind previous = READ_NONE;
  FOR_EACH_VALUE (const MadeChoice, choice, choices) {
    const Statement *at = choice->statement;
    if (at->reads == READ_FAILURE && choice->value) {
      const MadeChoice *next = next_read(choices, choice_index);
      if (!next && previous != READ_FAILURE)
        return;
      g_string_append(text, next && input_is_character(next->type) ? "" : " ?");
    } else if (at->reads == READ_VALUE || at->reads == READ_CHARACTER) {
      g_string_append(text, at->reads == READ_VALUE && text->len > 0 ? "\n" : "");
      if (input_is_character(choice->type))
        g_string_append_c(text, (char)choice->value);
      else
        scalar_format(choice->type, choice->value, text);
    }
    previous = at->reads == READ_NONE ? previous : at->reads;
  }
}

static void write_input(const GArray *choices, GString *lines) {
  g_autoptr(GString) text = g_string_new(NULL);
  format_input(choices, text);
  c_string_format(text->str, text->len, g_string_append(lines, "  SET_INPUT("));
  g_string_append(lines, ");\n");
}

void c_test_format_program(const ProgramFailure *failure, const char *summary,
                           const TestBuild *build, GString *out) {
  const bool is_leak = failure->fault == FAULT_NONE;
  g_autoptr(GString) code = g_string_new("#define TVLA3_RUNS_MAIN 1\n");
  g_autoptr(GString) lines = g_string_new(NULL);
  const bool fails_allocations = write_functions(failure, code);
  write_variables(failure, code, lines);
  write_input(failure->choices, lines);
  g_string_append_printf(code,
                         "\n__attribute__((constructor)) static void tvla3_test(void) {\n"
                         "%s  tvla3_start_program(%d);\n}\n",
                         lines->str, is_leak ? SECONDS_TO_LOSE : SECONDS_TO_FAULT);
  c_test_format(&(CTest){.summary = summary,
                         .fault = failure->fault,
                         .is_leak = is_leak,
                         .fails_allocations = fails_allocations,
                         .order_may_matter = order_may_matter(failure->choices),
                         .declarations = code->str},
                build, out);
}
