#include "tvp/classic/tvp_write.h"

#include "base/each.h"
#include "tvp/classic/elaborate.h"

#include <inttypes.h>
#include <string.h>

static const char IDENTIFIER_CHARACTERS[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$.";

// A string of TVP has no escapes.
static void write_string(const char *text, GString *out) {
  g_autofree char *quotable = g_strdelimit(g_strdup(text), "\"\\\n", ' ');
  g_string_append_printf(out, "\"%s\"", quotable);
}

static void write_atom(const Predicate *predicate, const Variable *arguments, GString *out) {
  g_string_append_printf(out, "%s(", predicate->name);
  for (size_t i = 0; i < predicate->arity; i++) {
    g_string_append(out, i ? "," : "");
    if (arguments)
      g_string_append(out, variable_name(arguments[i]));
    else
      g_string_append_printf(out, "v%zu", i + 1);
  }
  g_string_append_c(out, ')');
}

// In brackets, so that nothing before or after it can be taken for a part of it.
static void write_enclosed(const Vocabulary *vocabulary, const Formula *formula, GString *out) {
  formula_print(vocabulary, formula, g_string_append_c(out, '('));
  g_string_append_c(out, ')');
}

// ---- Declarations

static void write_properties(const Vocabulary *vocabulary, const Predicate *predicate,
                             GString *out) {
  if (predicate_has(predicate, PROPERTY_ABSTRACTION) != (predicate->arity < 2))
    g_string_append(out, predicate->arity < 2 ? " nonabs" : " abs");
  for (unsigned property = PROPERTY_UNIQUE; property <= predicate->properties; property <<= 1)
    if (predicate_has(predicate, property))
      g_string_append_printf(out, " %s", property_word(property));
  if (predicate->unique_per_component != NO_PREDICATE)
    g_string_append_printf(out, " uniquePerCC(%s)",
                           vocabulary_at(vocabulary, predicate->unique_per_component)->name);
  const bool *shown = predicate->shown;
  if (!shown[KLEENE_FALSE] && shown[KLEENE_HALF] && shown[KLEENE_TRUE])
    return;
  g_string_append(out, " {");
  for (size_t value = 0, count = 0; value < G_N_ELEMENTS(predicate->shown); value++)
    if (shown[value])
      g_string_append_printf(out, "%s%s", count++ ? ", " : "", kleene_name((Kleene)value));
  g_string_append_c(out, '}');
}

static void write_declarations(const Analysis *analysis, GString *out) {
  const Vocabulary *vocabulary = analysis->vocabulary;
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++) {
    const Predicate *predicate = vocabulary_at(vocabulary, i);
    write_atom(predicate, predicate->parameters,
               g_string_append(out, predicate->definition ? "%i " : "%p "));
    if (predicate->definition)
      write_enclosed(vocabulary, predicate->definition, g_string_append(out, " = "));
    write_properties(vocabulary, predicate, out);
    g_string_append_c(out, '\n');
  }
  for (Dimension x = 0; x < ints_count(vocabulary); x++)
    g_string_append_printf(out, "%%int %s\n", ints_name(vocabulary, x));
  FOR_EACH_VALUE (const int64_t, threshold, analysis->thresholds)
    g_string_append_printf(out, "%%thresholds {%" PRId64 "}\n", *threshold);
  g_string_append_c(out, '\n');
  FOR_EACH (const Constraint, constraint, analysis->constraints)
    if (constraint->origin == CONSTRAINT_WRITTEN) {
      g_autofree char *rule = constraint_to_string(vocabulary, constraint);
      g_string_append_printf(out, "%%r %s\n", rule);
    }
}

// ---- Actions

static void write_int(Dimension x, const void *vocabulary, GString *out) {
  g_string_append(out, ints_name(vocabulary, x));
}

// An unknown condition excludes nothing, and is never known to hold.
static void write_condition(const Vocabulary *vocabulary, const NumericStatement *statement,
                            GString *out) {
  if (statement->condition.expression.unknown)
    g_string_append(out, statement->kind == NUMERIC_ASSUME ? "0 == 0" : "0 == 1");
  else
    linear_print(&statement->condition, "==", write_int, vocabulary, out);
}

static void write_count(const Vocabulary *vocabulary, const Action *action, const Formula *members,
                        GString *out) {
  const char *counted = "_counted";
  for (size_t i = 0; i < members->free_count; i++)
    if (!action->precondition || !formula_has_free(action->precondition, members->free[i]))
      counted = variable_name(members->free[i]);
  g_string_append_printf(out, "count(%s) ", counted);
  formula_print(vocabulary, members, out);
}

void tvp_write_numbers(const Vocabulary *vocabulary, const Action *action, GString *out) {
  FOR_EACH_VALUE (const NumericStatement, statement, action->statements) {
    if (statement_index > 0 && statement[-1].kind == NUMERIC_PREMISE)
      g_string_append(out, statement->kind == NUMERIC_PREMISE ? " & " : " -> ");
    else if (statement_index > 0)
      g_string_append(out, ", ");
    if (statement->kind == NUMERIC_ASSIGN || statement->kind == NUMERIC_COUNT)
      g_string_append_printf(out, "%s = ", ints_name(vocabulary, statement->variable));
    switch (statement->kind) {
    case NUMERIC_ASSUME:
    case NUMERIC_PREMISE:
      write_condition(vocabulary, statement, out);
      break;
    case NUMERIC_ASSIGN:
      affine_print(&statement->value, write_int, vocabulary, out);
      break;
    case NUMERIC_COUNT:
      write_count(vocabulary, action, statement->members, out);
      break;
    case NUMERIC_FORGET_SIZES:
      g_string_append(out, "|*| = ?");
      break;
    }
  }
}

