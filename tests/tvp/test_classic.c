// The readers of classic TVP, TVS and property files. "W n" marks a fault of TVLA's that
// doc/tvla-compatibility.md lists under that number.
#include "logic/model.h"
#include "support/support.h"

#include "tvp/classic/configuration.h"
#include "tvp/classic/properties.h"
#include "tvp/classic/tvs.h"

#include <string.h>

#define PREDICATES                                                                                 \
  "%p p() %p q() %p c(v) %p k(v) %p x(v) unique %p y(v) unique %p n(a,b) %s S {x, y}\n"
// The body of the action is on line 3.
#define ACTION(body) PREDICATES "%% %action f() {\n" body "\n} %% a f() b"
// The declarations are on line 2.
#define DECLARE(declarations) PREDICATES declarations "\n%% %action f() {} %% a f() b"

typedef struct Case {
  const char *text;
  const char *expected;
} Case;

static void describe_formula(const Analysis *analysis, const char *lead, const Formula *formula,
                             GString *out) {
  if (!formula)
    return;
  formula_print(analysis->vocabulary, formula, g_string_append(out, lead));
  g_string_append(out, "; ");
}

static void describe_action(const Analysis *analysis, const Action *action, GString *out) {
  g_string_append_printf(out, "%s '%s': ", action->name, action->title ? action->title : "");
  for (guint i = 0; i < action->focus->len; i++)
    describe_formula(analysis, "focus ", action->focus->pdata[i], out);
  describe_formula(analysis, "if ", action->precondition, out);
  for (guint i = 0; i < action->messages->len; i++) {
    const Message *message = action->messages->pdata[i];
    g_string_append_printf(out, "%s '%s'", message->late ? "late" : "early", message->text);
    describe_formula(analysis, " ", message->condition, out);
  }
  describe_formula(analysis, "new ", action->new_formula, out);
  describe_formula(analysis, "clone ", action->clone_formula, out);
  for (guint i = 0; i < action->updates->len; i++) {
    const Update *update = action->updates->pdata[i];
    g_string_append(out, vocabulary_at(analysis->vocabulary, update->predicate)->name);
    describe_formula(analysis, update->automatic ? " auto " : " := ", update->value, out);
  }
  describe_formula(analysis, "retain ", action->retain_formula, out);
}

static void describe_analysis(const Analysis *analysis, GString *out) {
  for (guint i = 0; i < analysis->constraints->len; i++) {
    g_autofree char *rule =
        constraint_to_string(analysis->vocabulary, analysis->constraints->pdata[i]);
    g_string_append_printf(out, "rule %s; ", rule);
  }
  for (guint i = 0; i < analysis->actions->len; i++)
    describe_action(analysis, analysis->actions->pdata[i], out);
  for (guint i = 0; i < analysis->initial->len; i++) {
    g_autofree char *text =
        structure_to_string(((const InitialStructure *)analysis->initial->pdata[i])->structure);
    g_string_append_printf(out, "%s; ", text);
  }
  g_string_append_printf(out, "%u actions, %u initial\n", analysis->actions->len,
                         analysis->initial->len);
}

// What was loaded, without anything generated, followed by the diagnostics.
static char *outcome_of(const char *program, const char *input) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  LoadOptions options = load_options_default();
  options.automatic_constraints = options.differencing.enabled = false;
  g_autoptr(Analysis) analysis =
      classic_load_text(sources, "t", program, input, NULL, &options, diagnostics);
  assert_int_equal(analysis == NULL, diagnostics_error_count(diagnostics) > 0);
  GString *out = g_string_new(NULL);
  if (analysis)
    describe_analysis(analysis, out);
  diagnostics_format(diagnostics, false, out);
  return g_string_free(out, false);
}

static void assert_programs(const Case *cases) {
  for (; cases->text; cases++) {
    g_autofree char *outcome = outcome_of(cases->text, NULL);
    assert_contains(outcome, cases->expected);
  }
}

static void assert_inputs(const Case *cases) {
  for (; cases->text; cases++) {
    g_autofree char *outcome = outcome_of(DECLARE("%p r[n,x](v) %p t(a,b,c)"), cases->text);
    assert_contains(outcome, cases->expected);
  }
}

