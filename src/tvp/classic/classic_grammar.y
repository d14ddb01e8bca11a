/* The grammars of TVP programs, of their parts and of TVS files. The first token, which the driver
   supplies, says which is read. Actions only build the tree; lists are built backwards and reversed
   when complete. */

%require "3.6"
%define api.pure full
%define api.prefix {classic_yy}
%define api.token.prefix {CLASSIC_}
%define api.value.type union
%define api.location.type {size_t}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}
%expect 0

%code requires {
#include "tvp/classic/parse.h"
}

%code {
#include "tvp/preprocessor/input_limits.h"

#define YYMAXDEPTH (2 * LIMIT_NESTING)
#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))

#define NODE(Type, ...) TREE_NODE(parser->tree, Type, __VA_ARGS__)
#define ITEM(item_kind, at, ...) NODE(Item, .kind = (item_kind), .offset = (at), __VA_ARGS__)
#define FORMULA(formula_kind, at, ...) \
  parser_formula(parser, (FormulaSyntax){.kind = (formula_kind), .offset = (at), __VA_ARGS__})
#define SET(set_kind, at, ...) \
  parser_set(parser, (SetSyntax){.kind = (set_kind), .offset = (at), __VA_ARGS__})
#define PUSH(list, first) NODE(GSList, .data = (first), .next = (list))
#define PAIR(first, second) PUSH(PUSH(NULL, second), first)
#define DONE(list) g_slist_reverse(list)

static int yylex(YYSTYPE *value, size_t *offset, Parser *parser) {
  return parser_next_token(parser, &value->CLASSIC_NAME, offset);
}

// Bison calls this only when its stack is full.
static void yyerror(const size_t *offset, Parser *parser, const char *message) {
  (void)message;
  parser_too_deep(parser, *offset);
}
}

%token END 0 "the end of the text"
%token START_PROGRAM START_FORMULA START_STRUCTURES START_LIBRARY START_CLAUSES START_CALL
%token <NameSyntax *> NAME "a name" STRING "a string" SUFFIX ".0" HOLE "@1"
%token ZERO "0" ONE "1" HALF "1/2"
%token FORALL "A" EXISTS "E" TC "TC" FOREACH "foreach" AUTO "auto"
%token SEPARATOR "%%" P "%p" I "%i" R "%r" S "%s" F "%f" T "%t" ACTION "%action" PARAM "%param"
%token MESSAGE "%message" NEW "%new" CLONE "%clone" RETAIN "%retain" IGNORED "%compose"
%token COMPONENT "%dname" CYCLE "%closecycle"
%token INT "%int" THRESHOLDS "%thresholds" NUMBERS "%numbers" AT_MOST "<=" AT_LEAST ">="
%token <NameSyntax *> NUMERAL "a number"
%token N "%n" D "%d" LOCATION "%location"
%token ENTAILS "==>" DETERMINES "-->" IFF "<->" ARROW "->" EQUAL "==" UNEQUAL "!="
%token MESSAGE_ARROW "'->' and the text of the message"

%precedence BINDER
%left "<->"
%left "->"
%left '|'
%left '&'
%left '+' '-'
%precedence '!'

%type <NameSyntax *> name label text_part node
%type <GSList *> declarations actions edges printed identifiers identifier_list names name_list
%type <GSList *> properties clauses focus_items updates text labels
%type <GSList *> blocks structures messages nodes node_list bindings entries entry_list tuple
%type <GSList *> sum constants statements statement_list numbers comparisons premises
%type <TermSyntax *> term quantity number constant
%type <ComparisonSyntax *> comparison
%type <ComparisonKind> order
%type <Item *> statement
%type <Item *> declaration clause focus focus_item message update assigned
%type <PropertySyntax *> property
%type <ActionSyntax *> action
%type <EdgeSyntax *> edge
%type <FormulaSyntax *> formula optional_formula
%type <SetSyntax *> set
%type <ForeachSyntax> loop foreach
%type <Kleene> value
%type <int> shown values
%type <StructureSyntax *> structure bare_structure
%type <BindingSyntax *> binding
%type <EntrySyntax *> entry