// Nothing, if there is no formula.
static void write_clause(const Vocabulary *vocabulary, const char *keyword, const Formula *formula,
                         GString *out) {
  if (!formula)
    return;
  g_string_append_printf(out, "  %s ", keyword);
  formula_print(vocabulary, formula, out);
  g_string_append_c(out, '\n');
}

static void write_messages(const Vocabulary *vocabulary, const Action *action, bool late,
                           GString *out) {
  FOR_EACH (const Message, message, action->messages)
    if (message->late == late) {
      write_enclosed(vocabulary, message->condition, g_string_append(out, "  %message "));
      write_string(message->text, g_string_append(out, "\n    -> "));
      g_string_append_c(out, '\n');
    }
}

// A late message needs a block before it, even an empty one.
static void write_updates(const Vocabulary *vocabulary, const Action *action, GString *out) {
  bool has_block = action->updates->len > 0;
  FOR_EACH (const Message, message, action->messages)
    has_block |= message->late;
  if (!has_block)
    return;
  g_string_append(out, "  {\n");
  FOR_EACH (const Update, update, action->updates)
    if (!update->automatic || !vocabulary_at(vocabulary, update->predicate)->definition) {
      write_atom(vocabulary_at(vocabulary, update->predicate), update->arguments,
                 g_string_append(out, "    "));
      formula_print(vocabulary, update->value, g_string_append(out, " = "));
      g_string_append_c(out, '\n');
    }
  g_string_append(out, "  }\n");
}

static void write_action(const Vocabulary *vocabulary, const Action *action, const char *name,
                         GString *out) {
  g_string_append_printf(out, "\n%%action %s() {\n", name);
  write_string(action->title ? action->title : action->name, g_string_append(out, "  %t "));
  g_string_append_c(out, '\n');
  FOR_EACH (const Formula, focus, action->focus) {
    formula_print(vocabulary, focus, g_string_append(out, focus_index ? ",\n       " : "  %f { "));
    g_string_append(out, focus_index + 1 == action->focus->len ? " }\n" : "");
  }
  write_clause(vocabulary, "%p", action->precondition, out);
  if (action->statements) {
    tvp_write_numbers(vocabulary, action, g_string_append(out, "  %numbers { "));
    g_string_append(out, " }\n");
  }
  write_messages(vocabulary, action, false, out);
  const Formula *made = action->new_formula;
  if (made && made->kind == FORMULA_CONSTANT && made->value == KLEENE_TRUE)
    g_string_append(out, "  %new\n");
  else
    write_clause(vocabulary, "%new", made, out);
  write_clause(vocabulary, "%clone", action->clone_formula, out);
  write_updates(vocabulary, action, out);
  write_clause(vocabulary, "%retain", action->retain_formula, out);
  write_messages(vocabulary, action, true, out);
  g_string_append(out, "}\n");
}

// An identifier for each action, by index: Copy(x,r[y]) becomes Copy.x.r.y.
static GPtrArray *name_actions(const Analysis *analysis) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const Action, action, analysis->actions) {
    g_autofree char *plain = g_strcanon(g_strdup(action->name), IDENTIFIER_CHARACTERS, '.');
    GString *name = g_string_new(plain);
    while (name->str[name->len - 1] == '.')
      g_string_truncate(name, name->len - 1);
    while (g_hash_table_contains(taken, name->str))
      g_string_append_c(name, '_');
    g_hash_table_add(taken, name->str);
    g_ptr_array_add(names, g_string_free(name, false));
  }
  return names;
}

// ---- The graph

static void write_label(const Analysis *analysis, size_t index, GString *out) {
  static const char *const reserved[] = {"A", "E", "TC", "foreach", "auto", NULL};
  const char *name = ((const Label *)analysis->labels->pdata[index])->name;
  if ((g_ascii_isalpha(*name) || *name == '_') && !name[strspn(name, IDENTIFIER_CHARACTERS)] &&
      !g_strv_contains(reserved, name))
    g_string_append(out, name);
  else
    write_string(name, out);
}

static void write_printed(const Analysis *analysis, GString *out) {
  bool all = true;
  FOR_EACH (const Label, label, analysis->labels)
    all &= label->printed;
  size_t count = 0;
  FOR_EACH (const Label, label, analysis->labels)
    if (!all && label->printed)
      write_label(analysis, label->index, g_string_append(out, count++ ? ", " : "\n%%\n\n"));
  g_string_append(out, count ? "\n" : "");
}

void tvp_write(const Analysis *analysis, EdgeCommentator *comment, void *data, GString *out) {
  write_declarations(analysis, out);
  g_string_append(out, "\n%%\n");
  g_autoptr(GPtrArray) names = name_actions(analysis);
  FOR_EACH (const Action, action, analysis->actions)
    write_action(analysis->vocabulary, action, names->pdata[action->index], out);
  g_string_append(out, "\n%%\n\n");
  FOR_EACH (const Edge, edge, analysis->edges) {
    if (comment)
      comment(edge, data, out);
    write_label(analysis, edge->source, out);
    g_string_append_printf(out, " %s() ", (const char *)names->pdata[edge->action->index]);
    write_label(analysis, edge->target, out);
    g_string_append_c(out, '\n');
  }
  write_printed(analysis, out);
}
