// Writes an instance as an ordinary class: the rule's text with code in place of its elements.
#include "apps/refactor/instance_program.h"

#include "apps/refactor/instance_text.h"
#include "base/each.h"
#include "front/paired/unparse.h"

typedef struct InstanceWriter {
  const Instance *instance;
  const Rule *rule;
  GString *out;
  GHashTable *arguments; // for expr_format
  CodeContext context;
  size_t indent;
} InstanceWriter;

static void write_statement(InstanceWriter *writer, const Stmt *stmt);

// A line that opens a brace indents what follows, until one that closes it.
G_GNUC_PRINTF(2, 3) static void line(InstanceWriter *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  writer->indent -= text[0] == '}';
  g_string_append_printf(writer->out, "%*s%s\n", (int)(2 * writer->indent), "", text);
  writer->indent += g_str_has_suffix(text, "{");
}

static char *text_of(const InstanceWriter *writer, const Expr *expr) {
  GString *text = g_string_new(NULL);
  if (expr)
    expr_format(expr, writer->arguments, text);
  return g_string_free(text, false);
}

// Without braces of its own, since the caller has written some.
static void write_contents(InstanceWriter *writer, const Stmt *stmt) {
  if (stmt && stmt->kind != STMT_BLOCK)
    write_statement(writer, stmt);
  for (size_t i = 0; stmt && stmt->kind == STMT_BLOCK && i < stmt->list->len; i++)
    write_statement(writer, stmt->list->pdata[i]);
}

static void write_contents_with(InstanceWriter *writer, const Stmt *stmt, bool may_jump) {
  bool outer = writer->context.may_jump;
  writer->context.may_jump = may_jump;
  write_contents(writer, stmt);
  writer->context.may_jump = outer;
}

// The step of a for loop may now be any statement, so it moves to the top of the next round.
static void write_loop(InstanceWriter *writer, const Stmt *loop, const char *guard) {
  if (loop->other) {
    g_autofree char *wanted = g_strdup_printf("again%zu", writer->indent);
    g_autofree char *again = rule_fresh_name(writer->rule, wanted);
    line(writer, "for (bool %s = false; ; %s = true) {", again, again);
    line(writer, "if (%s) {", again);
    write_contents_with(writer, loop->other, false);
    line(writer, "}");
    line(writer, "if (!(%s)) break;", guard);
  } else if (loop->kind == STMT_WHILE) {
    line(writer, "while (%s) {", guard);
  } else {
    line(writer, "do {");
  }
  write_contents_with(writer, loop->body, true);
  if (loop->kind == STMT_DO)
    line(writer, "} while (%s);", guard);
  else
    line(writer, "}");
}

static void write_try(InstanceWriter *writer, const Stmt *stmt) {
  line(writer, "try {");
  write_contents(writer, stmt->body);
  FOR_EACH (const Stmt, clause, stmt->list) {
    if (clause->name)
      line(writer, "} catch (%s) {", clause->name);
    else
      line(writer, "} catch {");
    write_contents(writer, clause->body);
  }
  if (stmt->other)
    line(writer, "} finally {");
  write_contents(writer, stmt->other);
  line(writer, "}");
}

// An abstract expression in the initialiser may read the new variable, so that is assigned apart.
static void write_declaration(InstanceWriter *writer, const Declarator *local) {
  g_autofree char *value = text_of(writer, local->initialiser);
  line(writer, "%s %s;", local->type.text, local->name.text);
  if (local->initialiser)
    line(writer, "%s = %s;", local->name.text, value);
}

static void write_expression_statement(InstanceWriter *writer, const Expr *expr, const char *text) {
  size_t element = expr->kind == EXPR_CALL ? rule_find_element(writer->rule, expr->name) : NO_INDEX;
  if (element == NO_INDEX || rule_element(writer->rule, element)->type != TYPE_VOID) {
    line(writer, "%s;", text);
    return;
  }
  g_autofree char *code = instance_code(writer->instance, element, writer->context);
  line(writer, "%s // %s", code, expr->name);
}

static void write_statement(InstanceWriter *writer, const Stmt *stmt) {
  g_autofree char *text = text_of(writer, stmt->expr);
  switch (stmt->kind) {
  case STMT_BLOCK:
    line(writer, "{");
    write_contents(writer, stmt);
    line(writer, "}");
    break;
  case STMT_EXPRESSION:
    write_expression_statement(writer, stmt->expr, text);
    break;
  case STMT_DECLARATION:
    FOR_EACH (const Declarator, local, stmt->list)
      write_declaration(writer, local);
    break;
  case STMT_IF:
    line(writer, "if (%s) {", text);
    write_contents(writer, stmt->body);
    if (stmt->other)
      line(writer, "} else {");
    write_contents(writer, stmt->other);
    line(writer, "}");
    break;
  case STMT_WHILE:
  case STMT_DO:
    write_loop(writer, stmt, text);
    break;
  case STMT_BREAK:
  case STMT_CONTINUE:
    line(writer, stmt->kind == STMT_BREAK ? "break;" : "continue;");
    break;
  case STMT_RETURN:
    line(writer, "return%s%s;", stmt->expr ? " " : "", text);
    break;
  case STMT_THROW:
    line(writer, "throw %s;", stmt->name);
    break;
  case STMT_TRY:
    write_try(writer, stmt);
    break;
  case STMT_CATCH:
  case STMT_SYNCHRONIZED:
    g_assert_not_reached();
  }
}