%%

start
  : START_PROGRAM declarations "%%" actions "%%" edges printed {
      parser->tree->declarations = DONE($declarations);
      parser->tree->actions = DONE($actions);
      parser->tree->edges = DONE($edges);
      parser->tree->printed = DONE($printed);
    }
  | START_FORMULA formula   { parser->tree->formula = $2; }
  | START_STRUCTURES blocks { parser->tree->blocks = DONE($2); }
  | START_LIBRARY declarations "%%" actions {
      parser->tree->declarations = DONE($declarations);
      parser->tree->actions = DONE($actions);
    }
  | START_CLAUSES clauses { parser->tree->clauses = DONE($2); }
  | START_CALL NAME '(' names ')' {
      parser->tree->call = NODE(EdgeSyntax, .action = $2, .arguments = $4);
    }
  ;

/* Names and sets */

identifiers
  : %empty          { $$ = NULL; }
  | identifier_list { $$ = DONE($1); }
  ;
identifier_list
  : NAME                     { $$ = PUSH(NULL, $1); }
  | identifier_list ',' NAME { $$ = PUSH($1, $3); }
  ;

name
  : NAME
  | NAME '[' names ']' { $$ = $1; $$->parts = $3; }
  ;
names
  : %empty    { $$ = NULL; }
  | name_list { $$ = DONE($1); }
  ;
name_list
  : name               { $$ = PUSH(NULL, $1); }
  | name_list ',' name { $$ = PUSH($1, $3); }
  ;

set
  : NAME                       { $$ = SET(SET_NAMED, @$, .name = $1); }
  | '{' names '}'              { $$ = SET(SET_LISTED, @$, .members = $2); }
  | '{' name_list ':' loop '}' { $$ = SET(SET_COMPREHENSION, @$, .members = DONE($2), .loop = $4); }
  | '(' set ')'                { $$ = $2; }
  | set '+' set                { $$ = SET(SET_UNION, @2, .left = $1, .right = $3); }
  | set '-' set                { $$ = SET(SET_DIFFERENCE, @2, .left = $1, .right = $3); }
  | set '&' set                { $$ = SET(SET_INTERSECTION, @2, .left = $1, .right = $3); }
  ;

/* `in` is not reserved. */
loop
  : NAME NAME set {
      if (!g_str_equal($2->text, "in"))
        reporter_error(parser->reporter, @2, "expected 'in', but found '%s'", $2->text);
      $$ = (ForeachSyntax){$1, $3};
    }
  ;
foreach: "foreach" '(' loop ')' { $$ = $3; } ;

/* Formulas */

value
  : "0"   { $$ = KLEENE_FALSE; }
  | "1"   { $$ = KLEENE_TRUE; }
  | "1/2" { $$ = KLEENE_HALF; }
  ;