static const Formula *read_formula(const char *text, const FormulaScope *scope) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autofree char *framed = g_strconcat("} ", text, " %brand", NULL);
  g_autoptr(Preprocessed) preprocessed =
      preprocess(sources, sources_add(sources, "t", framed), NULL, diagnostics);
  size_t end = preprocessed_length(preprocessed) - strlen(" %brand");
  return classic_read_formula(preprocessed, 1, end, scope, diagnostics);
}

static size_t declare_on_use(const char *name, size_t arity, Location location, void *vocabulary) {
  (void)location;
  vocabulary_add(vocabulary, name, arity, (Location){0});
  return vocabulary_find(vocabulary, name);
}

static void formulas_group_as_in_tvla(void **state) {
  (void)state;
  static const Case SAME[] = {
      {"!a() & b() | c() -> d() <-> e()", "((((!a()) & b()) | c()) -> d()) <-> e()"},
      {"a() -> b() -> c()", "(a() -> b()) -> c()"},
      {"a() -> b()", "b() | !a()"},
      {"a() & E(v) x(v) | b()", "a() & (E(v) (x(v) | b()))"},
      {"!E(v) x(v) & b()", "!(E(v) (x(v) & b()))"},
      {"E(v, w) n(v, w) & v != w", "E(v) E(w) (n(v, w) & !(v == w))"},
      {"E(v) n*(u, v)", "E(v) u == v | n+(u, v)"},
      {"E() 1 / 2 - > a() < - > b()", "1/2 -> a() <-> b()"},
      {"|/{z(u) : z in {x, y, List.first}}", "(x(u) | y(u)) | List.first(u)"},
      {"&/{z(u) : z in {}} | |/{z(u) : z in {}}", "1 | 0"},
      {"r[ n, s[x] ](u) & x[](u)", "r[n,s[x]](u) & x(u)"},
  };
  g_autoptr(Vocabulary) vocabulary = vocabulary_new();
  Variable u = variable_named("u");
  FormulaScope scope = {vocabulary, declare_on_use, vocabulary, &u, 1};
  for (size_t i = 0; i < G_N_ELEMENTS(SAME); i++) {
    assert_non_null(read_formula(SAME[i].text, &scope));
    assert_ptr_equal(read_formula(SAME[i].text, &scope), read_formula(SAME[i].expected, &scope));
  }
  assert_ptr_not_equal(read_formula("a() -> b() -> c()", &scope),
                       read_formula("a() -> (b() -> c())", &scope));
  assert_null(read_formula("x(v)", &scope));
  assert_null(read_formula("x(u, u)", &scope));
  assert_null(read_formula("x(u) &", &scope));
}

static void clauses_are_read(void **state) {
  (void)state;
  assert_programs((const Case[]){
      {ACTION("%t \"a\" + x + r[y] %f {c(v), foreach (z in S) {z(v)}} %p c(u)"),
       "'axr[y]': focus c(v); focus x(v); focus y(v); if c(u);"},
      {ACTION("%new %clone c(v) {(p()) = 1 q() = 0 auto p() = q()} %retain k(v)"),
       "new 1; clone c(v); p := q(); q auto 0; retain k(v);"},
      {ACTION("%message p() -> \"e\" {} %message q() -> \"l\""), "early 'e' p(); late 'l' q();"},
      {ACTION("%message p() -> q() -> x + \"!\""), "early 'x!' q() | !p();"},
      {ACTION("%message E(v) c(v) -> n+(v,v) -> r[x]"), "early 'r[x]' E(v)"},
      {ACTION("%param z in S - {x} {z(v) = 0}"), "y := 0;"},
      {ACTION("%compose c(v) %message [c(v)] p() -> \"m\" %decompose"), "early 'm' p();"},
      {PREDICATES "%% %action f(z) {%param z in S %t z} %% a f(y) b", "f(y) 'y'"},
      {PREDICATES "%f {z(v)} %message p() -> z %% %action f(z) {%f {c(v)}} %% a f(y) b",
       "focus c(v); focus y(v); early 'y' p();"},
      {DECLARE("foreach (z in S) {%f {z(v)}}"), "focus x(v); focus y(v);"},
      {PREDICATES "%% %action f(z) {%t \"1\"} %action f(z) {%t z} %action unused() {%p no()}\n"
                  "%% a f(x) b b f(y) c c f(x) a",
       "f(x) 'x': f(y) 'y': 2 actions"},
      {DECLARE("%r c(v) ==> !k(v) %r p() ==> 0"), "rule c(v) ==> !k(v); rule p() ==> 0;"},
      {DECLARE("%r E(v, w) n(v, w) ==> k(v)"), "rule E(w) n(v,w) ==> k(v);"},
      {DECLARE("%r p() & E(v) c(v) ==> k(v)"), "warning: E(v) is ignored, as in TVLA"},
      {DECLARE("%dname c(v) name"), "t.tvp:2:1: warning: heap decomposition is not supported"},
      {0}});
}

