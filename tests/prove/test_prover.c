// The prover through the command line: its reports, `expand`, and claims that it must not prove.
#include "prove/claims.h"
#include "search/search.h"

#define STACK                                                                                      \
  "%class Stack {\n"                                                                               \
  "  struct Node { Node next; data value; }\n"                                                     \
  "  Node top;\n"                                                                                  \
  "  void push(data d) { Node n = new Node; n.value = d; n.next = top; top = n; }\n"               \
  "  data pop() { if (top == null) throw Empty; Node n = top; top = n.next; return n.value; }\n"

#define SAME_FIELDS                                                                                \
  "{\n%field top ~ top\n%field Node.next ~ Node.next\n%field Node.value ~ Node.value\n"

// A claim about Stack with more members, and a subclass Sub with members of its own.
static char *stack_claim(const char *in_super, const char *in_sub, const char *lines) {
  return g_strdup_printf("%s%s}\n%%class Sub extends Stack {\n%s}\n%%subtype Sub <: Stack %s\n",
                         STACK, in_super, in_sub, lines);
}

static CommandResult *check_stack(const char *in_super, const char *in_sub, const char *lines,
                                  const char *option) {
  g_autofree char *text = stack_claim(in_super, in_sub, lines);
  g_autofree char *path = scratch_file("claim.tvp", text);
  return run_tvla3("check", path, option, NULL);
}

static void test_report_has_a_line_for_each_pair(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) text = run_tvla3("check", "examples/dll_sll.tvp", NULL);
  assert_status(text, 0);
  assert_contains(text->out, "prepend ~ add_first  proved");
  assert_contains(text->out, "one of 4 abstract states");
  assert_contains(text->out, "ends whenever that of the supertype does");
  g_autoptr(CommandResult) json =
      run_tvla3("check", "--json", "--prove-only", "examples/dll_sll.tvp", NULL);
  assert_contains(json->out, "\"termination\": \"proved\"");
  assert_contains(json->out,
                  "{\"sub\": \"append\", \"super\": \"add_last\", \"status\": \"proved\"");
}

static void test_no_refuted_example_is_proved(G_GNUC_UNUSED void **state) {
  g_autoptr(GPtrArray) paths = files_that_expect("refuted");
  FOR_EACH (const char, path, paths) {
    g_autofree char *text = file_text(path);
    g_autoptr(Loaded) loaded = loaded_new(text);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 15000);
    if (proof->status != PROOF_ALARM && proof->status != PROOF_TOO_LARGE &&
        proof->status != PROOF_UNMODELLED && proof->status != PROOF_MAY_NOT_END)
      fail_msg("%s: %s", path, proof->reason ? proof->reason : "proved");
  }
}