formula
  : value                          { $$ = FORMULA(SYNTAX_CONSTANT, @$, .value = $1); }
  | HOLE                           { $$ = FORMULA(SYNTAX_HOLE, @$, .name = $1); }
  | name '(' identifiers ')'       { $$ = FORMULA(SYNTAX_ATOM, @$, .name = $1, .variables = $3); }
  | name '+' '(' NAME ',' NAME ')' {
      $$ = FORMULA(SYNTAX_PLUS, @$, .name = $1, .variables = PAIR($4, $6));
    }
  | name '*' '(' NAME ',' NAME ')' {
      $$ = FORMULA(SYNTAX_STAR, @$, .name = $1, .variables = PAIR($4, $6));
    }
  | NAME "==" NAME                 { $$ = FORMULA(SYNTAX_EQUAL, @$, .variables = PAIR($1, $3)); }
  | NAME "!=" NAME                 { $$ = FORMULA(SYNTAX_UNEQUAL, @$, .variables = PAIR($1, $3)); }
  | '!' formula                    { $$ = FORMULA(SYNTAX_NOT, @$, .operands = {$2}); }
  | formula '&' formula            { $$ = FORMULA(SYNTAX_AND, @$, .operands = {$1, $3}); }
  | formula '|' formula            { $$ = FORMULA(SYNTAX_OR, @$, .operands = {$1, $3}); }
  | formula "->" formula           { $$ = FORMULA(SYNTAX_IMPLIES, @$, .operands = {$1, $3}); }
  | formula "<->" formula          { $$ = FORMULA(SYNTAX_IFF, @$, .operands = {$1, $3}); }
  | '(' formula ')'                { $$ = $2; }
  | '(' formula '?' formula ':' formula ')' { $$ = FORMULA(SYNTAX_IF, @$, .operands = {$2, $4, $6}); }
  | "E" '(' identifiers ')' formula %prec BINDER {
      $$ = FORMULA(SYNTAX_EXISTS, @$, .variables = $3, .operands = {$5});
    }
  | "A" '(' identifiers ')' formula %prec BINDER {
      $$ = FORMULA(SYNTAX_FORALL, @$, .variables = $3, .operands = {$5});
    }
  | "TC" '(' NAME ',' NAME ')' '(' NAME ',' NAME ')' formula %prec BINDER {
      $$ = FORMULA(SYNTAX_TC, @$, .variables = PAIR($3, $5), .step_variables = PAIR($8, $10),
                .operands = {$12});
    }
  | '|' '/' '{' formula ':' loop '}' { $$ = FORMULA(SYNTAX_ANY, @$, .operands = {$4}, .loop = $6); }
  | '&' '/' '{' formula ':' loop '}' { $$ = FORMULA(SYNTAX_ALL, @$, .operands = {$4}, .loop = $6); }
  ;

optional_formula
  : %empty { $$ = NULL; }
  | formula
  ;

/* Numbers */

number
  : "0"     { $$ = NODE(TermSyntax, .offset = @$, .factor = 0); }
  | "1"     { $$ = NODE(TermSyntax, .offset = @$, .factor = 1); }
  | NUMERAL { $$ = NODE(TermSyntax, .offset = @$, .factor = parser_numeral(parser, $1)); }
  ;
quantity
  : name         { $$ = NODE(TermSyntax, .offset = @$, .factor = 1, .name = $1); }
  | '|' node '|' { $$ = NODE(TermSyntax, .offset = @$, .factor = 1, .name = $2, .is_size = true); }
  ;
term
  : number
  | quantity
  | number '*' quantity { $$ = $3; $$->factor = $1->factor; }
  ;
/* Its terms stay in reverse order. */
sum
  : term         { $$ = PUSH(NULL, $1); }
  | '-' term     { $$ = PUSH(NULL, $2); $2->factor *= -1; }
  | sum '+' term { $$ = PUSH($1, $3); }
  | sum '-' term { $$ = PUSH($1, $3); $3->factor *= -1; }
  ;
order
  : '<'  { $$ = COMPARE_LESS; }
  | "<=" { $$ = COMPARE_AT_MOST; }
  | "==" { $$ = COMPARE_EQUAL; }
  | ">=" { $$ = COMPARE_AT_LEAST; }
  | '>'  { $$ = COMPARE_GREATER; }
  ;
comparison: sum order sum { $$ = NODE(ComparisonSyntax, @$, $1, $2, $3); } ;

constant
  : number
  | '-' number { $$ = $2; $$->factor *= -1; }
  ;
constants
  : constant               { $$ = PUSH(NULL, $1); }
  | constants ',' constant { $$ = PUSH($1, $3); }
  ;

statements
  : %empty         { $$ = NULL; }
  | statement_list { $$ = DONE($1); }
  ;
statement_list
  : statement                    { $$ = PUSH(NULL, $1); }
  | statement_list ',' statement { $$ = PUSH($1, $3); }
  ;
premises
  : comparison              { $$ = PUSH(NULL, $1); }
  | premises '&' comparison { $$ = PUSH($1, $3); }
  ;
