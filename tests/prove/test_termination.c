// A proof includes that Sub ends whenever Super does. Every claim here holds for the runs that end,
// so only that part of the prover stands between the false ones and "proved".
#include "c/cases.h"
#include "prove/claims.h"

#define STACK                                                                                      \
  "%class Stack { struct Node { Node next; data value; } Node top;"                                \
  " void push(data d) { Node n = new Node; n.value = d; n.next = top; top = n; }"                  \
  " data pop() { if (top == null) throw Empty; Node n = top; top = n.next; return n.value; }"

#define SAME_FIELDS "%field top ~ top %field Node.next ~ Node.next %field Node.value ~ Node.value"

#define NOTHING "void f() {}"
#define WALK "for (Node p = top; p != null; p = p.next) {}"
#define SPIN "while (top != null) {}"

// Members of Stack, and of its subclass. The loop that is to blame starts the second line.
typedef struct Members {
  const char *in_super, *in_sub;
  const char *lines; // of the claim; or NULL
} Members;

static char *claim_text(Members members) {
  return g_strdup_printf(
      "%s %s } %%class Sub extends Stack { %s } %%subtype Sub <: Stack { %s %s }\n", STACK,
      members.in_super, members.in_sub, SAME_FIELDS, members.lines ? members.lines : "");
}

// There is effort for all schedules of the first plan, and a few more plans.
static void expect(Members members, EncodingKind encoding, ProofStatus status) {
  g_autofree char *text = claim_text(members);
  g_autoptr(Loaded) loaded = loaded_new(text);
  if (!loaded)
    fail_msg("does not load: %s", text);
  g_autoptr(Proof) proof = loaded_prove(loaded, encoding, 30000);
  if (proof->status != status || (status == PROOF_MAY_NOT_END && proof->loop.line != 2))
    fail_msg("%s: %s", text, proof->reason ? proof->reason : "proved");
}

static void expect_in_both_encodings(Members members, ProofStatus status) {
  expect(members, ENCODING_FUSED, status);
  expect(members, ENCODING_TWO_HEAP, status);
}

static void test_endless_loops_do_not_fool_the_marks(G_GNUC_UNUSED void **state) {
  static const char *const bodies[] = {
      "\n" SPIN,
      "if (top != null)\n while (true) {}",
      // The cursor stops at the last node, or goes back to the first.
      "Node p = top;\n while (p != null) if (p.next != null) p = p.next;",
      "Node p = top;\n while (p != null) { p = p.next; if (p == null) p = top; }",
      // Each round comes to a node that is new.
      "if (top == null) return; Node p = new Node;\n"
      "while (p != null) { p.next = new Node; p = p.next; }",
      // The inner loop ends each time, and sets its marks anew.
      "\n while (top != null) {\n" WALK "}",
      // The outer loop would end.
      "for (Node q = top; q != null; q = q.next) { Node p = q.next;\n"
      "while (p != null) if (p.next != null) p = p.next; }",
      // The inner loop moves the outer one's cursor, but not for good.
      "Node p = top;\n while (p != null) {\n while (p.next != null) p = p.next; p = top; }",
      // One loop that ends does not vouch for the next.
      WALK "Node p = top;\n while (p != null) if (p.next != null) p = p.next;",
      // Two cursors take each other's place.
      "if (top == null) return; Node p = top, q = top.next;\n"
      "while (q != null) { Node t = p; p = q; q = t; }",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
    g_autofree char *method = g_strdup_printf("void f() { %s }", bodies[i]);
    expect_in_both_encodings((Members){NOTHING, method, NULL}, PROOF_MAY_NOT_END);
  }
}