// Each subtype is wrong in a way that one particular check of the prover has to catch.
static void test_each_check_stops_its_bug(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *in_super, *in_sub, *lines, *reason;
  } bugs[] = {
      {"void f() {}", "void f() { if (top != null) top.next = null; }", SAME_FIELDS "}",
       "Node.next ~ Node.next"},
      {"void f(data d) {}", "void f(data d) { if (top != null) top.value = d; }", SAME_FIELDS "}",
       "Node.value ~ Node.value"},
      {"void f() {}", "void f() { free(top); }", SAME_FIELDS "}", "freed"},
      {"void f() {}", "void f() { Node n = new Node; free(n); free(n); }", "", "freed twice"},
      {"void f() {}", "void f() { assert(top == null); }", "", "assertion"},
      {"void f() {}", "void f() { require(top == null); }", "", "require"},
      {"void f(data d) {}", "void f(data d) { Node n = new Node; if (n.value < d) return; }", "",
       "null data"},
      {"void f(int i) {}", "void f(int i) { int j = 1 / i; }", "", "divisor"},
      {"int f(int i) { return 1; }", "int f(int i) { return i == 77 ? 0 : 1; }", "", "results"},
      {"int f() { return 5000; }", "int f() { return 6000; }", "", "results"},
      {"bool f(data d, data e) { return d < e; }", "bool f(data d, data e) { return d <= e; }", "",
       "results"},
      {"Node f() { return top; }", "Node f() { return top == null ? null : top.next; }",
       SAME_FIELDS "}", "results"},
      {"Stack f() { return this; }", "Stack f() { return null; }", "", "different objects"},
      {"void f(Stack s) { top = s.top; }", "", "", "share a node"},
      // `kept` points to the individual of a node, whose data `f` replaces.
      {"data kept; void keep() { if (top != null) kept = top.value; } data get() { return kept; }\n"
       "void f(data d) { if (top != null) top.value = d; }",
       "Node at; void keep() { if (top != null && top.value != null) at = top; }\n"
       "data get() { return at == null ? null : at.value; }",
       "", "results"},
      {"", "void g() { if (top != null) top.next = top; }", SAME_FIELDS "}", "cycle"},
      {"Node spare;", "void g() { Node n = new Node; }", SAME_FIELDS "}", "do not determine"},
      {"data f() { return top.value; }", "void g() { top = null; }", SAME_FIELDS "}",
       "in Stack, a null"},
      {"", "", SAME_FIELDS "%invariant A(v, w) !Stack.next(v, w)\n}", "%invariant"},
      {"", "", "{\n%relation sub.top == null\n}", "%relation"},
      // The deepest call changes the field that the outermost stores to afterwards.
      {"void f() { if (top != null && top.next != null && top.next.next != null) top.next = null; "
       "}",
       "void f() { top = r(top, 0 == 1); }\n"
       "private Node r(Node n, bool deep) { if (n == null) return null;\n"
       "  if (n.next == null && n != top && n != top.next) { top.next = null; return n; }\n"
       "  n.next = r(n.next, deep); return n; }",
       SAME_FIELDS "}", "recursion"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(bugs); i++) {
    g_autofree char *text = stack_claim(bugs[i].in_super, bugs[i].in_sub, bugs[i].lines);
    g_autoptr(Loaded) loaded = loaded_new(text);
    if (!loaded)
      fail_msg("does not load: %s", text);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 1);
    assert_contains(proof->reason ? proof->reason : text, bugs[i].reason);
    assert_int_not_equal(proof->status, PROOF_COMPLETE);
  }
}

// The flaw of each of these lies in what the lines of the claim mean. Search confirms that it is
// false, and the prover gets the effort to try the lines that it infers too.
static void test_the_lines_of_a_claim_keep_their_meaning(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *in_super, *in_sub, *lines, *reason;
  } bugs[] = {
      // The only constant and the only arithmetic on these ints are in the claim.
      {"int x; int f() { return x; }", "Sub(int y) { x = y; }", "{ %construct Sub(5) ~ Stack() }",
       "results"},
      {"int x; void f(int y) { x = y; }", "", "{ %relation sub.x + 1 == super.x }", "%relation"},
      // The same node is a sentinel on one side only.
      {"Node h = new Node; Node f() { return h; }", "", SAME_FIELDS "%field null ~ h }", "results"},
      // `end ~ null` is inferred, and under it the lists would correspond.
      {"Node mark; void f() {}",
       "Node end = new Node; Sub() { mark = end; }\n"
       "data pop() { data d = super.pop(); if (top == end) top = null; return d; }\n"
       "void f() { if (top != null && top.next == null) top.next = end; }",
       SAME_FIELDS "}", "Node.next ~ Node.next"},
      // The one node is in an object that the constructor abandons.
      {"", "Sub() { Box b = new Box(); }",
       "{ %invariant E(v) Sub.top(v) | !Sub.top(v) }\n"
       "%class Box { struct Cell { Cell next; } Cell cell = new Cell; }",
       "%invariant"},
      // A held object has the field too.
      {"", "Stack s = new Stack(); void push(data d) { super.push(d); s.push(d); }",
       "{ %invariant A(v, w) Sub.top(v) & Sub.top(w) -> v == w }", "%invariant"},
      // No line pairs the nodes below the top.
      {"", "", "{ %field top ~ top\n%invariant A(v, w) Stack.next(v, w) <-> Sub.next(v, w) }",
       "no %field line pairs"},
      // Swapping values cannot stand for relinking once nodes are handed out.
      {"Node get() { return top; }\n"
       "void f() { if (top == null || top.next == null) return;\n"
       "  Node n = top.next; top.next = n.next; n.next = top; top = n; }",
       "void f() { if (top == null || top.next == null) return;\n"
       "  data d = top.value; top.value = top.next.value; top.next.value = d; }",
       SAME_FIELDS "}", "top ~ top"},
      // After g, f breaks a fact, which h then fails to keep.
      {"bool on; Node x, y; void f() { if (on) x = new Node; }",
       "void g() { require(!on); on = true; } void h() {}",
       SAME_FIELDS "%field on ~ on\n%field x ~ x\n%field y ~ y }", "no longer hold"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(bugs); i++) {
    g_autofree char *text = stack_claim(bugs[i].in_super, bugs[i].in_sub, bugs[i].lines);
    g_autoptr(Loaded) loaded = loaded_new(text);
    if (!loaded)
      fail_msg("does not load: %s", text);
    const SearchOptions quick = {.effort = EFFORT_QUICK};
    g_autoptr(SearchResult) search = search_run(loaded->problem, &quick, NULL);
    assert_non_null(search->counterexample);
    g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 6000);
    assert_contains(proof->reason ? proof->reason : text, bugs[i].reason);
  }
}

