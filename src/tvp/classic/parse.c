// Drives the scanner and the grammar. Between the two it settles what one token of lookahead
// cannot: which arrow ends the condition of a message, and where a forgotten %% belongs.
#include "tvp/classic/parse.h"

#include "tvp/classic/classic_grammar.h"
#include "tvp/preprocessor/input_limits.h"

#include <string.h>

static int kind_at(const GArray *tokens, size_t index) {
  return index < tokens->len ? g_array_index(tokens, Token, index).kind : CLASSIC_END;
}

// Whether a string comes at `index`, or a name that does not begin a formula.
static bool text_begins(const GArray *tokens, size_t index) {
  if (kind_at(tokens, index) != CLASSIC_NAME)
    return kind_at(tokens, index) == CLASSIC_STRING;
  index++;
  for (int depth = 0; depth > 0 || kind_at(tokens, index) == '['; index++) {
    int kind = kind_at(tokens, index);
    if (kind != '[' && kind != ']' && kind != ',' && kind != CLASSIC_NAME)
      return false;
    depth += (kind == '[') - (kind == ']');
  }
  int next = kind_at(tokens, index);
  if (next == '+')
    return kind_at(tokens, index + 1) != '(';
  return next != '(' && next != '*' && next != CLASSIC_EQUAL && next != CLASSIC_UNEQUAL;
}

static void mark_message_arrows(GArray *tokens) {
  bool in_condition = false;
  int depth = 0;
  for (size_t i = 0; i < tokens->len; i++) {
    Token *token = &g_array_index(tokens, Token, i);
    depth += (token->kind == '(') - (token->kind == ')');
    if (token->kind == CLASSIC_MESSAGE) {
      in_condition = true;
      depth = 0;
    } else if (in_condition && token->kind == CLASSIC_ARROW && text_begins(tokens, i + 1) &&
               (depth <= 0 || kind_at(tokens, i + 1) == CLASSIC_STRING)) {
      token->kind = CLASSIC_MESSAGE_ARROW;
      in_condition = false;
    }
  }
}

// Whether `label Action(...)` comes at `index`. With a brace after it, it would be an action whose
// keyword lacks the percent sign.
static bool edge_begins(const GArray *tokens, size_t index) {
  int kind = kind_at(tokens, index);
  if ((kind != CLASSIC_NAME && kind != CLASSIC_STRING) ||
      kind_at(tokens, index + 1) != CLASSIC_NAME || kind_at(tokens, index + 2) != '(')
    return false;
  index += 3;
  while (kind_at(tokens, index) == CLASSIC_NAME || kind_at(tokens, index) == ',')
    index++;
  return kind_at(tokens, index + 1) != '{';
}

static void insert_separator(Parser *parser, size_t index, const char *before, const char *after) {
  Token separator = {CLASSIC_SEPARATOR, g_array_index(parser->tokens, Token, index).offset, 0};
  reporter_error(parser->reporter, separator.offset,
                 "a '%%%%' is missing between the %s and the %s", before, after);
  g_array_insert_val(parser->tokens, (guint)index, separator);
}

static void supply_missing_separators(Parser *parser) {
  size_t passed = 0;
  int depth = 0;
  for (size_t i = 1; i < parser->tokens->len && passed < 2; i++) {
    int kind = kind_at(parser->tokens, i);
    if (kind == CLASSIC_SEPARATOR) {
      passed++;
    } else if (passed == 0 && kind == CLASSIC_ACTION) {
      insert_separator(parser, i++, "declarations", "actions");
      passed++;
    } else if (passed == 1 && depth == 0 && kind_at(parser->tokens, i - 1) == '}' &&
               edge_begins(parser->tokens, i)) {
      insert_separator(parser, i, "actions", "edges");
      passed++;
    }
    depth += (kind == '{') - (kind == '}');
  }
}

ClassicTree *classic_tree_new(void) {
  ClassicTree *tree = g_new0(ClassicTree, 1);
  tree->strings = g_string_chunk_new(4096);
  return tree;
}

void classic_tree_free(ClassicTree *tree) {
  g_string_chunk_free(tree->strings);
  arena_clear(&tree->nodes);
  g_free(tree);
}