static void test_rings_ints_and_recursion_may_not_end(G_GNUC_UNUSED void **state) {
  static const char *const methods[] = {
      "void f() { if (top == null) return; Node a = new Node, b = new Node; a.next = b; b.next = a;"
      "Node p = a;\n while (p != null) p = p.next; }",
      "void f() { int i = 0;\n while (top != null) i++; }",
      "void f() { int room = -1; if (top != null)\n while (room < 1) room *= 2; }",
      "void f() { r(top); }\n private void r(Node n) { if (n != null) r(n.next == null ? top : "
      "n.next); }",
      "void f() { r(top); }\n private void r(Node n) { if (n != null) s(n); } private void s(Node "
      "n) { r(n); }",
      "void f() { bool again = top != null;\n while (again) try { throw Retry; } catch (Retry) {} "
      "}",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
    expect((Members){NOTHING, methods[i], NULL}, ENCODING_FUSED, PROOF_MAY_NOT_END);
}

// Each lacks one of the things that make a loop monotone.
static void test_endless_loops_are_not_monotone(G_GNUC_UNUSED void **state) {
  static const char *const bodies[] = {
      "int i = 0;\n while (i < 5) i--;",
      "int i = 5;\n while (i >= 5) i++;",
      "int i = 0;\n while (i < 5) i += -1;",
      "int i = 6;\n while (i != 5) i++;",
      "int i = 0, n = 5;\n while (i < n) { i++; n++; }",
      "int i = 0;\n while (i < 5) if (top == null) i++;",
      "int i = 0;\n while (i < 5) { i++; if (top != null) i--; }",
      "int i = 0;\n while (i < 5) { i++; for (Node p = top; p != null; p = p.next) i--; }",
      "int i = 0, j = 0;\n while (i < 5) { i = j + 1; }",
      "int i = 0;\n while (true) { i++; if (top == null && i > 5) return; }",
      "int i = 0;\n while (true) { int n = i + 1; if (i > n) return; i++; }",
      "\n while (top != null)\n for (int i = 0; i < 5; i++) {}",
      "Node p = new Node;\n while (top != null) { p.next = new Node; p = p.next; }",
      "Node p = top, q = top;\n while (p != null) p = q.next;",
      // Some rounds lower the distance, and others raise it.
      "Node p = top;\n while (p != null) if (p.next != null) p = p.next; else p = top;",
      ("Node p = new Node;\n while (p != null) if (p.next != null) p = p.next; "
       "else p.next = new Node;"),
  };
  for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
    g_autofree char *method =
        g_strdup_printf("void f() { if (top == null || top.next == null) return; %s }", bodies[i]);
    expect((Members){NOTHING, method, NULL}, ENCODING_FUSED, PROOF_MAY_NOT_END);
  }
}