#define SIDE_LIST                                                                                  \
  "Node side; data get(Node n) { return n.value; }\n"                                              \
  "void put(data d) { Node n = new Node; n.value = d; n.next = side; side = n; }"

// In each claim, `get` tells the classes apart on a node that the client was given, and that the
// lines that fit the runs take for a sentinel.
static void test_guessed_sentinel_is_never_in_the_clients_hands(G_GNUC_UNUSED void **state) {
  static const char *const members[][SIDE_COUNT] = {
      // A node becomes the sentinel after it was returned.
      {"Node add(data d) { put(d); return top; } void f() { end = top; }",
       "Node add(data d) { put(d); return top; }\n"
       "void f() { if (top != end) top.value = null; top = end; }"},
      // The sentinel of another object is returned.
      {"Node f(A other) { return other == this ? null : other.end; }\n"
       "void label(data d) { end.value = d; }",
       "Node f(B other) { return other == this ? null : other.end; } void label(data d) {}"},
  };
  static const char common[] = "struct Node { data value; } Node top, end;\n"
                               "void put(data d) { top = new Node; top.value = d; }\n"
                               "data get(Node n) { return n.value; }\n";
  for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
    g_autofree char *text =
        g_strdup_printf("%%class A { %s A() { end = new Node; top = end; } %s }\n"
                        "%%class B { %s B() { end = new Node; top = end; } %s }\n"
                        "%%subtype B <: A\n",
                        common, members[i][SIDE_SUPER], common, members[i][SIDE_SUB]);
    g_autofree char *path = scratch_file("claim.tvp", text);
    g_autoptr(CommandResult) result = run_tvla3("check", "--prove-only", path, NULL);
    assert_contains(result->out, "assumed: %field null ~ end");
    assert_contains(result->out, "unknown: B <: A");
  }
}

// A claim that passes nodes needs no lines, and a guess at them decides nothing by itself.
static void test_lines_for_nodes_are_guessed(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *in_super, *in_sub, *verdict, *text;
  } cases[] = {
      {SIDE_LIST, "data get(Node n) { return n == top ? top.value : n.value; }",
       "proved:", "assumed: %field side ~ side"},
      // No node is handed out, but the client can tell them apart by their values.
      {SIDE_LIST, "data get(Node n) { return side == null ? n.value : side.value; }",
       "refuted:", "In get("},
      // The same node comes back with another partner.
      {"Node f() { return top; }",
       "Node f() { return top == null || top.next == null ? top : top.next; }",
       "refuted:", "In f()"},
      // The lines that fit leave out the nodes on which the classes differ.
      {SIDE_LIST, "void put(data d) {}", "unknown:", "no inferred %field line pairs"},
      // Only a call that passes a node shows that `seen ~ seen` was a wrong guess.
      {"bool seen; void f(Node n) { seen = true; }", "void f(Node n) {}", "proved:", "top ~ top"},
      // The lines pair the sentinels, but the client is never given one.
      {"Stack() { top = new Node; } bool f(Node n) { return n != null; }",
       "bool f(Node n) { return n.next != null || n.value != null; }", "unknown:", "top ~ top"},
      // Lines with a sentinel would call these results equal.
      {"Node end = new Node; Node f() { return end; }", "Sub() { end = null; }",
       "refuted:", "returns null"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CommandResult) result = check_stack(cases[i].in_super, cases[i].in_sub, "", NULL);
    assert_contains(result->out, cases[i].verdict);
    assert_contains(result->out, cases[i].text);
  }
}

