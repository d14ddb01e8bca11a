// Explains errors that come from the habits of other languages, mostly Java and C.
//
// The words below are not reserved, so the grammar reads them as names and fails only some tokens
// later. The patterns see only code that it has already refused.
#include "front/paired/syntax_hints.h"

#include <string.h>

enum { MAX_REACH = 200 };

// The first that matches wins. It is reported where its group starts. An empty group must be at
// the refused token itself.
static const struct {
  const char *pattern;
  const char *advice;
} hints[] = {
    {"%expression\\s+(\\w+)\\s*(?:%|assigns\\b|reads\\b)",
     "an abstract expression has a type and a name, as in '%expression bool e'"},
    {"%(?:statement|expression\\s+\\w+)\\s+\\w+(?:\\s+(?:assigns|reads)\\s+\\w+!?(?:\\s*,\\s*\\w+!?"
     ")*)*+"
     "[ \\t]+([^\\s%;,])",
     "after its name, an element takes lists such as 'assigns x, frame reads foot'"},
    {"%assume\\b[^%]*(->|=>)", "write an implication as 'implies(a, b)'"},
    {"\\]\\s*()\\[\\s*\\]", NO_ARRAYS_OF_ARRAYS},
    {"(?:\\]\\s*\\w+\\s*=\\s*|\\bnew\\s+\\w+\\s*)()(?:\\{|\\[\\s*\\])",
     "an array has no list of initial values: write 'new int[3]', then set its elements"},
    {"\\w\\s+\\w+\\s*()\\[", "the brackets belong to the type, as in 'int[] a = new int[3];'"},
    {"^\\s*(import|package)\\s+\\w+\\s*[.;]", "there are no packages; #include reads another file"},
    {"(?<![%\\w])((?:public|private|static)[\\w\\s]*[\\s%]class|class)\\s+\\w",
     "a class starts with '%class' and no modifier; a node type inside it is a 'struct'"},
    {"\\b(interface|implements|abstract)\\s+\\w",
     "there are no interfaces or abstract classes; use 'extends', or a claim '%subtype A <: B'"},
    {"\\b(enum)\\s+\\w", "there is no 'enum'; use an int, and #define for the names"},
    {"^\\s*(public|private|protected)\\s+struct\\b", "a struct takes no modifier"},
    {"\\b(public|private|protected)\\s+\\w+\\s+\\w+\\s*[;=,]",
     "a field takes no modifier: only its class and subclasses see it"},
    {"\\b(public)[\\s:]+\\w", "methods are public by default: leave out 'public'"},
    {"\\b(static)\\s+\\w", "there is no 'static'; leave it out, or use #define for a constant"},
    {"\\b(final|const|volatile|unsigned)\\s+\\w+\\s+\\w",
     "there is no such modifier: leave it out"},
    {"\\)\\s*(throws)\\b", "methods do not declare their exceptions: leave out 'throws'"},
    {"\\bthrow\\s+(new\\b|\\w+\\s*\\()", "an exception is just a name, as in 'throw Empty;'"},
    {"\\bcatch\\s*\\(\\s*(\\w+[\\s|]+\\w)",
     "an exception is just a name: write 'catch (Empty)', or a bare 'catch' for all"},
    {"^\\s*(switch\\s*\\(|case\\s+\\w+\\s*:|default\\s*:)", "there is no 'switch': use 'if'"},
    {"\\bfor\\s*\\(\\s*\\w+\\s+\\w+\\s*(:)",
     "there is no for-each loop; write 'for (Node n = first; n != null; n = n.next)'"},
    {"\\b(instanceof)\\s+\\w", "there is no 'instanceof'"},
    {"\\b[A-Z]\\w*\\s*(<\\s*(?:[A-Z]\\w*|data|int)?\\s*>)",
     "there are no generics; the elements of a structure have type 'data'"},
    {"[=(,]\\s*(\\(\\s*(?:[A-Z]\\w*|data|int)\\s*\\))\\s*\\w", "there are no casts"},
    {"^\\s*(assert|require|free)\\s+[\\w!]", "this needs parentheses, as in 'assert(n != null);'"},
    {"\\b(?:break|continue)[ \\t]+(\\w)",
     "there are no labels; use a bool, or a method and 'return'"},
    {"^\\s*(\\w+)\\s*:\\s*(?:for|while|do)\\b",
     "there are no labels; use a bool, or a method and 'return'"},
    {"^\\s*(this)\\s*\\(", "a constructor cannot call another; let both call a private method"},
    {"\\w\\s*(->)\\s*\\w", "fields are reached with '.'"},
    {"(<<|>>)", "there are no shifts; multiply or divide"},
    {"^\\s*(?:struct\\s+)?\\w+\\s*(\\*)\\s*\\w+\\s*[;=,(]",
     "a struct's name is already a pointer type: write 'Node next', without '*'"},
    {"^\\s*(elseif|elif)\\b", "write 'else if'"},
    {"[\\w)]\\s+(and|or)\\s+[\\w(!]", "the logical operators are '&&', '||' and '!'"},
    {"[\\w)]\\s*([=!]==|=<|<>)", "the comparisons are '==', '!=', '<', '<=', '>' and '>='"},
    {"^\\s*(?:\\w+\\s+)?\\w+\\s*()\\([^()]*\\)\\s*\\{",
     "a method or constructor cannot stand in a method or a struct; is a '}' missing above?"},
    {"^\\s*[\\w\\s]+\\((?:\\s*\\w+\\s+\\w+\\s*,)*"
     "\\s*\\w+\\s*()[,)][^{]*\\{",
     "each parameter needs a type and a name"},
    {"^\\s*\\w+\\s*()=[^=]", "a statement must stand in a method or constructor"},
};

