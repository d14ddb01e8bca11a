// Reads the classes and claims of a paired file.
#pragma once

#include "front/paired/tree.h"
#include "tvp/preprocessor/preprocess.h"

// Adds them to the tree. After a failure, which it reports, the tree is only good for freeing.
bool paired_read(Tree *tree, const Preprocessed *file, Diagnostics *diagnostics);

// The rest is shared by the scanner and the grammar.

typedef struct PairedReader {
  Tree *tree;
  const Preprocessed *file;
  Diagnostics *diagnostics;
  void *scanner;
  size_t errors;
  bool gave_up; // from now on the scanner sees the end of the file

  const char *cursor; // the next character to scan
  Span token;         // the last token
  Span previous;      // the one before it

  // `%` is an operator in code, and starts a keyword elsewhere.
  size_t braces;      // how many are open
  size_t code_braces; // how many are open in code: 1 in a class, 2 in a claim
  bool in_rule;       // inside a %refactoring
  int directive;      // the token of the last keyword with a `%`
  bool formula_next;  // the next token is the text of a TVP formula
} PairedReader;

Location reader_locate(const PairedReader *reader, Span span);
void reader_error(PairedReader *reader, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

// For the scanner.
int reader_directive(PairedReader *reader, Span span);
// Whether `assigns` and `reads` are keywords here.
bool reader_in_element(const PairedReader *reader);
int64_t reader_integer(PairedReader *reader, Span span);
Name reader_name(PairedReader *reader, Span span);
void reader_stray_character(PairedReader *reader, Span span);

// For the grammar. Nodes are located at `span`, and their depth is checked.
Expr *reader_expr(PairedReader *reader, Span span, Expr expr);
Stmt *reader_stmt(PairedReader *reader, Span span, Stmt stmt);
Declarator *reader_declarator(PairedReader *reader, Name type, Name name, Expr *initialiser);
Name reader_array_type(PairedReader *reader, Name element);
ClassSyntax *reader_class(PairedReader *reader);
// `expected` names the tokens that could have come instead, and ends with NULL.
void reader_syntax_error(PairedReader *reader, Span span, const char *const *expected);

// Defined in the scanner: runs the grammar over the file.
void reader_run(PairedReader *reader);