bool classic_parse_into(ClassicTree *tree, Reporter *reporter, StartSymbol start_symbol,
                        size_t start, size_t end) {
  static const int START_TOKENS[] = {[START_PROGRAM] = CLASSIC_START_PROGRAM,
                                     [START_FORMULA] = CLASSIC_START_FORMULA,
                                     [START_STRUCTURES] = CLASSIC_START_STRUCTURES,
                                     [START_LIBRARY] = CLASSIC_START_LIBRARY,
                                     [START_FORMULA_TEMPLATE] = CLASSIC_START_FORMULA,
                                     [START_CLAUSES_TEMPLATE] = CLASSIC_START_CLAUSES,
                                     [START_CALL_TEMPLATE] = CLASSIC_START_CALL};
  g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
  g_autoptr(GString) spelling = g_string_new(NULL);
  Parser parser = {reporter, start_symbol, tree, tokens, .scanned = start, .spelling = spelling};
  parser_add_token(&parser, START_TOKENS[start_symbol], 0);
  classic_scan(&parser, end);
  if (start_symbol == START_PROGRAM && tokens->len == 1) {
    reporter_error(reporter, start,
                   "there is nothing to analyse: expected declarations, actions and edges, "
                   "separated by '%%%%'");
    return false;
  }
  if (start_symbol == START_PROGRAM || start_symbol == START_LIBRARY ||
      start_symbol == START_CLAUSES_TEMPLATE)
    mark_message_arrows(tokens);
  if (start_symbol == START_PROGRAM)
    supply_missing_separators(&parser);
  const Token *last = &g_array_index(tokens, Token, tokens->len - 1);
  Token end_token = {CLASSIC_END, last->offset + last->length, 0};
  g_array_append_val(tokens, end_token);
  return classic_yyparse(&parser) == 0 && reporter->errors == 0;
}

ClassicTree *classic_parse(Reporter *reporter, StartSymbol start_symbol, size_t start, size_t end) {
  g_autoptr(ClassicTree) tree = classic_tree_new();
  return classic_parse_into(tree, reporter, start_symbol, start, end) ? g_steal_pointer(&tree)
                                                                      : NULL;
}

// For the grammar

static const char *spell_token(Parser *parser, const Token *token, size_t margin) {
  const char *text = preprocessed_text(parser->reporter->text) + token->offset;
  g_string_truncate(parser->spelling, 0);
  return g_string_append_len(parser->spelling, text + margin, (gssize)(token->length - 2 * margin))
      ->str;
}

int parser_next_token(Parser *parser, NameSyntax **name, size_t *offset) {
  if (parser->reporter->stopped || parser->next_token == parser->tokens->len)
    return CLASSIC_END;
  const Token *token = &g_array_index(parser->tokens, Token, parser->next_token++);
  bool quoted = token->kind == CLASSIC_STRING;
  *offset = token->offset;
  if (quoted || token->kind == CLASSIC_NAME || token->kind == CLASSIC_SUFFIX ||
      token->kind == CLASSIC_NUMERAL || token->kind == CLASSIC_HOLE)
    *name = TREE_NODE(parser->tree, NameSyntax, .offset = token->offset, .quoted = quoted,
                      .text = g_string_chunk_insert_const(parser->tree->strings,
                                                          spell_token(parser, token, quoted)));
  return token->kind;
}

int64_t parser_numeral(Parser *parser, const NameSyntax *numeral) {
  gint64 value = 0;
  if (!g_ascii_string_to_signed(numeral->text, 10, 0, INT64_MAX, &value, NULL))
    reporter_error(parser->reporter, numeral->offset, "this number does not fit in 64 bits");
  return value;
}

// Bison's names for tokens are phrases, quoted signs, or bare spellings.
static void append_alternatives(GString *text, const char *const *expected, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (i > 0)
      g_string_append(text, i + 1 == count ? " or " : ", ");
    bool bare = expected[i][0] != '\'' && !strchr(expected[i], ' ');
    g_string_append_printf(text, bare ? "'%s'" : "%s", expected[i]);
  }
}