/* `count` is not reserved. */
statement
  : comparison   { $$ = ITEM(ITEM_ASSUME, @$, .comparison = $1); }
  | premises "->" comparison {
      $$ = ITEM(ITEM_ASSUME, @$, .premises = DONE($1), .comparison = $3);
    }
  | name '=' sum { $$ = ITEM(ITEM_ASSIGN, @$, .name = $1, .terms = $3); }
  | name '=' '?' { $$ = ITEM(ITEM_ASSIGN, @$, .name = $1); }
  | '|' '*' '|' '=' '?' { $$ = ITEM(ITEM_ASSIGN, @$, .name = NULL); }
  | name '=' NAME '(' NAME ')' formula {
      if (!g_str_equal($3->text, "count"))
        reporter_error(parser->reporter, @3, "expected 'count', but found '%s'", $3->text);
      $$ = ITEM(ITEM_COUNT, @$, .name = $1, .variables = PUSH(NULL, $5), .formula = $7);
    }
  | foreach '{' statements '}' { $$ = ITEM(ITEM_FOREACH, @$, .loop = $1, .body = $3); }
  ;

/* Declarations */

declarations
  : %empty                   { $$ = NULL; }
  | declarations declaration { $$ = PUSH($1, $2); }
  | declarations error
  ;

declaration
  : "%s" NAME set { $$ = ITEM(ITEM_SET, @$, .name = $2, .loop.set = $3); }
  | "%p" name '(' identifiers ')' properties shown {
      $$ = ITEM(ITEM_PREDICATE, @$, .name = $2, .variables = $4, .properties = DONE($6),
                .shown = $7);
    }
  | "%i" name '(' identifiers ')' '=' formula properties shown {
      $$ = ITEM(ITEM_PREDICATE, @$, .name = $2, .variables = $4, .formula = $7,
                .properties = DONE($8), .shown = $9);
    }
  | "%r" formula "==>" formula   { $$ = ITEM(ITEM_RULE, @$, .formula = $2, .head = $4); }
  | foreach '{' declarations '}' { $$ = ITEM(ITEM_FOREACH, @$, .loop = $1, .body = DONE($3)); }
  | "%int" name_list             { $$ = ITEM(ITEM_INTS, @$, .variables = DONE($2)); }
  | "%thresholds" '{' constants '}' { $$ = ITEM(ITEM_THRESHOLDS, @$, .terms = $3); }
  | focus
  | message
  | "%dname" formula                { $$ = ITEM(ITEM_IGNORED, @$, .formula = $2); }
  | "%dname" formula name           { $$ = ITEM(ITEM_IGNORED, @$, .formula = $2); }
  | "%closecycle" name "->" formula { $$ = ITEM(ITEM_IGNORED, @$, .formula = $4); }
  ;

properties
  : %empty              { $$ = NULL; }
  | properties property { $$ = PUSH($1, $2); }
  | properties '[' identifiers ']' "-->" NAME {
      reporter_error(parser->reporter, @2,
                   "functional dependencies are not supported; use 'function' or 'invfunction'");
      $$ = $1;
    }
  ;
property
  : NAME                   { $$ = NODE(PropertySyntax, .name = $1); }
  | NAME '(' name_list ')' { $$ = NODE(PropertySyntax, .name = $1, .arguments = DONE($3)); }
  ;

shown
  : %empty         { $$ = SHOWN_DEFAULT; }
  | '{' '}'        { $$ = 0; }
  | '{' values '}' { $$ = $2; }
  ;
values
  : value            { $$ = 1 << $1; }
  | values ',' value { $$ = $1 | 1 << $3; }
  ;

focus
  : "%f" '{' focus_items '}' { $$ = ITEM(ITEM_FOCUS, @$, .body = DONE($3)); }
  | "%f" '{' '}'             { $$ = ITEM(ITEM_FOCUS, @$, .body = NULL); }
  ;
focus_items
  : focus_item                 { $$ = PUSH(NULL, $1); }
  | focus_items ',' focus_item { $$ = PUSH($1, $3); }
  ;
focus_item
  : formula                     { $$ = ITEM(ITEM_FORMULA, @$, .formula = $1); }
  | foreach '{' focus_items '}' { $$ = ITEM(ITEM_FOREACH, @$, .loop = $1, .body = DONE($3)); }
  ;