static const char *kind_name(TypeKind kind) {
  return type_name((Type){.kind = kind});
}

// The variables that a local may stand in for, as parameters or as arguments.
static char *hidden_variables(const Rule *rule, bool with_types) {
  GString *text = g_string_new(NULL);
  FOR_EACH_VALUE (const RuleVariable, variable, rule->variables)
    if (variable->hidden)
      g_string_append_printf(text, "%s%s%s%s", text->len > 0 ? ", " : "",
                             with_types ? kind_name(variable->type) : "", with_types ? " " : "",
                             variable->name);
  return g_string_free(text, false);
}

static void write_expression_methods(InstanceWriter *writer) {
  g_autofree char *parameters = hidden_variables(writer->rule, true);
  for (size_t i = 0; i < writer->rule->elements->len; i++) {
    const Element *element = rule_element(writer->rule, i);
    if (element->type == TYPE_VOID)
      continue;
    g_autofree char *code = instance_code(writer->instance, i, writer->context);
    line(writer, "%s %s(%s) { %s }", kind_name(element->type), element->name, parameters, code);
    g_hash_table_insert(writer->arguments, (char *)element->name,
                        hidden_variables(writer->rule, false));
  }
}

static void write_helper(InstanceWriter *writer, const MethodSyntax *helper) {
  g_autoptr(GString) parameters = g_string_new(NULL);
  FOR_EACH (const Declarator, parameter, helper->parameters)
    g_string_append_printf(parameters, "%s%s %s", parameter_index > 0 ? ", " : "",
                           parameter->type.text, parameter->name.text);
  writer->context = (CodeContext){rule_type_named(helper->result.text), false};
  line(writer, "%s %s(%s) {", helper->result.text, helper->name.text, parameters->str);
  write_contents(writer, helper->body);
  line(writer, "}");
}

// The program stands in a loop, and the field `ending` records the Completion that left it.
static void write_version(InstanceWriter *writer, Version version, const char *ending) {
  TypeKind result = writer->rule->result;
  const char *nothing = result == TYPE_VOID ? "" : result == TYPE_INT ? " 0" : " false";
  g_autofree char *name =
      rule_fresh_name(writer->rule, version == VERSION_BEFORE ? "before" : "after");
  writer->context = (CodeContext){result, true};
  line(writer, "%s %s() {", kind_name(result), name);
  line(writer, "%s = %d; // by return", ending, COMPLETION_RETURN);
  line(writer, "do {");
  write_contents(writer, writer->rule->body[version]);
  line(writer, "%s = %d; // normally", ending, COMPLETION_NORMAL);
  line(writer, "return%s;", nothing);
  line(writer, "} while ((%s = %d) < 0); // by continue", ending, COMPLETION_CONTINUE);
  line(writer, "if (%s == %d) %s = %d; // by break", ending, COMPLETION_RETURN, ending,
       COMPLETION_BREAK);
  line(writer, "return%s;", nothing);
  line(writer, "}");
}

char *instance_program(const Instance *instance) {
  const Rule *rule = instance->sketch->rule;
  g_autoptr(GHashTable) arguments = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  InstanceWriter writer = {
      .instance = instance, .rule = rule, .out = g_string_new(NULL), .arguments = arguments};
  g_autofree char *class = rule_fresh_name(rule, "Instance");
  g_autofree char *ending = rule_fresh_name(rule, "ending");
  line(&writer, "%%class %s {", class);
  for (size_t place = 0; place < instance->sketch->place_count; place++) {
    g_autofree char *name = instance_place_name(instance, place);
    line(&writer, "%s %s;", kind_name(sketch_place_type(instance->sketch, place)), name);
  }
  line(&writer, "int %s;", ending);
  write_expression_methods(&writer);
  for (size_t i = 0; i < rule->helpers->len; i++)
    write_helper(&writer, rule->helpers->pdata[i]);
  write_version(&writer, VERSION_BEFORE, ending);
  write_version(&writer, VERSION_AFTER, ending);
  line(&writer, "}");
  return g_string_free(writer.out, false);
}
