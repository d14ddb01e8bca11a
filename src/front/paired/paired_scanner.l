/* The tokens of paired files. Comments are gone by now: the input is preprocessed. */
%option reentrant bison-bridge bison-locations noyywrap nodefault noinput nounput 8bit
%option never-interactive prefix="paired_" outfile="lex.yy.c" extra-type="PairedReader *"

%top{
#include "front/paired/paired_grammar.h"
#define YYSTYPE PAIRED_STYPE
#define YYLTYPE PAIRED_LTYPE
}

%{
#define YY_DECL static int scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                             \
  *yylloc = (Span){yyextra->cursor, yyextra->cursor + yyleng};                                     \
  yyextra->cursor = yylloc->end;
#define KEEP_ONLY(length) (yyextra->cursor = yylloc->end = yylloc->begin + (length))
%}

%x FORMULA

name    [A-Za-z_][A-Za-z0-9_]*
 /* A formula runs to the next keyword or to the claim's closing brace. */
plain   [^{}%;]
braced1 "{"{plain}*"}"
braced2 "{"({plain}|{braced1})*"}"
braced3 "{"({plain}|{braced2})*"}"

%%
%{
  if (yyextra->formula_next)
    BEGIN(FORMULA);
  yyextra->formula_next = false;
%}

<*>[ \t\n\r\f\v]+ ;

<FORMULA>[^{}%; \t\n\r\f\v]({plain}|{braced3})* { BEGIN(INITIAL); return TOKEN_FORMULA; }
<FORMULA>[{}%;] { BEGIN(INITIAL); yyless(0); KEEP_ONLY(0); }

"%"{name} {
  int token = reader_directive(yyextra, *yylloc);
  if (token == '%') {
    yyless(1);
    KEEP_ONLY(1);
  }
  return token;
}

"break"        return TOKEN_BREAK;
"catch"        return TOKEN_CATCH;
"continue"     return TOKEN_CONTINUE;
"do"           return TOKEN_DO;
"else"         return TOKEN_ELSE;
"extends"      return TOKEN_EXTENDS;
"false"        return TOKEN_FALSE;
"finally"      return TOKEN_FINALLY;
"for"          return TOKEN_FOR;
"if"           return TOKEN_IF;
"new"          return TOKEN_NEW;
"null"         return TOKEN_NULL;
"private"      return TOKEN_PRIVATE;
"protected"    return TOKEN_PROTECTED;
"return"       return TOKEN_RETURN;
"struct"       return TOKEN_STRUCT;
"super"        return TOKEN_SUPER;
"synchronized" return TOKEN_SYNCHRONIZED;
"this"         return TOKEN_THIS;
"throw"        return TOKEN_THROW;
"true"         return TOKEN_TRUE;
"try"          return TOKEN_TRY;
"while"        return TOKEN_WHILE;

"assigns"|"reads" {
  yylval->TOKEN_NAME = reader_name(yyextra, *yylloc);
  return !reader_in_element(yyextra) ? TOKEN_NAME : yytext[0] == 'a' ? TOKEN_ASSIGNS : TOKEN_READS;
}
{name} { yylval->TOKEN_NAME = reader_name(yyextra, *yylloc); return TOKEN_NAME; }
[0-9][A-Za-z0-9_.]* {
  yylval->TOKEN_INTEGER = reader_integer(yyextra, *yylloc);
  return TOKEN_INTEGER;
}

"<:" return TOKEN_BELOW;
"=>" return TOKEN_BECOMES;
"==" return TOKEN_EQUAL;
"!=" return TOKEN_NOT_EQUAL;
"<=" return TOKEN_LESS_EQUAL;
">=" return TOKEN_GREATER_EQUAL;
"&&" return TOKEN_AND;
"||" return TOKEN_OR;
"++" return TOKEN_INCREMENT;
"--" return TOKEN_DECREMENT;
"+=" { yylval->TOKEN_UPDATE = OPERATOR_ADD; return TOKEN_UPDATE; }
"-=" { yylval->TOKEN_UPDATE = OPERATOR_SUBTRACT; return TOKEN_UPDATE; }
"*=" { yylval->TOKEN_UPDATE = OPERATOR_MULTIPLY; return TOKEN_UPDATE; }
"/=" { yylval->TOKEN_UPDATE = OPERATOR_DIVIDE; return TOKEN_UPDATE; }
"%=" { yylval->TOKEN_UPDATE = OPERATOR_REMAINDER; return TOKEN_UPDATE; }
"->" return TOKEN_PAIRED_UNDEF;
 /* One token, so that `a[] b` and `a[i]` part before the parser must tell a type from a variable. */
"["[ \t\n\r\f\v]*"]" return TOKEN_BRACKETS;

"{" { yyextra->braces++; return '{'; }
"}" { yyextra->braces -= yyextra->braces > 0; return '}'; }
"=" { yyextra->formula_next = yyextra->directive == TOKEN_BRAND; return '='; }
[-+*/%<>!?:;,.()~\[\]] return yytext[0];

 /* A string or an annotation is one mistake. */
\"[^"\n]*\"|'[^'\n]*'|"@"{name}|[\xC0-\xFF][\x80-\xBF]*|. {
  reader_stray_character(yyextra, *yylloc);
  return TOKEN_PAIRED_error;
}

%%

int paired_lex(YYSTYPE *value, YYLTYPE *span, PairedReader *reader) {
  int token = reader->gave_up ? TOKEN_END : scan(value, span, reader->scanner);
  if (token == TOKEN_END)
    *span = (Span){reader->cursor, reader->cursor};
  reader->previous = reader->token;
  reader->token = *span;
  return token;
}

void reader_run(PairedReader *reader) {
  paired_lex_init_extra(reader, &reader->scanner);
  paired__scan_bytes(reader->cursor, (int)preprocessed_length(reader->file), reader->scanner);
  paired_parse(reader);
  paired_lex_destroy(reader->scanner);
}