static const char *hint_for(Parser *parser, const Token *found, const char *first_expected) {
  int previous = found[-1].kind;
  bool wants_name = strcmp(first_expected, "a name") == 0;
  if (found->kind == CLASSIC_FORALL || found->kind == CLASSIC_EXISTS || found->kind == CLASSIC_TC ||
      found->kind == CLASSIC_AUTO || found->kind == CLASSIC_FOREACH)
    return wants_name ? "; that word is reserved" : "";
  if (found->kind == CLASSIC_ZERO || found->kind == CLASSIC_ONE)
    return wants_name ? "; a name cannot be a number" : "";
  if (found->kind == CLASSIC_UNEQUAL && parser->has_numbers)
    return "; for ints that differ, take one edge with '<' and one with '>'";
  if (previous == CLASSIC_STRING &&
      memchr(preprocessed_text(parser->reporter->text) + found[-1].offset, '\n', found[-1].length))
    return "; the string before it spans lines, so a closing quote may be missing";
  if (previous == CLASSIC_NAME && found->kind == '=' && strcmp(first_expected, "==") == 0)
    return "; nodes are compared by '=='";
  if (previous == CLASSIC_NAME && strcmp(first_expected, "==") == 0)
    return "; a predicate needs brackets even without arguments, as in p()";
  if (found->kind == CLASSIC_NAME && parser->start_symbol == START_PROGRAM &&
      strcmp(spell_token(parser, found, 0), "class") == 0)
    return "; a class starts with '%class'";
  if (found->kind == CLASSIC_END && parser->start_symbol == START_PROGRAM &&
      (previous == CLASSIC_SEPARATOR || strcmp(first_expected, "%%") == 0 ||
       strcmp(first_expected, "foreach") == 0))
    return "; a program has declarations, '%%', actions, '%%' and at least one edge";
  return "";
}

void parser_syntax_error(Parser *parser, const char *const *expected, size_t count) {
  enum { MOST_ALTERNATIVES = 5, LONGEST_QUOTE = 40 };
  if (parser->reporter->stopped)
    return;
  const Token *found = &g_array_index(parser->tokens, Token, parser->next_token - 1);
  g_autoptr(GString) text = g_string_new("unexpected ");
  if (count > 0 && count <= MOST_ALTERNATIVES) {
    g_string_assign(text, "expected ");
    append_alternatives(text, expected, count);
    g_string_append(text, ", but found ");
  }
  if (found->kind == CLASSIC_END)
    g_string_append(text, parser->start_symbol == START_FORMULA ? "end of formula" : "end of file");
  else if (found->kind == CLASSIC_STRING)
    g_string_append(text, count > MOST_ALTERNATIVES ? "string" : "a string");
  else
    g_string_append_printf(text, "'%.*s'", LONGEST_QUOTE, spell_token(parser, found, 0));
  reporter_error(parser->reporter, found->offset, "%s%s", text->str,
                 count > 0 ? hint_for(parser, found, expected[0]) : "");
}

void parser_too_deep(Parser *parser, size_t offset) {
  reporter_fatal(parser->reporter, offset,
                 "this is nested too deeply; the limit is about %d levels", LIMIT_NESTING);
}

FormulaSyntax *parser_formula(Parser *parser, FormulaSyntax formula) {
  for (size_t i = 0; i < G_N_ELEMENTS(formula.operands) && formula.operands[i]; i++)
    formula.depth = MAX(formula.depth, formula.operands[i]->depth + 1);
  if (formula.depth > LIMIT_NESTING)
    parser_too_deep(parser, formula.offset);
  return arena_copy(&parser->tree->nodes, &formula, sizeof formula);
}

SetSyntax *parser_set(Parser *parser, SetSyntax set) {
  const SetSyntax *parts[] = {set.left, set.right, set.loop.set};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    set.depth = MAX(set.depth, parts[i] ? parts[i]->depth + 1 : 0);
  if (set.depth > LIMIT_NESTING)
    parser_too_deep(parser, set.offset);
  return arena_copy(&parser->tree->nodes, &set, sizeof set);
}
