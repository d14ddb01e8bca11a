// From preprocessed text to a syntax tree: what the scanner, the grammar and their driver share.
#pragma once

#include "tvp/classic/reporter.h"
#include "tvp/classic/tree.h"

typedef enum StartSymbol {
  START_PROGRAM,
  START_FORMULA,
  START_STRUCTURES,
  START_LIBRARY, // a program without its graph
  START_FORMULA_TEMPLATE,
  START_CLAUSES_TEMPLATE,
  START_CALL_TEMPLATE,
} StartSymbol;

static inline bool starts_template(StartSymbol symbol) {
  return symbol >= START_FORMULA_TEMPLATE;
}

// Reads the bytes from `start` up to `end` of the reporter's text. Returns NULL after an error.
ClassicTree *classic_parse(Reporter *reporter, StartSymbol start_symbol, size_t start, size_t end);

// The same into a tree that exists, whose identifiers the text then shares.
bool classic_parse_into(ClassicTree *tree, Reporter *reporter, StartSymbol start_symbol,
                        size_t start, size_t end);

typedef struct Token {
  int kind; // a token of the grammar
  uint32_t offset;
  uint32_t length;
} Token;

// The whole text is scanned first, so that some tokens can be told apart by what follows them.
typedef struct Parser {
  Reporter *reporter;
  StartSymbol start_symbol;
  ClassicTree *tree;
  GArray *tokens;
  size_t next_token;
  size_t scanned; // the offset that the scanner has reached
  GString *spelling;
  bool has_numbers; // a keyword for numbers has been scanned
} Parser;

// Appends the tokens of the text from `parser->scanned` up to `end`.
void classic_scan(Parser *parser, size_t end);

// For the scanner. Each takes the last `length` bytes scanned.
void parser_add_token(Parser *parser, int kind, size_t length);
void parser_add_keyword(Parser *parser, size_t length);
void parser_reject(Parser *parser, size_t length);

// For the grammar. Returns the kind of the next token.
int parser_next_token(Parser *parser, NameSyntax **name, size_t *offset);

// The value of a token of digits.
int64_t parser_numeral(Parser *parser, const NameSyntax *numeral);

// `expected` describes each token that could have come instead of the last one.
void parser_syntax_error(Parser *parser, const char *const *expected, size_t count);

// These add a node to the tree, and refuse one that is nested too deeply.
FormulaSyntax *parser_formula(Parser *parser, FormulaSyntax formula);
SetSyntax *parser_set(Parser *parser, SetSyntax set);
void parser_too_deep(Parser *parser, size_t offset);