static void test_every_way_for_super_to_end_counts(G_GNUC_UNUSED void **state) {
  static const Members claims[] = {
      {"void f() { if (top != null) throw Full; }", "void f() {\n" SPIN "}", NULL},
      // Super leaves its loop early, or at the end, while Sub was in step with it.
      {"void f() { for (Node p = top; p != null; p = p.next) if (p.next == null) return; }",
       "void f() { Node p = top;\n while (p != null) if (p.next != null) p = p.next; }", NULL},
      {"void f() {" WALK "}", "void f() {\n" SPIN "}", NULL},
      // Super hangs on some inputs, and Sub on more.
      {"void f() { while (top != null && top.next != null) {} }", "void f() {\n" SPIN "}", NULL},
      {"void f() { require(top == null || top.next == null); }", "void f() {\n" SPIN "}", NULL},
      {NOTHING, "Sub() {\n while (top == null) {} }", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
    expect_in_both_encodings(claims[i], PROOF_MAY_NOT_END);
}

static void test_a_new_method_must_lead_to_no_endless_run(G_GNUC_UNUSED void **state) {
  static const Members claims[] = {
      {"", "void g() {\n" SPIN "}", NULL},
      // Only the new method leads to the state in which both sides hang.
      {"bool on; void f() {\n while (on) {} }", "void g() { on = true; }", "%field on ~ on"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
    expect(claims[i], ENCODING_FUSED, PROOF_MAY_NOT_END);
}

static void test_loops_that_end_are_proved(G_GNUC_UNUSED void **state) {
  static const Members claims[] = {
      {NOTHING, "void f() {" WALK "}", NULL},
      {NOTHING, "void f() {" WALK WALK "}", NULL},
      {NOTHING, "void f() { for (Node q = top; q != null; q = q.next)" WALK "}", NULL},
      {NOTHING, "void f() { r(top); } private void r(Node n) { if (n != null) r(n.next); }", NULL},
      // It advances only every other round.
      {NOTHING,
       "void f() { bool go = false; for (Node p = top; p != null; go = !go) if (go) p = p.next; }",
       NULL},
      // Each round advances one of two cursors.
      {NOTHING,
       "void f() { Node p = top, q = top;"
       "while (q != null) if (p != null) p = p.next; else q = q.next; }",
       NULL},
      // The method starts at the head of the loop, whose cursor is a field.
      {"void f() { top = null; }", "void f() { while (top != null) top = top.next; }", NULL},
      // Sub hangs only where Super hangs, fails a require or faults.
      {"void f() {" SPIN "}", "", NULL},
      {"void f() { require(top == null); }", "void f() {" SPIN "}", NULL},
      {"void f() { top.next = top.next; }", "void f() { while (top == null) {} }", NULL},
      // Super finds that out only after a loop of its own.
      {"void f() {" WALK "require(top == null); }", "void f() {" SPIN "}", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
    expect_in_both_encodings(claims[i], PROOF_COMPLETE);
  expect((Members){NOTHING, "void f() { for (int i = 0; i < 2; i++) {} }", NULL}, ENCODING_FUSED,
         PROOF_COMPLETE);
}

// Search gives this run up when the int overflows, so it has nothing against the claim.
#define OVERFLOWS "void f() { int room = -1; if (top != null)\n while (room < 1) room *= 2; }"

static void test_the_report_names_the_loop(G_GNUC_UNUSED void **state) {
  g_autofree char *text = claim_text((Members){NOTHING, OVERFLOWS, NULL});
  g_autofree char *path = scratch_file("claim.tvp", text);
  g_autoptr(CommandResult) plain = run_tvla3("check", "--prove-only", path, NULL);
  assert_status(plain, 3);
  assert_contains(plain->out, "in f: only termination is open");
  assert_contains(plain->out, "claim.tvp:2 (Sub): while (room < 1)");
  g_autoptr(CommandResult) json = run_tvla3("check", "--json", path, NULL);
  assert_status(json, 3);
  assert_contains(json->out, "\"cause\": \"termination\"");
  assert_contains(json->out, "\"sub_line\": 2");
  assert_lacks(json->out, "\"termination\": \"proved\"");
}

static void test_preserve_needs_both_directions(G_GNUC_UNUSED void **state) {
  static const char *const changes[][2] = {{"Stack", "Sub"}, {"Sub", "Stack"}};
  for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autofree char *text = g_strdup_printf(
        "%s %s } %%class Sub extends Stack { %s }\n"
        "%%class Main { void run() { Stack s = new %s();\n"
        "  while (choose_bool()) if (choose_bool()) s.push(choose_data()); else s.f(); } }\n"
        "%%preserve Main.run { %%change %s => %s }\n",
        STACK, NOTHING, OVERFLOWS, changes[i][0], changes[i][0], changes[i][1]);
    g_autofree char *path = scratch_file("change.tvp", text);
    g_autoptr(CommandResult) result = run_tvla3("check", "--prove-only", path, NULL);
    assert_status(result, 3);
    assert_contains(result->out, "only termination is open");
  }
}

static void test_an_adapter_that_may_hang_is_not_proved(G_GNUC_UNUSED void **state) {
  g_autofree char *path =
      scratch_file("piles.tvp", STACK
                   "}\n%class Pile { struct Cell { Cell below; data item; } Cell head;\n"
                   "void put(data d) { Cell c = new Cell; c.item = d; c.below = head; head = c; }\n"
                   "data take() { if (head == null) throw Empty;\n"
                   "  int k = 0; for (Cell p = head; p != null; p = p.below) k++;\n"
                   "  while (k > 60) k *= 2;\n"
                   "  data d = head.item; head = head.below; return d; } }\n");
  g_autofree char *output = scratch_path("adapter.tvp");
  g_autoptr(CommandResult) result = run_tvla3("adapt", path, "Stack", "Pile", "-o", output, NULL);
  assert_status(result, 3);
  assert_contains(result->out, "only termination is open, at: while (k > 60) k *= 2;");
}

static void test_c_that_may_hang_is_not_proved(G_GNUC_UNUSED void **state) {
  skip_without_c();
  static const char format[] =
      "#include <stdlib.h>\n"
      "struct node { struct node *next; int value; };\n"
      "void push(struct node **top, int value) { struct node *n = malloc(sizeof *n);"
      " n->value = value; n->next = *top; *top = n; }\n"
      "void walk(struct node *p) {\n%s }\n";
  g_autofree char *idle = g_strdup_printf(format, "");
  g_autofree char *reference = scratch_file("old.c", idle);
  static const char *const loops[] = {"while (p) p = p->next;",
                                      "while (p) if (p->next) p = p->next;"};
  for (size_t hangs = 0; hangs <= 1; hangs++) {
    g_autofree char *text = g_strdup_printf(format, loops[hangs]);
    g_autofree char *path = scratch_file("new.c", text);
    g_autoptr(CommandResult) result =
        run_tvla3("check", "--prove-only", "--reference", reference, path, NULL);
    assert_status(result, hangs ? 3 : 0);
    assert_contains(result->out, hangs ? "at line 5 may never end" : "ends whenever");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_endless_loops_do_not_fool_the_marks),
      cmocka_unit_test(test_rings_ints_and_recursion_may_not_end),
      cmocka_unit_test(test_endless_loops_are_not_monotone),
      cmocka_unit_test(test_every_way_for_super_to_end_counts),
      cmocka_unit_test(test_a_new_method_must_lead_to_no_endless_run),
      cmocka_unit_test(test_loops_that_end_are_proved),
      cmocka_unit_test(test_the_report_names_the_loop),
      cmocka_unit_test(test_preserve_needs_both_directions),
      cmocka_unit_test(test_an_adapter_that_may_hang_is_not_proved),
      cmocka_unit_test(test_c_that_may_hang_is_not_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