static void sets_keep_their_order(void **state) {
  (void)state;
  static const Case SETS[] = {{"{b, a, b} + {c, a}", "b a c "},
                              {"{a, b, c} - {b} + {b}", "a c b "},
                              {"{c, b, a} & {a} + {c}", "c a "},
                              {"{r[z], z : z in {a, b}}", "r[a] a r[b] b "},
                              {"{z[n] : z in {a, r[b]}}", "a[n] r[b][n] "},
                              {"{b} %s Result {a, b}", "b a "}};
  for (size_t i = 0; i < G_N_ELEMENTS(SETS); i++) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autofree char *program = g_strconcat("foreach (m in Result) {%p m()} %s Result ",
                                           SETS[i].text, " %% %action f() {} %% a f() b", NULL);
    g_autoptr(Analysis) analysis =
        classic_load_text(sources, "t", program, NULL, NULL, NULL, diagnostics);
    g_autoptr(GString) members = g_string_new(NULL);
    for (size_t k = BUILT_IN_PREDICATES; k < vocabulary_count(analysis->vocabulary); k++)
      g_string_append_printf(members, "%s ", vocabulary_at(analysis->vocabulary, k)->name);
    assert_string_equal(members->str, SETS[i].expected);
  }
}

static void tvla_misreads_are_not_copied(void **state) {
  (void)state;
  assert_programs((const Case[]){
      // W11
      {DECLARE("%r p() ==> 1"), "t.tvp:2:12: warning: a rule with this head says nothing"},
      // W14
      {PREDICATES "%% %action f(x, y) {{x(v) = y(v)}} %% a f(y, x) b", "y := x(v);"},
      {PREDICATES "%p z(v) %% %action f(a) {{foreach (z in S) {z(v) = a(v)}}} %% a f(z) b",
       "x := z(v); y := z(v);"},
      {PREDICATES "%% %action f(z) {{foreach (z in S) {z(v) = 0}}} %% a f(c) b", "x := 0; y := 0;"},
      {PREDICATES "%% %action f(z) {{foreach (z in S) {z(v) = 0}}} %% a f(c) b", "hides an outer"},
      {PREDICATES "%% %action f(T) {%p |/{z(v) : z in T}} %% a f(S) b", "if x(v) | y(v);"},
      {PREDICATES "%p r[y]() %% %action f(a) {%p |/{z() : z in {r[a]}}} %% a f(y) b", "if r[y]();"},
      // W15
      {ACTION("{p() = ~1}"), "t.tvp:3:8: error: '~' is not part of the language; type '!'"},
      {ACTION("{p() = 12}"), "t.tvp:3:8: error: '12' is no value"},
      {ACTION("{p() = 1;}"), "t.tvp:3:9: warning: this ';' is not needed"},
      {0}});
  g_autofree char *tautology = outcome_of(DECLARE("%r p() ==> 1"), NULL);
  assert_lacks(tautology, "rule p()");
  assert_inputs((const Case[]){
      // W12
      {"%n = {u} %p = {sm = {u}}", "t.tvs:1:22: error: sm is never 1"},
      {"%n = {u} %p = {ac = {u:0}}", "t.tvs:1:22: error: a node exists (1) or may exist"},
      // W16
      {"%n = {a} %p = {} %n = {b} %p = {c = {a}}", "t.tvs:1:38: error: unknown node 'a'"},
      {"%n = {a, a} %p = {}", "t.tvs:1:10: error: the node 'a' is listed twice"},
      {"%n = {} %p = {nope = {}}", "t.tvs:1:15: warning: the predicate 'nope' is not declared"},
      // W19
      {"%n = {u, v} %p = {t = {(u, v, u):1/2}}", "t={0->1->0:1/2}"},
      // W23
      {"%location a = {%message \"m\" %n = {} %p = {p = 1} %n = {} %p = {q = 1}} %location b = {}",
       "0 nodes: q=1; 1 actions, 1 initial"},
      {0}});
}