static void test_a_new_method_that_unsorts_is_not_proved(G_GNUC_UNUSED void **state) {
  g_autoptr(Loaded) loaded = loaded_new(
      "%class A { struct N { N next; data key; } N first;\n"
      "  protected void push(data k) { N n = new N; n.key = k; n.next = first; first = n; }\n"
      "  void add(data k) { if (first == null || k <= first.key) push(k); } }\n"
      "%class B extends A { void force(data k) { if (first == null || k != first.key) push(k); } "
      "}\n"
      "%subtype B <: A { %field first ~ first %field N.next ~ N.next %field N.key ~ N.key }");
  g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 0);
  assert_contains(proof->reason ? proof->reason : "proved", "key ascends along next");
}

// Search cannot make such a call, so nothing would stand against a proof that left it out.
static void test_a_long_parameter_list_is_not_skipped(G_GNUC_UNUSED void **state) {
  static const char *const classes[] = {
      "%class A { bool f(MANY) { return true; } } %class B { bool f(MANY) { return false; } }",
      "%class A { struct N { N next; } N first; A(MANY) {} } %class B { B(MANY) { assert(false); } "
      "}"};
  g_autoptr(GString) many = g_string_new("bool p");
  for (int i = 0; i < OPERATION_MAX_ARITY; i++)
    g_string_append_printf(many, ", bool p%d", i);
  for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
    g_autofree char *text =
        g_strdup_printf("#define MANY %s\n%s\n%%subtype B <: A\n", many->str, classes[i]);
    g_autofree char *path = scratch_file("claim.tvp", text);
    g_autoptr(CommandResult) outcome = run_tvla3("check", path, NULL);
    assert_status(outcome, 2);
    assert_contains(outcome->err, "claim.tvp:2:");
    assert_contains(outcome->err, "too many parameters");
  }
}

static void test_language_features_are_proved(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *in_super, *in_sub, *lines;
  } claims[] = {
      {"data f() { return top == null ? null : pop(); }",
       "int calls; data f() { try { return pop(); } catch (Empty) { return null; } finally { "
       "calls++; } }",
       ""},
      // Sub faults only where Super's require fails, which it finds out later.
      {"private bool has(data d) { Node n = top; while (n != null && n.value != d) n = n.next; "
       "return n != null; }\n"
       "void f(data d) { require(has(d)); }",
       "void f(data d) { Node n = top; while (n.value != d) n = n.next; }", ""},
      {"void f(data d, data e) { push(d); push(e); push(d); }", "", ""},
      {"data f(data d) { return d; }",
       "data f(data d) { return top != null && top.value == d ? top.value : d; }", ""},
      {"bool on; void f(bool b) { on = b; } bool g() { return on; }",
       "bool off = true; void f(bool b) { off = !b; } bool g() { return !off; }",
       "{\n%relation sub.off != super.on\n}"},
      {"", "bool g() { return top == null; }", ""},
      {"int x = 2; int f() { return x; }", "int y; Sub(int z) { y = z; } int f() { return y; }",
       "{ %construct Sub(1 + 1) ~ Stack() }"},
      {"Node h = new Node; Node f() { return h; }", "",
       SAME_FIELDS "%field null ~ h\n%field h ~ null }"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
    g_autoptr(CommandResult) outcome =
        check_stack(claims[i].in_super, claims[i].in_sub, claims[i].lines, NULL);
    assert_status(outcome, 0);
  }
}

static void test_a_method_that_never_ends_is_reported(G_GNUC_UNUSED void **state) {
  static const char never[] = "void f() { require(top != top); }";
  g_autoptr(CommandResult) outcome = check_stack(never, "", "", "--prove-only");
  assert_status(outcome, 3);
  assert_contains(outcome->out, "no call of f was seen to return or throw");
  g_autofree char *text = stack_claim(never, "", "");
  g_autoptr(Loaded) loaded = loaded_new(text);
  g_autoptr(Proof) proof = loaded_prove(loaded, ENCODING_FUSED, 0);
  assert_contains(proof->reason, "no call of it ever returns or throws");
}

