// `tvla3 draw`, `check --dot` and `tvla -dot`, as a user runs them.
#include "support/support.h"

#include "config.h"
#include "figure/graphviz.h"

#include <string.h>

#define LISTS "tests/figure/lists.tvp"
#define AWKWARD "tests/figure/awkward.tvp"
#define REVERSE "examples/classic/reverse.tvp"
#define LAB "examples/labs/5-doubly-linked/"
#define DRAW(...) draw((const char *[]){"draw", "-o", "-", "--format", "dot", __VA_ARGS__, NULL})

// A figure read back from its DOT: a line for each text, and one for each edge, such as
// "u₁ -> u₂ next dashed". A summary node's text is followed by "summary".
static char *describe_graph(const char *dot) {
  g_autoptr(Agraph_t) graph = agmemread(dot);
  assert_non_null(graph);
  GString *text = g_string_new("\n");
  for (Agnode_t *node = agfstnode(graph); node != NULL; node = agnxtnode(graph, node)) {
    g_string_append_printf(text, "%s%s\n", agraph_get(node, "label"),
                           *agraph_get(node, "peripheries") == '2' ? " summary" : "");
    for (Agedge_t *edge = agfstout(graph, node); edge != NULL; edge = agnxtout(graph, edge)) {
      bool is_link = *agraph_get(edge, "dir") != '\0';
      const char *label = agraph_get(edge, "label");
      const char *style = agraph_get(edge, "style");
      g_string_append_printf(text, "%s %s %s%s%s%s%s\n", agraph_get(node, "label"),
                             is_link ? "--" : "->", agraph_get(aghead(edge), "label"),
                             *label ? " " : "", label, *style ? " " : "", style);
    }
  }
  return g_string_free(text, FALSE);
}

static char *draw(const char *const *arguments) {
  g_autoptr(CommandResult) outcome = run_tvla3_argv(arguments);
  assert_status(outcome, 0);
  return describe_graph(outcome->out);
}

static void assert_script(const char *script, const char *expected) {
  g_autoptr(CommandResult) outcome = run_shell(script);
  assert_status(outcome, 0);
  assert_string_equal(outcome->out, expected);
}