static void syntax_errors_say_what_to_type(void **state) {
  (void)state;
  assert_programs((const Case[]){
      {"// nothing\n", "t.tvp:1:1: error: there is nothing to analyse"},
      {PREDICATES "%action f() {} %% a f() b", "t.tvp:2:1: error: a '%%' is missing between the d"},
      {PREDICATES "%% %action f() {}\na f() b",
       "t.tvp:3:1: error: a '%%' is missing between the a"},
      {PREDICATES "%% %action f() {} %%", "end of file; a program has declarations"},
      {PREDICATES, "end of file; a program has declarations"},
      {ACTION("%mesage p() -> \"m\""), "t.tvp:3:1: error: unknown keyword '%mesage'; did you mean"},
      {ACTION("%t “title”"), "t.tvp:3:4: error: '“' is not part of the language; type '\"'"},
      {ACTION("%p n∗(v,w)"), "t.tvp:3:5: error: '∗' is not part of the language; type '*'"},
      {ACTION("%p p() && q()"), "'&&' is not part of the language; type '&'"},
      {ACTION("%p\u00a0p()"), "t.tvp:3:3: error: there is an invisible character U+00A0"},
      {ACTION("%p p & q()"), "a predicate needs brackets"},
      {ACTION("%p v = w"), "nodes are compared by '=='"},
      {"class C { }", "t.tvp:1:1: error: unexpected 'class'; a class starts with '%class'"},
      {ACTION("%p (p() & )"), "t.tvp:3:11: error: expected a formula, but found ')'"},
      {ACTION("%message p()"), "expected '->' and the text of the message"},
      {ACTION("%p p() %f {c(v)}"), "t.tvp:3:8: error: %f must come before %p"},
      {ACTION("%p p() %p q()"), "an action has %p only once"},
      {ACTION("{} %message p() -> \"m\" %retain c(v)"), "%retain must come before %message"},
      {DECLARE("%p A(v)"), "that word is reserved"},
      {DECLARE("foreach (z of S) {}"), "t.tvp:2:12: error: expected 'in', but found 'of'"},
      {DECLARE("%p f(a,b) [a] --> b"), "functional dependencies are not supported"},
      {DECLARE("%thread main {}"),
       "'%thread' is for thread analysis (TVM), which is not supported"},
      {"%n = {} %p = {}", "'%n' belongs in a .tvs file"},
      {PREDICATES "%% %action f() {} %% 10 f() 20", "a label may be put in quotes"},
      {0}});
}