static void test_an_unknown_says_where_and_why(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) alarm = run_tvla3("check", "--prove-only", "--trace",
                                             "examples/lists/remove_only_node_crash.tvp", NULL);
  assert_status(alarm, 3);
  assert_contains(alarm->out, "in remove_last: in DList, a null or freed node may be used");
  assert_contains(alarm->out, "(DList): tail.fwd = null;");
  assert_contains(alarm->out, "The abstract structure there");
  assert_contains(alarm->out, "call add_last");
  g_autoptr(CommandResult) construct =
      run_tvla3("check", "--prove-only", "--json", "examples/limits/branching_recursion.tvp", NULL);
  assert_contains(construct->out, "\"cause\": \"unmodelled\"");
  assert_contains(construct->out, "a recursion that needs more than one node");
}

static void test_the_brand_is_needed(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) without =
      run_tvla3("check", "--prove-only", "-DNO_BRANDS", "examples/shapes/brand.tvp", NULL);
  assert_status(without, 3);
}

static void test_found_lines_prove_again(G_GNUC_UNUSED void **state) {
  static const char *const files[] = {"examples/lists/no_field_lines.tvp",
                                      "examples/shapes/sentinel_head.tvp",
                                      "examples/shapes/circular_sentinel.tvp"};
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(CommandResult) first = run_tvla3("check", files[i], NULL);
    const char *start = strstr(first->out, "    %field");
    assert_non_null(start);
    g_autofree char *lines = g_strndup(start, (size_t)(strstr(start, "\n\n") - start));
    g_autofree char *path = source_path(files[i]);
    g_autofree char *text = file_text(path);
    const bool braced = g_str_has_suffix(g_strchomp(text), "}");
    g_autofree char *pasted = g_strdup_printf("%.*s%s\n%s\n}\n", (int)strlen(text) - braced, text,
                                              braced ? "" : " {", lines);
    g_autofree char *copy = scratch_file("pasted.tvp", pasted);
    g_autoptr(CommandResult) second = run_tvla3("check", copy, NULL);
    assert_status(second, 0);
    assert_lacks(second->out, "paste");
  }
}

static void test_expansion_is_a_classic_analysis(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *file;
    int status;
  } cases[] = {{"examples/dll_sll.tvp", 0},
               {"examples/shapes/concatenate_split.tvp", 0},
               {"examples/lists/other_exception.tvp", 1}};
  g_autofree char *stem = scratch_path("expanded");
  g_autofree char *program = scratch_path("expanded.tvp");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CommandResult) expanded = run_tvla3("expand", cases[i].file, "-o", stem, NULL);
    assert_status(expanded, 0);
    g_autofree char *text = file_text(program);
    assert_contains(text, "// side b, line ");
    assert_lacks(text, "#include");
    g_autoptr(CommandResult) checked = run_tvla3("check", program, NULL);
    assert_status(checked, cases[i].status);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_report_has_a_line_for_each_pair),
      cmocka_unit_test(test_no_refuted_example_is_proved),
      cmocka_unit_test(test_each_check_stops_its_bug),
      cmocka_unit_test(test_the_lines_of_a_claim_keep_their_meaning),
      cmocka_unit_test(test_lines_for_nodes_are_guessed),
      cmocka_unit_test(test_guessed_sentinel_is_never_in_the_clients_hands),
      cmocka_unit_test(test_a_new_method_that_unsorts_is_not_proved),
      cmocka_unit_test(test_a_long_parameter_list_is_not_skipped),
      cmocka_unit_test(test_language_features_are_proved),
      cmocka_unit_test(test_a_method_that_never_ends_is_reported),
      cmocka_unit_test(test_an_unknown_says_where_and_why),
      cmocka_unit_test(test_the_brand_is_needed),
      cmocka_unit_test(test_found_lines_prove_again),
      cmocka_unit_test(test_expansion_is_a_classic_analysis),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