message
  : "%message" component formula MESSAGE_ARROW text {
      $$ = ITEM(ITEM_MESSAGE, @$, .formula = $3, .text = DONE($5));
    }
  ;
/* Only the decomposition engine reads it. */
component: %empty | '[' formula ']' ;

text
  : text_part          { $$ = PUSH(NULL, $1); }
  | text '+' text_part { $$ = PUSH($1, $3); }
  ;
text_part: STRING | name ;

/* Actions */

actions
  : %empty         { $$ = NULL; }
  | actions action { $$ = PUSH($1, $2); }
  | actions error
  ;
action
  : "%action" NAME '(' identifiers ')' '{' clauses '}' {
      $$ = NODE(ActionSyntax, .name = $2, .parameters = $4, .clauses = DONE($7));
    }
  ;

/* Their order is checked afterwards, which gives a better error. */
clauses
  : %empty         { $$ = NULL; }
  | clauses clause { $$ = PUSH($1, $2); }
  ;
clause
  : "%param" loop               { $$ = ITEM(ITEM_PARAMETER, @$, .loop = $2); }
  | "%t" text                   { $$ = ITEM(ITEM_TITLE, @$, .text = DONE($2)); }
  | focus
  | "%p" formula                { $$ = ITEM(ITEM_PRECONDITION, @$, .formula = $2); }
  | "%numbers" '{' statements '}' { $$ = ITEM(ITEM_NUMBERS, @$, .body = $3); }
  | message
  | "%new" optional_formula     { $$ = ITEM(ITEM_NEW, @$, .formula = $2); }
  | "%clone" optional_formula   { $$ = ITEM(ITEM_CLONE, @$, .formula = $2); }
  | '{' updates '}'             { $$ = ITEM(ITEM_UPDATES, @$, .body = DONE($2)); }
  | "%retain" formula           { $$ = ITEM(ITEM_RETAIN, @$, .formula = $2); }
  | "%compose" optional_formula { $$ = ITEM(ITEM_IGNORED, @$, .formula = $2); }
  ;

updates
  : %empty         { $$ = NULL; }
  | updates update { $$ = PUSH($1, $2); }
  ;
update
  : assigned '=' formula        { $$ = $1; $$->formula = $3; }
  | assigned '=' formula "auto" { $$ = $1; $$->formula = $3; $$->automatic = true; }
  | foreach '{' updates '}'     { $$ = ITEM(ITEM_FOREACH, @$, .loop = $1, .body = DONE($3)); }
  ;
assigned
  : name '(' identifiers ')' { $$ = ITEM(ITEM_UPDATE, @$, .name = $1, .variables = $3); }
  | '(' assigned ')'         { $$ = $2; }
  ;

/* The control-flow graph */

edges
  : edge        { $$ = PUSH(NULL, $1); }
  | edges edge  { $$ = PUSH($1, $2); }
  | error       { $$ = NULL; }
  | edges error
  ;
edge
  : label NAME '(' names ')' label {
      $$ = NODE(EdgeSyntax, .source = $1, .action = $2, .arguments = $4, .target = $6);
    }
  ;
label: NAME | STRING ;

printed
  : %empty { $$ = NULL; }
  | "%%"   { $$ = NULL; }
  | "%%" labels { $$ = $2; }
  ;
labels
  : label            { $$ = PUSH(NULL, $1); }
  | labels ',' label { $$ = PUSH($1, $3); }
  ;

/* Structures */

blocks
  : %empty           { $$ = NULL; }
  | blocks ','
  | blocks structure { $$ = PUSH($1, NODE(Block, .structures = PUSH(NULL, $2))); }
  | blocks "%location" label '=' '{' structures '}' {
      $$ = PUSH($1, NODE(Block, .label = $3, .structures = DONE($6)));
    }
  | blocks error
  ;
structures
  : %empty               { $$ = NULL; }
  | structures ','
  | structures structure { $$ = PUSH($1, $2); }
  ;

structure
  : bare_structure
  | messages bare_structure { $$ = $2; $$->text = DONE($1); $$->has_message = true; }
  | "%d" '=' '{' STRING '}' bare_structure { $$ = $6; $$->text = PUSH(NULL, $4); }
  ;