static void errors_of_meaning_are_located(void **state) {
  (void)state;
  assert_programs((const Case[]){
      {DECLARE("%p next(a,b) %r nxet(a,b) ==> 0"),
       "t.tvp:2:17: error: unknown predicate 'nxet'; did you mean 'next'?"},
      {DECLARE("%r n(v) ==> 0"), "t.tvp:2:4: error: 'n' takes 2 arguments, not 1"},
      {DECLARE("%p x(v)"), "t.tvp:2:4: error: the predicate 'x' is already declared, at t.tvp:1"},
      {DECLARE("%p inac(v)"), "is built in"},
      {DECLARE("%p f(v) function"), "'function' is a property of binary predicates"},
      {DECLARE("%p f(v) uniqe"), "unknown property 'uniqe'; did you mean 'unique'?"},
      {DECLARE("%p f(v) uniquePerCC"), "takes one binary predicate"},
      {DECLARE("%i d(v) = n(v,w)"), "t.tvp:2:15: error: the variable 'w' is not bound"},
      {DECLARE("%i d(v,w) = c(v)"), "t.tvp:2:8: error: the argument 'w' is not used"},
      {DECLARE("%i d(v,v) = c(v)"), "the argument 'v' is repeated"},
      {DECLARE("%i d(v) = !d(v)"), "'d' is defined in terms of itself"},
      {DECLARE("%i d(v) = e(v) %i e(v) = d(v)"), "uses 'e' before its declaration"},
      {DECLARE("%r p() ==> q() & p()"), "t.tvp:2:12: error: the head of a rule must be"},
      {DECLARE("%s Vars {} foreach (z in Var) {}"), "unknown set 'Var'; did you mean 'Vars'?"},
      {DECLARE("foreach (z in S) {%s T {z}}"), "a set cannot be declared inside foreach"},
      {ACTION("%p TC(a,b)(v,w) c(v)"), "a step of TC needs two different variables"},
      {ACTION("%p c(u) {k(u) = 1}"), "t.tvp:3:12: error: 'u' is a variable of the precondition"},
      {ACTION("{k(v) = c(w)}"), "t.tvp:3:11: error: the variable 'w' is not bound"},
      {ACTION("%message c(v) -> \"m\""), "the variable 'v' is not bound"},
      {ACTION("%p c(u) %retain k(u)"), "%retain needs exactly one free variable"},
      {ACTION("%new n(v,w)"), "%new needs at most one free variable"},
      {ACTION("{p() = 1 p() = 0}"), "t.tvp:3:10: warning: this update of 'p' replaces the earlier"},
      {ACTION("%new p()"), "t.tvp:3:1: warning: this formula has no variable of its own"},
      {ACTION("%p c(u) %retain k(v) %message k(u) -> \"m\""), "after %retain cannot use 'u'"},
      {ACTION("%p c(u) {} %message k(u) -> \"0:m\""), "after the update cannot use 'u'"},
      {PREDICATES "%% %action f() {}\n%action f() {} %% a f() b",
       "t.tvp:3:9: warning: this action replaces the 'f' of line 2"},
      {ACTION("%param z in {}"), "but it is empty"},
      {PREDICATES "%% %action Skip() {} %% a skip() b", "action 'skip'; did you mean 'Skip'?"},
      {PREDICATES "%% %action f(z) {} %% a f() b", "the action 'f' takes 1 argument, not 0"},
      {PREDICATES "%% %action f(z, z) {} %% a f(x, y) b", "the parameter 'z' is repeated"},
      {PREDICATES "%% %action f(z) {%p z(v)} %%\na f(w) b", "t.tvp:3:3: note: in the call f(w)"},
      {PREDICATES "%% %action f() {} %% a f() exit %% exti",
       "location 'exti'; did you mean 'exit'"},
      {"#define M no()\n" ACTION("%p M"), "t.tvp:1:9: note: this comes from the macro 'M'"},
      {0}});
  assert_inputs((const Case[]){
      {"%n = {head} %p = {c = {haed}}", "t.tvs:1:24: error: unknown node 'haed'; did you mean 'he"},
      {"%n = {u} %p = {r[n,y] = {u}}", "unknown predicate 'r[n,y]'; did you mean 'r[n,x]'?"},
      {"%n = {u} %p = {n = {u}}", "'n' takes 2 arguments, as in n = {u->v"},
      {"%n = {u} %p = {c = 1}", "'c' takes 1 argument"},
      {"%n = {u} %p = {c = {u:0.5}}", "type '1/2' instead"},
      {"%n = {1} %p = {}", "a name cannot be a number"},
      {"%t = {u} %n = {} %p = {}", "not supported"},
      {0}});
}

static void one_run_finds_several_errors(void **state) {
  (void)state;
  g_autofree char *syntax = outcome_of("%p a(\n%p b() =\n%%\n%action f() { %p & }\n"
                                       "%action g() {}\n%% a f() b\nc g( d\n",
                                       "%n = {u %p = {}\n%n = {} %p = {p}");
  const char *const places[] = {
      "t.tvp:2:1:", "t.tvp:2:8:", "t.tvp:4:20:", "t.tvp:7:7:", "t.tvs:1:9:", "t.tvs:2:16:"};
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
    assert_contains(syntax, places[i]);
  g_autofree char *meaning =
      outcome_of(ACTION("%p one(u) {two(v) = c(u) k(v) = three()}"), "%n = {} %p = {four = 1}");
  assert_contains(meaning, "'one'");
  assert_contains(meaning, "'two'");
  assert_contains(meaning, "'three'");
  assert_contains(meaning, "'four'");
  assert_lacks(meaning, "not bound");
}

#define GRAPH(edges) "%% %action f() {} %%\n" edges

