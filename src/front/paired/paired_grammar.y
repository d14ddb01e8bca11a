// The grammar of paired files. Actions only build the tree, which owns every value.
//
// `data`, `int`, `bool`, `void`, `free`, `assert` and `require` are plain names here; the type
// checker gives them their meaning. So a field may be called `data` or `free`.

%require "3.6"
%define api.pure full
%define api.prefix {paired_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {PairedReader *reader}
%expect 0

%code requires {
#include "front/paired/reader.h"
}

%code provides {
int paired_lex(PAIRED_STYPE *value, Span *span, PairedReader *reader);
}

%code {
#include "front/paired/syntax_hints.h"

#define YYLLOC_DEFAULT(span, parts, count)                                                         \
  ((span) = (Span){(count) ? YYRHSLOC(parts, 1).begin : YYRHSLOC(parts, 0).end,                    \
                   YYRHSLOC(parts, count).end})

#define AT(span) reader_locate(reader, span)
#define KEEP(Type, ...) tree_keep(reader->tree, &(Type){__VA_ARGS__}, sizeof(Type))
#define LIST(first) tree_list(reader->tree, first)
#define NAME_LIST(name) LIST(KEEP(Name, (name).text, (name).location))
#define EXPR(span, ...) reader_expr(reader, span, (Expr){.kind = __VA_ARGS__})
#define BINARY(span, kind, sign, a, b) EXPR(span, kind, .op = sign, .left = a, .right = b)
#define STEP(span, kind, op, a) BINARY(span, kind, op, a, EXPR(span, EXPR_INTEGER, .value = 1))
#define STMT(span, ...) reader_stmt(reader, span, (Stmt){.kind = __VA_ARGS__})
#define BLOCK(span, statements) STMT(span, STMT_BLOCK, .list = statements)
#define LINE(span, ...) KEEP(Line, .location = AT(span), .kind = __VA_ARGS__)
#define CLAIM(span, ...)                                                                           \
  KEEP(ClaimSyntax, .location = AT(span), .file = reader->file, .kind = __VA_ARGS__)

static GPtrArray *append(GPtrArray *list, void *item) {
  g_ptr_array_add(list, item);
  return list;
}

// `first` may be NULL.
static GPtrArray *join(GPtrArray *first, GPtrArray *second) {
  if (first)
    g_ptr_array_extend(first, second, NULL, NULL);
  return first ? first : second;
}

// Bison calls this only when its stack is full.
static void paired_error(const Span *span, PairedReader *reader, const char *message) {
  (void)message;
  reader_error(reader, *span, "this is nested more than %d levels deep", TREE_MAX_DEPTH);
}
}

%initial-action { @$ = reader->token; }

%token END 0 "the end of the file"
%token <Name> NAME "a name"
%token <int64_t> INTEGER "a number"
%token <Operator> UPDATE "+="
%token FORMULA "a formula"
%token CLASS "%class" SUBTYPE "%subtype" PRESERVE "%preserve"
%token FIELD "%field" METHOD "%method" CONSTRUCT "%construct" RELATION "%relation"
%token INVARIANT "%invariant" BRAND "%brand" CHANGE "%change" AFFECTED "%affected"
%token REFACTORING "%refactoring" STATEMENT "%statement" EXPRESSION "%expression" ASSUME "%assume"
%token OBSERVE "%observe" COUPLE "%couple" BEFORE "%before" AFTER "%after"
%token ASSIGNS "assigns" READS "reads"
%token BREAK "break" CATCH "catch" CONTINUE "continue" DO "do" ELSE "else" EXTENDS "extends"
%token FALSE "false" FINALLY "finally" FOR "for" IF "if" NEW "new" NULL "null" PRIVATE "private"
%token PROTECTED "protected" RETURN "return" STRUCT "struct" SUPER "super"
%token SYNCHRONIZED "synchronized" THIS "this" THROW "throw" TRUE "true" TRY "try" WHILE "while"
%token BELOW "<:" BECOMES "=>" EQUAL "==" NOT_EQUAL "!=" LESS_EQUAL "<=" GREATER_EQUAL ">="
%token AND "&&" OR "||" INCREMENT "++" DECREMENT "--" BRACKETS "[]"

%type <Name> base type
%type <ClassSyntax *> members
%type <MethodSyntax *> method signature
%type <Modifiers> modifiers modifier
%type <Stmt *> block statement simple_statements for_start for_step catch finally
%type <Expr *> expr primary optional_expr initialiser construct_argument
%type <Line *> subtype_line preserve_line rule_line element
%type <ClaimSyntax *> rule_items
%type <GPtrArray *> locations
%type <Expr *> location
%type <GPtrArray *> variables struct_fields parameters parameter_list statements catches
%type <GPtrArray *> arguments argument_list construct_arguments construct_argument_list
%type <GPtrArray *> subtype_body subtype_lines preserve_lines path dotted_names names optional_names

%precedence THEN
%precedence "else"
%right '=' "+="
%right '?' ':'
%left "||"
%left "&&"
%left "==" "!="
%left '<' '>' "<=" ">="
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY
%precedence '['

%%

file: %empty | file class | file claim | file error ;

// Classes

class: "%class" NAME base '{' members '}' optional_semicolon {
  $members->name = $NAME;
  $members->base = $base;
  $members->end = AT(@6);
  append(reader->tree->classes, $members);
} ;

base: %empty { $$ = (Name){0}; } | "extends" NAME { $$ = $2; } ;

optional_semicolon: %empty | ';' ;

members
  : %empty { $$ = reader_class(reader); }
  | members ';'
  | members "struct" NAME '{' struct_fields '}' {
      $$ = $1;
      append($$->structs, KEEP(StructSyntax, $NAME, $struct_fields));
    }
  | members variables ';' { $$ = $1; g_ptr_array_extend($$->fields, $2, NULL, NULL); }
  | members modifiers variables ';' {
      $$ = $1;
      reader_error(reader, @2, "a field takes no modifier: only its class and subclasses see it");
    }
  | members method { $$ = $1; append($$->methods, $2); }
  | members error ';'
  | members error block
  ;

struct_fields
  : %empty { $$ = LIST(NULL); }
  | struct_fields variables ';' { $$ = $1; g_ptr_array_extend($$, $2, NULL, NULL); }
  | struct_fields error ';'
  ;

type: NAME | NAME "[]" { $$ = reader_array_type(reader, $1); } ;

variables
  : type NAME initialiser { $$ = LIST(reader_declarator(reader, $1, $2, $3)); }
  | variables ',' NAME initialiser {
      const Declarator *first = $1->pdata[0];
      $$ = append($1, reader_declarator(reader, first->type, $3, $4));
    }
  ;

initialiser: %empty { $$ = NULL; } | '=' expr { $$ = $2; } ;

method
  : signature block { $$ = $1; $$->body = $2; }
  | modifiers signature block { $$ = $2; $$->modifiers = $1; $$->body = $3; }
  ;

signature
  : type NAME '(' parameters ')' {
      $$ = KEEP(MethodSyntax, .result = $1, .name = $2, .parameters = $4);
    }
  | NAME '(' parameters ')' { $$ = KEEP(MethodSyntax, .name = $1, .parameters = $3); }
  ;

modifiers
  : modifier
  | modifiers modifier {
      if ($2.is_synchronized ? $1.is_synchronized : $1.is_private || $1.is_protected)
        reader_error(reader, @2, "this modifier repeats or contradicts an earlier one");
      $$ = (Modifiers){$1.is_private || $2.is_private, $1.is_protected || $2.is_protected,
                       $1.is_synchronized || $2.is_synchronized};
    }
  ;

modifier
  : "private" { $$ = (Modifiers){.is_private = true}; }
  | "protected" { $$ = (Modifiers){.is_protected = true}; }
  | "synchronized" { $$ = (Modifiers){.is_synchronized = true}; }
  ;

parameters: %empty { $$ = LIST(NULL); } | parameter_list ;

parameter_list
  : type NAME { $$ = LIST(reader_declarator(reader, $1, $2, NULL)); }
  | parameter_list ',' type NAME { $$ = append($1, reader_declarator(reader, $3, $4, NULL)); }
  ;

// Statements

block
  : '{' statements '}' { $$ = BLOCK(@1, $2); $$->end = AT(@3); }
  | '{' statements error '}' { $$ = BLOCK(@1, $2); }
  ;

statements
  : %empty { $$ = LIST(NULL); }
  | statements statement { $$ = append($1, $2); }
  | statements error ';'
  | statements error block
  ;

statement
  : block
  | ';' { $$ = BLOCK(@1, LIST(NULL)); }
  | expr ';' { $$ = STMT(@1, STMT_EXPRESSION, .expr = $1); }
  | variables ';' { $$ = STMT(@1, STMT_DECLARATION, .list = $1); }
  | "if" '(' expr ')' statement %prec THEN { $$ = STMT(@1, STMT_IF, .expr = $3, .body = $5); }
  | "if" '(' expr ')' statement "else" statement {
      $$ = STMT(@1, STMT_IF, .expr = $3, .body = $5, .other = $7);
    }
  | "while" '(' expr ')' statement { $$ = STMT(@1, STMT_WHILE, .expr = $3, .body = $5); }
  | "do" statement "while" '(' expr ')' ';' { $$ = STMT(@1, STMT_DO, .expr = $5, .body = $2); }
  | "for" '(' for_start ';' optional_expr ';' for_step ')' statement[body] {
      Expr *condition = $optional_expr ? $optional_expr : EXPR(@1, EXPR_BOOL, .value = true);
      Stmt *loop = STMT(@1, STMT_WHILE, .expr = condition, .body = $body, .other = $for_step);
      $$ = BLOCK(@1, append(LIST($for_start), loop));
    }
  | "break" ';' { $$ = STMT(@1, STMT_BREAK); }
  | "continue" ';' { $$ = STMT(@1, STMT_CONTINUE); }
  | "return" optional_expr ';' { $$ = STMT(@1, STMT_RETURN, .expr = $2); }
  | "throw" NAME ';' { $$ = STMT(@1, STMT_THROW, .name = $2.text); }
  | "try" block catches finally { $$ = STMT(@1, STMT_TRY, .body = $2, .list = $3, .other = $4); }
  | "synchronized" '(' expr ')' block { $$ = STMT(@1, STMT_SYNCHRONIZED, .expr = $3, .body = $5); }
  ;

for_start: for_step | variables { $$ = STMT(@1, STMT_DECLARATION, .list = $1); } ;
for_step: %empty { $$ = NULL; } | simple_statements ;

simple_statements
  : expr { $$ = BLOCK(@1, LIST(STMT(@1, STMT_EXPRESSION, .expr = $1))); }
  | simple_statements ',' expr { $$ = $1; append($$->list, STMT(@3, STMT_EXPRESSION, .expr = $3)); }
  ;

catches: %empty { $$ = LIST(NULL); } | catches catch { $$ = append($1, $2); } ;

catch
  : "catch" block { $$ = STMT(@1, STMT_CATCH, .body = $2); }
  | "catch" '(' NAME ')' block { $$ = STMT(@1, STMT_CATCH, .name = $3.text, .body = $5); }
  ;

finally: %empty { $$ = NULL; } | "finally" block { $$ = $2; } ;

// Expressions

optional_expr: %empty { $$ = NULL; } | expr ;

expr
  : primary
  | expr '=' expr { $$ = EXPR(@2, EXPR_ASSIGN, .left = $1, .right = $3); }
  | expr "+=" expr { $$ = BINARY(@2, EXPR_UPDATE, $2, $1, $3); }
  | expr '?' expr ':' expr {
      $$ = EXPR(@2, EXPR_CONDITIONAL, .condition = $1, .left = $3, .right = $5);
    }
  | expr "||" expr { $$ = EXPR(@2, EXPR_OR, .left = $1, .right = $3); }
  | expr "&&" expr { $$ = EXPR(@2, EXPR_AND, .left = $1, .right = $3); }
  | expr "==" expr { $$ = BINARY(@2, EXPR_COMPARE, OPERATOR_EQUAL, $1, $3); }
  | expr "!=" expr { $$ = BINARY(@2, EXPR_COMPARE, OPERATOR_NOT_EQUAL, $1, $3); }
  | expr '<' expr { $$ = BINARY(@2, EXPR_COMPARE, OPERATOR_LESS, $1, $3); }
  | expr "<=" expr { $$ = BINARY(@2, EXPR_COMPARE, OPERATOR_LESS_EQUAL, $1, $3); }
  | expr '>' expr { $$ = BINARY(@2, EXPR_COMPARE, OPERATOR_GREATER, $1, $3); }
  | expr ">=" expr { $$ = BINARY(@2, EXPR_COMPARE, OPERATOR_GREATER_EQUAL, $1, $3); }
  | expr '+' expr { $$ = BINARY(@2, EXPR_ARITHMETIC, OPERATOR_ADD, $1, $3); }
  | expr '-' expr { $$ = BINARY(@2, EXPR_ARITHMETIC, OPERATOR_SUBTRACT, $1, $3); }
  | expr '*' expr { $$ = BINARY(@2, EXPR_ARITHMETIC, OPERATOR_MULTIPLY, $1, $3); }
  | expr '/' expr { $$ = BINARY(@2, EXPR_ARITHMETIC, OPERATOR_DIVIDE, $1, $3); }
  | expr '%' expr { $$ = BINARY(@2, EXPR_ARITHMETIC, OPERATOR_REMAINDER, $1, $3); }
  | '!' expr %prec UNARY { $$ = EXPR(@1, EXPR_NOT, .left = $2); }
  | '-' expr %prec UNARY { $$ = EXPR(@1, EXPR_NEGATE, .left = $2); }
  | "++" primary { $$ = STEP(@1, EXPR_UPDATE, OPERATOR_ADD, $2); }
  | "--" primary { $$ = STEP(@1, EXPR_UPDATE, OPERATOR_SUBTRACT, $2); }
  | primary "++" { $$ = STEP(@2, EXPR_POSTFIX, OPERATOR_ADD, $1); }
  | primary "--" { $$ = STEP(@2, EXPR_POSTFIX, OPERATOR_SUBTRACT, $1); }
  ;

primary
  : NAME { $$ = EXPR(@1, EXPR_NAME, .name = $1.text); }
  | NAME arguments { $$ = EXPR(@1, EXPR_CALL, .name = $1.text, .arguments = $2); }
  | primary '.' NAME { $$ = EXPR(@3, EXPR_FIELD, .left = $1, .name = $3.text); }
  | primary '.' NAME arguments {
      $$ = EXPR(@3, EXPR_CALL, .left = $1, .name = $3.text, .arguments = $4);
    }
  | primary '[' expr ']' { $$ = EXPR(@2, EXPR_INDEX, .left = $1, .right = $3); }
  | "super" { $$ = EXPR(@1, EXPR_SUPER); }
  | "super" arguments { $$ = EXPR(@1, EXPR_SUPER_CALL, .arguments = $2); }
  | "new" NAME '[' expr ']' %prec UNARY {
      $$ = EXPR(@2, EXPR_NEW_ARRAY, .name = $2.text, .left = $4);
    }
  | "new" NAME '[' expr ']' '[' expr ']' {
      $$ = $4;
      reader_error(reader, @6, "%s", NO_ARRAYS_OF_ARRAYS);
    }
  | "new" NAME %prec UNARY { $$ = EXPR(@2, EXPR_NEW_NODE, .name = $2.text); }
  | "new" NAME arguments { $$ = EXPR(@2, EXPR_NEW_OBJECT, .name = $2.text, .arguments = $3); }
  | "this" { $$ = EXPR(@1, EXPR_THIS); }
  | "null" { $$ = EXPR(@1, EXPR_NULL); }
  | "true" { $$ = EXPR(@1, EXPR_BOOL, .value = true); }
  | "false" { $$ = EXPR(@1, EXPR_BOOL, .value = false); }
  | INTEGER { $$ = EXPR(@1, EXPR_INTEGER, .value = $1); }
  | '(' expr ')' { $$ = $2; }
  ;

arguments: '(' ')' { $$ = LIST(NULL); } | '(' argument_list ')' { $$ = $2; } ;
argument_list: expr { $$ = LIST($1); } | argument_list ',' expr { $$ = append($1, $3); } ;

// Claims

claim
  : "%subtype" NAME "<:" NAME subtype_body optional_semicolon {
      append(reader->tree->claims,
             CLAIM(@1, CLAIM_SUBTYPE, .first = $2, .second = $4, .lines = $5));
    }
  | "%preserve" NAME '.' NAME '{' preserve_lines '}' optional_semicolon {
      append(reader->tree->claims,
             CLAIM(@1, CLAIM_PRESERVE, .first = $2, .second = $4, .lines = $6));
    }
  | "%refactoring" NAME '{' rule_items '}' optional_semicolon {
      $rule_items->location = AT(@1);
      $rule_items->first = $NAME;
      append(reader->tree->claims, $rule_items);
    }
  ;

subtype_body: %empty { $$ = LIST(NULL); } | '{' subtype_lines '}' { $$ = $2; } ;

subtype_lines
  : %empty { $$ = LIST(NULL); }
  | subtype_lines subtype_line optional_semicolon { $$ = append($1, $2); }
  | subtype_lines error
  ;

subtype_line
  : "%field" path '~' path { $$ = LINE(@1, LINE_FIELD, .left = $2, .right = $4); }
  | "%method" NAME '~' NAME { $$ = LINE(@1, LINE_METHOD, .first = $2, .second = $4); }
  | "%construct" NAME '(' construct_arguments ')' '~' NAME '(' optional_names ')' {
      $$ = LINE(@1, LINE_CONSTRUCT, .first = $2, .expressions = $4, .second = $7, .right = $9,
                .text = {@2.begin, @$.end});
    }
  | "%relation" expr { $$ = LINE(@1, LINE_RELATION, .expr = $2, .text = @2); }
  | "%invariant" FORMULA { $$ = LINE(@1, LINE_INVARIANT, .text = @2); }
  | "%brand" NAME '(' NAME ')' '=' FORMULA {
      $$ = LINE(@1, LINE_BRAND, .first = $2, .second = $4, .text = @7);
    }
  ;

path: "null" { $$ = LIST(NULL); } | dotted_names ;

dotted_names
  : NAME { $$ = NAME_LIST($1); }
  | dotted_names '.' NAME { $$ = append($1, KEEP(Name, $3.text, $3.location)); }
  ;

construct_arguments: %empty { $$ = LIST(NULL); } | construct_argument_list ;

construct_argument_list
  : construct_argument { $$ = LIST($1); }
  | construct_argument_list ',' construct_argument { $$ = append($1, $3); }
  ;

construct_argument: '?' { $$ = EXPR(@1, EXPR_ANY); } | expr ;

optional_names: %empty { $$ = LIST(NULL); } | names ;

names
  : NAME { $$ = NAME_LIST($1); }
  | names ',' NAME { $$ = append($1, KEEP(Name, $3.text, $3.location)); }
  ;

preserve_lines
  : %empty { $$ = LIST(NULL); }
  | preserve_lines preserve_line optional_semicolon { $$ = append($1, $2); }
  | preserve_lines error
  ;

preserve_line
  : "%change" NAME "=>" NAME { $$ = LINE(@1, LINE_CHANGE, .first = $2, .second = $4); }
  | "%affected" names { $$ = LINE(@1, LINE_AFFECTED, .left = $2); }
  ;

rule_items
  : %empty {
      $$ = CLAIM(@$, CLAIM_REFACTORING, .lines = LIST(NULL), .members = reader_class(reader));
    }
  | rule_items ';'
  | rule_items rule_line { $$ = $1; append($$->lines, $2); }
  | rule_items variables ';' { $$ = $1; g_ptr_array_extend($$->members->fields, $2, NULL, NULL); }
  | rule_items method {
      $$ = $1;
      append($$->members->methods, $2);
      if (!$2->result.text)
        reader_error(reader, @2, "a helper method needs a result type, such as void");
    }
  | rule_items error
  ;

rule_line
  : element
  | "%observe" locations { $$ = LINE(@1, LINE_OBSERVE, .left = $2); }
  | "%assume" argument_list { $$ = LINE(@1, LINE_ASSUME, .expressions = $2); }
  | "%invariant" argument_list { $$ = LINE(@1, LINE_LOOP, .expressions = $2); }
  | "%couple" argument_list { $$ = LINE(@1, LINE_COUPLE, .expressions = $2); }
  | "%before" block { $$ = LINE(@1, LINE_BEFORE, .block = $2); }
  | "%after" block { $$ = LINE(@1, LINE_AFTER, .block = $2); }
  ;

element
  : "%statement" NAME { $$ = LINE(@1, LINE_ELEMENT, .first = $2); }
  | "%expression" NAME NAME { $$ = LINE(@1, LINE_ELEMENT, .first = $3, .second = $2); }
  | element "assigns" locations { $$ = $1; $$->left = join($$->left, $3); }
  | element "reads" locations { $$ = $1; $$->right = join($$->right, $3); }
  ;

locations: location { $$ = LIST($1); } | locations ',' location { $$ = append($1, $3); } ;

location
  : NAME { $$ = EXPR(@1, EXPR_NAME, .name = $1.text); }
  | NAME '!' { $$ = EXPR(@2, EXPR_NOT, .left = EXPR(@1, EXPR_NAME, .name = $1.text)); }
  ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, PairedReader *reader) {
  yysymbol_kind_t tokens[YYNTOKENS];
  const char *names[YYNTOKENS + 1] = {NULL};
  int count = MAX(yypcontext_expected_tokens(context, tokens, YYNTOKENS), 0);
  for (int i = 0; i < count; i++)
    names[i] = yysymbol_name(tokens[i]);
  reader_syntax_error(reader, *yypcontext_location(context), names);
  return 0;
}