static void a_fused_pair_is_drawn_as_two_lists(void **state) {
  (void)state;
  g_autofree char *figure = DRAW(LISTS);
  static const char *const parts[] = {"<b>Single</b>",
                                      "<b>Double</b>",
                                      "\nfirst -> u₁\n",
                                      "\nhead -> v₁\n",
                                      "\nu₂ summary\n",
                                      "\nv₂ summary\n",
                                      "\nu₁ -- v₁\n",
                                      "\nu₂ -- v₂ dashed\n",
                                      "\nu₁ -> u₂ next dashed\n",
                                      "\nv₂ -> v₁ back dashed\n",
                                      "\nv₂ -> v₂ fwd, back dashed\n",
                                      "corresponds"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    assert_contains(figure, parts[i]);
  assert_lacks(figure, "[");
  assert_lacks(figure, "branded");
}

static void a_line_shows_live_variables_and_brands(void **state) {
  (void)state;
  g_autofree char *found = DRAW(LISTS, "--line", "22");
  assert_contains(found, "contains: Single at line 22");
  assert_contains(found, "branded");
  assert_lacks(found, "\nn -> ");
  g_autofree char *loop = DRAW(LISTS, "--method", "contains", "--hide", "back");
  assert_contains(loop, "contains: Single at line 20, Double at line 53");
  assert_contains(loop, "\nn -> u₃\n");
  assert_lacks(loop, "back");
  g_autofree char *apart =
      DRAW("examples/tutorial.tvp", "--encoding", "two-heap", "--method", "put");
  assert_contains(apart, "written");
  assert_lacks(apart, "written, written");
}

static void a_counterexample_highlights_the_difference(void **state) {
  (void)state;
  g_autofree char *stale = DRAW(LISTS, "-DSTALE");
  assert_contains(stale, "3. pop()");
  assert_contains(stale, "<b>back</b>");
  assert_lacks(stale, "<b>fwd</b>");
  assert_contains(stale, "<b>Single: returns true</b>");
  assert_contains(stale, "<b>Double: returns false</b>");
  g_autofree char *given = DRAW(LISTS, "--run", "push(d1); push(d2)*30; pop()", "--limit", "3");
  assert_contains(given, "32. pop()");
  assert_contains(given, "30 of the 33 calls are left out");
  assert_contains(given, "<i>27 more</i>");
  assert_lacks(given, "what goes wrong");
}

static void likely_causes_are_highlighted(void **state) {
  (void)state;
  g_autofree char *missing = DRAW("--reference", LAB "task.tvp", LAB "starter.tvp");
  assert_contains(missing, "<b><i>back=null</i></b>");
  g_autofree char *surplus = DRAW("examples/tutorial.tvp", "-DBUG", "--structure", "3");
  assert_contains(surplus, "<b>tail</b>");
  g_autofree char *alike = DRAW("examples/tutorial.tvp", "-DBUG", "--structure", "4");
  assert_lacks(alike, "what goes wrong");
}

static void claims_without_shapes_get_a_figure_or_a_reason(void **state) {
  (void)state;
  g_autofree char *ints =
      scratch_file("ints.tvp", "%class Up { int n; int next() { n++; return n; } }\n"
                               "%class Down { int m; int next() { m--; return -m; } }\n"
                               "%subtype Down <: Up\n");
  g_autofree char *run = DRAW(ints, "--run", "next()");
  assert_contains(run, "Down: m = -1");
  assert_lacks(run, "no nodes");
#ifdef HAVE_Z3_H
  g_autoptr(CommandResult) proved = run_tvla3("draw", ints, "-o", "-", NULL);
  assert_status(proved, 2);
  assert_contains(proved->err, "Down <: Up is proved, but no structures");
#endif
  g_autofree char *change = DRAW("examples/preserve/fifo_queue.tvp");
  assert_contains(change, "\nu₁ -- v₁\n");
}

static void derived_predicates_show_on_request(void **state) {
  (void)state;
  g_autofree char *plain = DRAW(REVERSE, "--at", "exit");
  assert_contains(plain, "\ny -> u₁\n");
  assert_contains(plain, "\nu₂ -> u₂ n dashed\n");
  assert_contains(plain, "maybe (½)");
  assert_lacks(plain, "[");
  g_autofree char *more = DRAW(REVERSE, "--at", "exit", "--show", "r[*]", "--show", "t[n]",
                               "--hide", "y", "--no-legend", "--no-captions");
  assert_contains(more, "<i>r[y]</i>");
  assert_contains(more, "\nu₁ -> u₂ t[n]\n");
  assert_lacks(more, "\ny -> ");
  assert_lacks(more, "maybe");
  assert_lacks(more, "At exit");
}

static void a_file_of_structures_keeps_its_names(void **state) {
  (void)state;
  g_autofree char *alone = DRAW("examples/classic/reverse.tvs");
  g_autofree char *with_program = DRAW(REVERSE, "--initial");
  assert_contains(alone, "\nhead -> rest n dashed\n");
  assert_string_equal(alone, with_program);
  assert_script(
      "cp $TOP/examples/classic/reverse.tv? . && tvla3 tvla reverse -tvs out.tvs >/dev/null 2>&1"
      "&& tvla3 draw out.tvs --at exit -o exit/ --format dot && ls exit",
      "exit-1.dot\nexit-2.dot\nexit-3.dot\n");
}

static void an_action_is_shown_stage_by_stage(void **state) {
  (void)state;
  g_autofree char *figure = DRAW(REVERSE, "--step", "advance");
  const char *rest = figure;
  static const char *const in_order[] = {
      "x = x-&gt;n", "Before",           "Focus on", "Coerce",   "S1: dropped. It breaks",
      "==&gt;",      "S2: sharpened by", "Update",   "<b>x</b>", "Blur"};
  for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++) {
    assert_contains(rest, in_order[i]);
    rest = strstr(rest, in_order[i]);
  }
  g_autofree char *by_action = DRAW(REVERSE, "--step", "Get_Next(x, x)");
  assert_string_equal(figure, by_action);
  g_autofree char *merging = DRAW(REVERSE, "--step", "forget");
  assert_contains(merging, "1 node fewer");
  g_autofree char *paired = DRAW(LISTS, "--step", "23");
  assert_contains(paired, "n = n.next");
}