static void suspicious_graphs_draw_warnings(void **state) {
  (void)state;
  assert_programs((const Case[]){
      {GRAPH("a f() b\nc f() d\nd f() b"),
       "t.tvp:3:1: warning: the location 'c' cannot be reached from the entry 'a', nor can 1"},
      {GRAPH("a f() b\nc f() c"), "the location 'c' cannot be reached"},
      {GRAPH("a f() lopo\nloop f() b"), "is it a misspelling of 'lopo', which no edge leaves?"},
      {GRAPH("loop f() body\nbody f() lopo"),
       "t.tvp:3:10: warning: no edge leaves the location 'lopo'; is it a misspelling of 'loop'?"},
      {GRAPH("L1 f() L2\nL2 f() l1"), "'l1'; is it a misspelling of 'L1'?"},
      {0}});
  g_autofree char *sound =
      outcome_of(GRAPH("a f() b b f() c b f() L1 L1 f() L2 L1 f() exit1 exit1 f() exit2"), NULL);
  assert_lacks(sound, "warning");
}

static char *repeated(const char *before, const char *piece, const char *after) {
  GString *text = g_string_new(before);
  for (size_t i = 0; i < 20000; i++)
    g_string_append(text, piece);
  return g_string_free(g_string_append(text, after), false);
}

static void excess_is_refused(void **state) {
  (void)state;
  static const char END[] = " %% %action f() {} %% a f() b";
  static const struct {
    const char *before, *piece, *expected;
  } EXCESSES[] = {
      {"%r ", "(", "nested too deeply"},
      {"%r ", "!", "nested too deeply"},
      {"%r ", "1 & ", "nested too deeply"},
      {"%s S {} %s T S", " + S", "nested too deeply"},
      {"%p ", "r[", "nested too deeply"},
      {"", "foreach (z in S) {", "nested too deeply"},
      {"%p ", "name", "limit of 4096 characters"},
      {"%s S {a}", " %s S {r[z, z] : z in S}", "passes the limit of"},
      {"", "%p a( ", "too many errors"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(EXCESSES); i++) {
    g_autofree char *program = repeated(EXCESSES[i].before, EXCESSES[i].piece, END);
    assert_programs((const Case[]){{program, EXCESSES[i].expected}, {0}});
  }
  assert_programs((const Case[]){
      {DECLARE("%p wide(a,b,c,d,e,f,g,h,i)"), "or of 8 arguments"},
      {DECLARE("%s T {a,b,c,d,e,f,g,h} %s U {z[a],z[b],z[c],z[d],z[e],z[f],z[g],z[h] : z in T}"
               "foreach (i in U) {foreach (j in U) {foreach (k in U) {foreach (l in U) {}}}}"),
       "passes the limit of 10000000 steps"},
      {0}});
  g_autofree char *nodes = repeated("%n = {u", ", u", "} %p = {}");
  assert_inputs((const Case[]){{nodes, "the structures pass the limit"}, {0}});
}

static void structures_are_read(void **state) {
  (void)state;
  assert_inputs((const Case[]){
      {"%d = {\"text\"} %n = {A, [A, b].1} %p = {c = {A:1/2} c = {[A, b].1, A:0}}, %n={} %p={}",
       "2 nodes: c={1}; 0 nodes"},
      {"%message \"m\" %n = {u} %p = {p = 1/2 r[n, x] = {u} n = {u->u:1/2, (u, u)}}",
       "p=1/2 n={0->0} r[n,x]={0}; 1 actions, 1 initial"},
      {"%n = {u, v} %p = {isthread = {u, v} ready = {v}}", "runnable={1:1/2}"},
      {"%location a = {%n = {} %p = {}} %location b = {%n = {} %p = {}}", "are put at the entry"},
      {"// none", "0 initial"},
      {0}});
}

static TvsFile *read_structures(Sources *sources, const char *text, const Vocabulary *vocabulary) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Preprocessed) preprocessed =
      preprocess(sources, sources_add(sources, "t", text), NULL, diagnostics);
  TvsFile *file = tvs_read(preprocessed, vocabulary, diagnostics);
  assert_non_null(file);
  return file;
}