messages
  : "%message" STRING          { $$ = PUSH(NULL, $2); }
  | messages "%message" STRING { $$ = PUSH($1, $3); }
  ;
bare_structure
  : "%n" '=' '{' nodes '}' "%p" '=' '{' bindings '}' numbers {
      $$ = NODE(StructureSyntax, .offset = @$, .nodes = $nodes, .bindings = DONE($bindings),
                .numbers = $numbers);
    }
  ;
numbers
  : %empty                             { $$ = NULL; }
  | "%numbers" '=' '{' '}'             { $$ = NULL; }
  | "%numbers" '=' '{' comparisons '}' { $$ = DONE($4); }
  ;
comparisons
  : comparison                 { $$ = PUSH(NULL, $1); }
  | comparisons ',' comparison { $$ = PUSH($1, $3); }
  ;

node
  : NAME
  | '[' node_list ']' { $$ = NODE(NameSyntax, .offset = @$, .text = "", .parts = DONE($2)); }
  | '[' node_list ']' ".0" { $$ = $4; $$->offset = @$; $$->parts = DONE($2); }
  ;
nodes
  : %empty    { $$ = NULL; }
  | node_list { $$ = DONE($1); }
  ;
node_list
  : node               { $$ = PUSH(NULL, $1); }
  | node_list ',' node { $$ = PUSH($1, $3); }
  ;

bindings
  : %empty           { $$ = NULL; }
  | bindings binding { $$ = PUSH($1, $2); }
  ;
binding
  : name '=' value {
      $$ = NODE(BindingSyntax, .name = $1,
                .entries = PUSH(NULL, NODE(EntrySyntax, .offset = @3, .value = $3)));
    }
  | name '=' '{' entries '}' { $$ = NODE(BindingSyntax, .name = $1, .entries = $4); }
  ;
entries
  : %empty     { $$ = NULL; }
  | entry_list { $$ = DONE($1); }
  ;
entry_list
  : entry                { $$ = PUSH(NULL, $1); }
  | entry_list ',' entry { $$ = PUSH($1, $3); }
  ;
entry
  : tuple           { $$ = NODE(EntrySyntax, .offset = @$, .nodes = $1, .value = KLEENE_TRUE); }
  | tuple ':' value { $$ = NODE(EntrySyntax, .offset = @$, .nodes = $1, .value = $3); }
  ;
tuple
  : node              { $$ = PUSH(NULL, $1); }
  | node "->" node    { $$ = PAIR($1, $3); }
  | '(' node_list ')' { $$ = DONE($2); }
  ;

%%

// The tokens that can begin a formula are named together, and so are the connectives.
static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
  yysymbol_kind_t kinds[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
  bool may_begin_formula = false;
  bool may_end_formula = false;
  for (int i = 0; i < count; i++) {
    may_begin_formula |= kinds[i] == YYSYMBOL_TC;
    may_end_formula |= kinds[i] == YYSYMBOL_IFF;
  }
  static const char *const beginnings[] = {"a name", "0",   "1",   "1/2", "A",   "E",
                                           "TC",     "'!'", "'('", "'|'", "'&'", NULL};
  static const char *const connectives[] = {"<->", "->", "'|'", "'&'", NULL};
  static const char *const rarities[] = {"%compose", "%dname", "%closecycle", ".0",
                                         "%int", "%thresholds", "%numbers", "@1", NULL};
  const char *expected[YYNTOKENS + 1];
  size_t kept = 0;
  if (may_begin_formula)
    expected[kept++] = "a formula";
  for (int i = 0; i < count; i++) {
    const char *name = yysymbol_name(kinds[i]);
    if (!g_strv_contains(rarities, name) &&
        !(may_begin_formula && g_strv_contains(beginnings, name)) &&
        !(may_end_formula && g_strv_contains(connectives, name)))
      expected[kept++] = name;
  }
  if (may_end_formula)
    expected[kept++] = "an operator";
  parser_syntax_error(parser, expected, kept);
  return 0;
}