static void control_flow_is_drawn(void **state) {
  (void)state;
  g_autofree char *classic = DRAW(REVERSE, "--cfg");
  assert_contains(classic, "\nloop (9) -> done (3) x == NULL\n");
  g_autofree char *paired = DRAW(LISTS, "--cfg", "--method", "contains");
  assert_contains(paired, "Double.contains");
  assert_contains(paired, "\n23:  n = n.next -> 20:  if (n != null)\n");
  assert_lacks(paired, "push");
  // The old value must be kept while the field changes, so its temporary stays.
  g_autofree char *source = scratch_file(
      "order.tvp", "%class A { int n; int f() { n = (n + 1) * 2; return n + (n = 3); } }"
                   "%class B extends A {} %subtype B <: A");
  g_autofree char *folded = DRAW(source, "--cfg");
  assert_contains(folded, "this.n = ((this.n + 1) * 2) -> 1:  $");
  assert_contains(folded, " = this.n -> 1:  this.n = 3\n");
}

// The clock of the second run is years ahead for any library that honours the variable, and a PDF
// holds no date at all.
static void every_format_is_reproducible(void **state) {
  (void)state;
  assert_script("set -e; for format in dot svg pdf png tex; do"
                "  tvla3 draw $TOP/" LISTS " -o a.$format;"
                "  SOURCE_DATE_EPOCH=4000000000 LC_ALL=C tvla3 draw $TOP/" LISTS " -o b.$format;"
                "  cmp a.$format b.$format; done;"
                "head -c 4 a.pdf; head -c 4 a.png | tail -c 3; grep -c '</svg>' a.svg;"
                "grep -c 'begin{tikzpicture}' a.tex; grep -ac 'D:[0-9]\\{14\\}' a.pdf || true",
                "%PDFPNG1\n1\n0\n");
}

static void dot_paints_what_draw_paints(void **state) {
  (void)state;
  assert_script(
      "set -e; words() { sed -n 's/.*>\\(.*\\)<.text>/\\1/p' | sort; };"
      "tvla3 draw $TOP/" LISTS " -o a.dot; tvla3 draw $TOP/" LISTS " -o - | words >ours;"
      "dot -Tsvg a.dot 2>warnings | words | diff - ours; cat warnings; grep -c summary ours",
      "1\n");
}

// The bent arrows of this tree have control points far outside the figure.
static void graphviz_keeps_the_size_of_the_page(void **state) {
  (void)state;
  g_free(scratch_file("bent.tvs", "%n = {a, b, c, d, e} %p = { left = {a->b, b->c, c->d, d->e}\n"
                                  "right = {a->e: 1/2, a->d: 1/2, b->e: 1/2, e->a: 1/2} }"));
  assert_script("width() { sed -n 's/.*bb=\"0,0,\\([0-9]*\\).*/\\1/p'; };"
                "tvla3 draw bent.tvs --layout tree -o a.dot;"
                "echo $(( ($(dot -Tdot a.dot | width) - $(width <a.dot)) / 4 ))",
                "0\n");
}

static void greyscale_is_the_default(void **state) {
  (void)state;
  assert_script(
      "coloured() { tvla3 draw $TOP/" LISTS " -DSTALE -o - --format dot \"$@\" |"
      "  grep -o '#[0-9a-f]\\{6\\}' | grep -qv '#\\(..\\)\\1\\1' && echo yes || echo no; };"
      "coloured; coloured --palette colour",
      "no\nyes\n");
}