static void a_vocabulary_is_inferred(void **state) {
  (void)state;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(TvsFile) file = read_structures(
      sources,
      "%location \"a b\" = {%message \"m\" %n = {u} %p = {f = 1 e = {}} %n = {v, w} "
      "%p = {sm = {w:1/2} e = {v->w}}} %location c = {}",
      NULL);
  assert_int_equal(file->labels->len, 2);
  assert_int_equal(vocabulary_count(file->inferred), BUILT_IN_PREDICATES + 2);
  const TvsStructure *witness = file->structures->pdata[0];
  const TvsStructure *stored = file->structures->pdata[1];
  assert_true(witness->is_witness && !stored->is_witness);
  assert_string_equal(witness->text, "m");
  assert_string_equal(stored->label, "a b");
  assert_string_equal(stored->node_names[1], "w");
  g_autofree char *text = structure_to_string(stored->structure);
  assert_string_equal(text, "2 nodes: sm={1:1/2} e={0->1}");
}

static void what_is_written_reads_back(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Vocabulary) vocabulary = vocabulary_new();
  model_declare(vocabulary, true);
  for (size_t round = 0; round < 200; round++) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Structure) structure = random_structure(random, vocabulary, round % 13, MAYBE_ACTIVE);
    g_autoptr(GString) text = g_string_new(NULL);
    tvs_write_structure(structure, round % 3, text);
    g_autoptr(TvsFile) file = read_structures(sources, text->str, vocabulary);
    assert_true(
        structure_equal(structure, ((const TvsStructure *)file->structures->pdata[0])->structure));
  }
}

static void properties_follow_java(void **state) {
  (void)state;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(GArray) lines = properties_parse(sources_add(
      sources, "t", "# a\n ! b\na=1\n  b : x\\\n   y \nc 3\n\nd\\ e=\\u00e9\\\\\\u12\nf\ng=\\"));
  g_autoptr(GString) all = g_string_new(NULL);
  for (guint i = 0; i < lines->len; i++) {
    const PropertyLine *line = &g_array_index(lines, PropertyLine, i);
    g_string_append_printf(all, "%u:%s=%s;", line->location.line, line->key, line->value);
  }
  assert_string_equal(all->str, "3:a=1;4:b=xy;6:c=3;8:d e=é\\u12;9:f=;10:g=;");
}

static void properties_are_checked(void **state) {
  (void)state;
  static const Case CASES[] = {
      {"\ntvla.joinType = rell", "t:2:1: error: tvla.joinType cannot be 'rell'; expected rel,"},
      {"tvla.joinType\u00a0=\u00a0rel\u00a0", ""},
      {"tvla.joinType = j3", "j3 is not supported"},
      {"tvla.blur.threeWay = no", "expected true or false"},
      {"tvla.engine.maxMessages = few", "expected a whole number"},
      {"tvla.engine.actionOrder = upf", "expected stages"},
      {"tvla.jointype = rel", "warning: the property 'tvla.jointype' is ignored; did you mean"},
      {"joinType = rel", "did you mean 'tvla.joinType'?"},
      {"tvla.td.enabled = true", "error: tvla.td.enabled asks for termination analysis"},
      {"tvla.differencing.tight = false", "warning: tvla.differencing.tight is ignored"},
      {"tvla.terse = true \ntvla.dot.rotate = true\ntvla.td.enabled = false", ""},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Configuration) configuration = configuration_new();
    configuration_read(configuration, sources_add(sources, "t", CASES[i].text), false, diagnostics);
    g_autoptr(GString) text = g_string_new(NULL);
    diagnostics_format(diagnostics, false, text);
    assert_contains(text->str, CASES[i].expected);
    assert_int_equal(text->len == 0, *CASES[i].expected == '\0');
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(formulas_group_as_in_tvla),
      cmocka_unit_test(clauses_are_read),
      cmocka_unit_test(sets_keep_their_order),
      cmocka_unit_test(tvla_misreads_are_not_copied),
      cmocka_unit_test(syntax_errors_say_what_to_type),
      cmocka_unit_test(errors_of_meaning_are_located),
      cmocka_unit_test(one_run_finds_several_errors),
      cmocka_unit_test(suspicious_graphs_draw_warnings),
      cmocka_unit_test(excess_is_refused),
      cmocka_unit_test(structures_are_read),
      cmocka_unit_test(a_vocabulary_is_inferred),
      cmocka_unit_test(what_is_written_reads_back),
      cmocka_unit_test(properties_follow_java),
      cmocka_unit_test(properties_are_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