// Compiled when first needed, and never changed.
static const GRegex *regex_of(size_t hint) {
  static GRegex *regexes[G_N_ELEMENTS(hints)];
  if (g_once_init_enter(&regexes[hint]))
    g_once_init_leave(&regexes[hint], g_regex_new(hints[hint].pattern, G_REGEX_RAW, 0, NULL));
  return regexes[hint];
}

static bool ends_phrase(char character) {
  return character == ';' || character == '{' || character == '}' || character == '\0';
}

SyntaxHint syntax_hint_for_token(const char *text, Span token) {
  const char *begin = token.begin, *end = token.begin;
  while (begin > text && token.begin - begin < MAX_REACH && !ends_phrase(begin[-1]))
    begin--;
  while (end - token.begin < MAX_REACH && !ends_phrase(*end))
    end++;
  g_autofree char *phrase = g_strndup(begin, end - begin + 1);
  for (size_t i = 0; i < G_N_ELEMENTS(hints); i++) {
    g_autoptr(GMatchInfo) match = NULL;
    int start, stop;
    if (!g_regex_match(regex_of(i), phrase, 0, &match) ||
        !g_match_info_fetch_pos(match, 1, &start, &stop))
      continue;
    // What starts after the refused token cannot be the reason.
    if (start == stop ? begin + start == token.begin : begin + start <= token.begin)
      return (SyntaxHint){hints[i].advice, begin + start};
  }
  return (SyntaxHint){NULL, NULL};
}

const char *syntax_hint_for_name(const char *name) {
  static const struct {
    const char *names; // each between spaces
    const char *advice;
  } groups[] = {
      {" boolean Boolean ", "did you mean 'bool'?"},
      {" long short byte char Integer Long float double ", "the only type of numbers is 'int'"},
      {" Object String Comparable ", "the elements of a structure have type 'data'"},
      {" var auto ", "write out the type"},
      {" nullptr nil None ", "did you mean 'null'?"},
      {" public ", "constructors and methods are public by default: leave out 'public'"},
      {" delete ", "to end the life of a node, write 'free(n);'"},
      {" System Math Objects ", "there is no library, and no input or output"}};
  g_autofree char *word = g_strconcat(" ", name, " ", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
    if (strstr(groups[i].names, word))
      return groups[i].advice;
  return NULL;
}
