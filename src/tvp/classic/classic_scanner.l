/* The tokens of TVP and TVS. The preprocessor has removed the comments. */

%top{
#include "tvp/classic/parse.h"

#include "tvp/classic/classic_grammar.h"
}

%option reentrant noyywrap nodefault noinput nounput 8bit never-interactive warn
%option prefix="classic_yy" outfile="lex.yy.c" extra-type="Parser *"

%{
#define YY_USER_ACTION                                                                             \
  if (yyextra->reporter->stopped)                                                                  \
    return 0;                                                                                      \
  yyextra->scanned += (size_t)yyleng;
#define TOKEN(kind) parser_add_token(yyextra, CLASSIC_##kind, (size_t)yyleng)
#define IN_TEMPLATE(kind)                                                                          \
  (starts_template(yyextra->start_symbol) ? parser_add_token(yyextra, kind, (size_t)yyleng)        \
                                          : parser_reject(yyextra, (size_t)yyleng))
// Until a keyword announces numbers, their tokens are mistakes like any other.
#define NUMERIC(kind)                                                                              \
  (yyextra->has_numbers ? parser_add_token(yyextra, kind, (size_t)yyleng)                          \
                        : parser_reject(yyextra, (size_t)yyleng))
%}

/* TVS has no reserved words. */
%s RESERVING

LETTER     [A-Za-z_$]
IDENTIFIER {LETTER}({LETTER}|[0-9.])*
SPACE      [ \t\r\n\f\v\x1a]

%%

{SPACE}+             ;

<RESERVING>"A"       TOKEN(FORALL);
<RESERVING>"E"       TOKEN(EXISTS);
<RESERVING>"TC"      TOKEN(TC);
<RESERVING>"foreach" TOKEN(FOREACH);
<RESERVING>"auto"    TOKEN(AUTO);
{IDENTIFIER}         TOKEN(NAME);
\"[^"]*\"            TOKEN(STRING);
"%"" "*"%"           TOKEN(SEPARATOR);
"%"[A-Za-z_]+        parser_add_keyword(yyextra, (size_t)yyleng);

"0"                  TOKEN(ZERO);
"1"                  TOKEN(ONE);
"1"" "*"/"" "*"2"    TOKEN(HALF);
<INITIAL>("."[01])+  TOKEN(SUFFIX);

"==>"                TOKEN(ENTAILS);
"-->"                TOKEN(DETERMINES);
"<"" "?"-"" "?">"    TOKEN(IFF);
"-"" "?">"           TOKEN(ARROW);
"=="                 TOKEN(EQUAL);
"!="                 TOKEN(UNEQUAL);
[-=!&|*+/?:,(){}\[\]] parser_add_token(yyextra, yytext[0], 1);

"@"[1-9]             IN_TEMPLATE(CLASSIC_HOLE);
[0-9]+               NUMERIC(CLASSIC_NUMERAL);
"<="                 NUMERIC(CLASSIC_AT_MOST);
">="                 NUMERIC(CLASSIC_AT_LEAST);
[<>]                 NUMERIC(yytext[0]);

  /* What people write by mistake, taken whole so that the error can be precise. */
"&&"|"||"|"=>"|"<=>"|":=" |
[0-9]({LETTER}|[0-9.])*   |
[\xc0-\xff][\x80-\xbf]*   |
.                    parser_reject(yyextra, (size_t)yyleng);

%%

void classic_scan(Parser *parser, size_t end) {
  yyscan_t yyscanner = NULL;
  if (yylex_init_extra(parser, &yyscanner) != 0)
    g_error("out of memory");
  const char *text = preprocessed_text(parser->reporter->text);
  yy_scan_bytes(text + parser->scanned, (int)(end - parser->scanned), yyscanner);
  struct yyguts_t *yyg = yyscanner;
  BEGIN(parser->start_symbol == START_STRUCTURES ? INITIAL : RESERVING);
  yylex(yyscanner);
  yylex_destroy(yyscanner);
}