static void a_folder_gets_a_file_for_each_structure(void **state) {
  (void)state;
  assert_script("tvla3 draw $TOP/" REVERSE
                " -o all --format tikz && ls all | wc -l && ls all/loop-9*",
                "57\nall/loop-9.tex\n");
  assert_script(
      "tvla3 draw $TOP/" LISTS " -DSTALE -o run/ --format dot && ls run",
      "call-0-Single.dot\ncall-1-push.dot\ncall-2-push.dot\ncall-3-pop.dot\ncall-4-alone.dot\n");
  assert_script("tvla3 draw $TOP/" AWKWARD " -o odd/ --format dot && ls odd",
                "end-1.dot\ni-start-i-1.dot\nmessage-i-start-i-1.dot\n");
}

static void input_text_stays_text(void **state) {
  (void)state;
  g_autoptr(CommandResult) flow = run_tvla3("draw", AWKWARD, "--cfg", "-o", "-", NULL);
  assert_status(flow, 0);
  assert_contains(flow->out, "&lt;b&gt;a &amp; b&lt;/b&gt; \\N 100%");
  assert_contains(flow->out, "&lt;i&gt;start&lt;/i&gt;");
  g_autoptr(CommandResult) message = run_tvla3("draw", AWKWARD, "-o", "-", NULL);
  assert_contains(message->out, "&amp;amp; \\G");
  assert_lacks(message->out, "<script");
  assert_script("tvla3 check $TOP/" AWKWARD
                " --html odd.html >/dev/null; grep -o '</script' odd.html | wc -l",
                "2\n");
}

static void check_and_tvla_write_graphs(void **state) {
  (void)state;
  g_autoptr(CommandResult) proved =
      run_shell("tvla3 check $TOP/" LISTS " --dot a.dot >/dev/null; cat a.dot");
  g_autofree char *invariant = describe_graph(proved->out);
  assert_contains(invariant, "Double &lt;: Single: proved");
  assert_contains(invariant, "\nu₂ -- v₂ dashed\n");
  g_autoptr(CommandResult) refuted =
      run_shell("tvla3 check $TOP/" LISTS " -DWRONG --dot a.dot >/dev/null; cat a.dot");
  assert_contains(refuted->out, "Double: returns true");
  // One graph for the program and one for each of its 57 structures, laid out only if asked for.
  assert_script(
      "cp $TOP/examples/classic/reverse.tv? . && tvla3 tvla reverse >/dev/null 2>&1 &&"
      "tvla3 tvla reverse -dot laid.dot >/dev/null 2>&1; for file in reverse.dt laid.dot; do"
      "  dot -Tcanon $file | grep -c '^digraph'; grep -c nop2 $file; done",
      "58\n0\n58\n57\n");
}

static void a_library_is_loaded_only_for_what_needs_it(void **state) {
  (void)state;
  assert_script("loads() { echo $(LD_DEBUG=files tvla3 \"$@\" 2>&1 |"
                "  grep -o 'file=lib\\(gvc\\|cairo\\)\\.' | sort -u); };"
                "loads check $TOP/" LISTS " --dot a.dot;"
                "for format in tex svg pdf png; do loads draw $TOP/" LISTS " -o a.$format; done;"
                "loads draw $TOP/" LISTS " --cfg -o a.svg | grep -o gvc",
                "\n\n\nfile=libcairo.\nfile=libcairo.\ngvc\n");
}

// A copy of the program looks for its plug-ins beside itself.
static void without_cairo_a_png_names_the_package(void **state) {
  (void)state;
  g_autoptr(CommandResult) result =
      run_shell("mkdir -p bare/plugins && cp \"$(command -v tvla3)\" bare &&"
                "bare/tvla3 draw $TOP/" LISTS " -o a.png");
  assert_status(result, 2);
  assert_contains(result->err, "libpango1.0-dev");
}

static void mistakes_are_explained(void **state) {
  (void)state;
  static const struct {
    const char *arguments[6];
    const char *message;
  } cases[] = {
      {{REVERSE, "--at", "lop"}, "has no location 'lop'; did you mean 'loop'?"},
      {{REVERSE, "--line", "1"}, "no statement on line 1 of " REVERSE "; the nearest is on line"},
      {{REVERSE, "--line", "x"}, "'x' is not a line"},
      {{REVERSE, "--step", "exit"}, "no action leaves the location 'exit'"},
      {{REVERSE, "--step", "advance", "--structure", "99"}, "has no structure 99"},
      {{REVERSE, "--at", "exit", "--structure", "4"}, "--structure is 4, but this figure has 3"},
      {{REVERSE, "--method", "push"}, "--method does not apply"},
      {{REVERSE, "--cfg", "--invariant"}, "ask for different figures"},
      {{REVERSE, "--counterexample"}, "reports no message"},
      {{LISTS, "--method", "contain"}, "did you mean 'contains'?"},
      {{LISTS, "--claim", "Triple"}, "it has Double"},
      {{LISTS, "--run", "shove(d1)"}, "shove"},
      {{LISTS, "examples/classic/reverse.tvs"}, "a second file does not apply"},
      {{"examples/preserve/prizes.tvp"}, "Main.run is refuted, but no structures"},
      {{"examples/preserve/prizes.tvp", "--cfg"}, "--cfg does not apply to a %preserve claim"},
      {{"examples/refactoring/split_loop.tvp"}, "a %refactoring rule has no heap"},
      {{LAB "starter.tvp"}, "has no claim to draw"},
      {{"missing.tvs"}, "missing.tvs"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *const *words = cases[i].arguments;
    g_autoptr(CommandResult) outcome =
        run_tvla3("draw", "-o", "-", words[0], words[1], words[2], words[3], words[4], NULL);
    assert_status(outcome, 2);
    assert_contains(outcome->err, cases[i].message);
    assert_string_equal(outcome->out, "");
  }
  g_autoptr(CommandResult) format = run_tvla3("draw", REVERSE, "-o", "figure.jpg", NULL);
  assert_status(format, 2);
  assert_contains(format->err, "cannot tell the format of 'figure.jpg'");
  g_autoptr(CommandResult) typo =
      run_tvla3("draw", REVERSE, "--show", "q", "--at", "*", "--format", "dot", "-o", "-", NULL);
  assert_contains(typo->err, "--show 'q' matches no predicate");
  assert_contains(typo->err, "of 57 figures");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_fused_pair_is_drawn_as_two_lists),
      cmocka_unit_test(a_line_shows_live_variables_and_brands),
      cmocka_unit_test(a_counterexample_highlights_the_difference),
      cmocka_unit_test(likely_causes_are_highlighted),
      cmocka_unit_test(claims_without_shapes_get_a_figure_or_a_reason),
      cmocka_unit_test(derived_predicates_show_on_request),
      cmocka_unit_test(a_file_of_structures_keeps_its_names),
      cmocka_unit_test(an_action_is_shown_stage_by_stage),
      cmocka_unit_test(control_flow_is_drawn),
      cmocka_unit_test(every_format_is_reproducible),
      cmocka_unit_test(dot_paints_what_draw_paints),
      cmocka_unit_test(graphviz_keeps_the_size_of_the_page),
      cmocka_unit_test(greyscale_is_the_default),
      cmocka_unit_test(a_folder_gets_a_file_for_each_structure),
      cmocka_unit_test(input_text_stays_text),
      cmocka_unit_test(check_and_tvla_write_graphs),
      cmocka_unit_test(a_library_is_loaded_only_for_what_needs_it),
      cmocka_unit_test(without_cairo_a_png_names_the_package),
      cmocka_unit_test(mistakes_are_explained),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
