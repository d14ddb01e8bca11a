// To plant another kind of fault, write a function and add a row to the table at the end.
#include "prove/plant.h"

#include "prove/mutate.h"

static size_t below(GRand *random, size_t count) {
  return (size_t)g_rand_int_range(random, 0, (gint32)count);
}

static char *insert_at(const char *text, size_t offset, const char *insertion) {
  return g_strdup_printf("%.*s%s%s", (int)offset, text, insertion, text + offset);
}

static size_t offset_of(const char *text, Location location) {
  return MIN(strlen(text), line_start(text, location.line) + location.column - 1);
}

static char *insert_after(const char *text, size_t offset, char mark, const char *insertion) {
  const char *found = strchr(text + offset, mark);
  return found ? insert_at(text, (size_t)(found + 1 - text), insertion) : g_strdup(text);
}

static char *add_member(const char *text, const Record *class, const char *member) {
  return insert_after(text, offset_of(text, class->location), '{', member);
}

static char *add_claim_line(const char *text, const char *line) {
  const char *claim = strstr(text, "\n%subtype") + 1;
  const size_t end = (size_t)(claim - text) + strcspn(claim, "{\n");
  g_autofree char *braced = g_strdup_printf(" { %s }", line);
  return text[end] == '{' ? insert_at(text, end + 1, line) : insert_at(text, end, braced);
}

static char *change_code(const char *text, const Interface *interface, GRand *random) {
  const Record *sub = interface->classes[SIDE_SUB];
  return mutate(text, sub->location.line, sub->end.line, random);
}

// ---- Locks

static char *lock_every_method(const char *text, G_GNUC_UNUSED const Interface *interface,
                               G_GNUC_UNUSED GRand *random) {
  g_autoptr(GRegex) heads = g_regex_new(
      "^  (?!private|protected|return|else)(?=\\w+ \\w+\\(.*\\) \\{)", G_REGEX_MULTILINE, 0, NULL);
  return g_regex_replace_literal(heads, text, -1, 0, "  synchronized ", 0, NULL);
}

// A method does not lock an object that it gets, so with those the classes may well race.
static char *lock_whole_state(const char *text, const Interface *interface, GRand *random) {
  return interface->passes_objects ? g_strdup(text) : lock_every_method(text, interface, random);
}

static char *drop_lock(const char *text, const Interface *interface, GRand *random) {
  const Operation *operation = interface->methods->pdata[below(random, interface->methods->len)];
  char *locked = lock_every_method(text, interface, random);
  char *head = locked + line_start(locked, operation->method[SIDE_SUB]->location.line);
  if (g_str_has_prefix(head, "  synchronized"))
    memset(head, ' ', strlen("  synchronized"));
  return locked;
}

// ---- Contradictions

// False for all values of the bools p, q and r, but some not visibly so.
static const char *contradiction(GRand *random) {
  static const char *const conditions[] = {"false", "p && !p", "p != q && q != r && r != p",
                                           "(p ? 3 : 5) * (q ? 3 : 5) == 16"};
  return conditions[below(random, G_N_ELEMENTS(conditions))];
}

// In Super, no client can call the method. In Sub, every call fails.
static char *contradict_method(const char *text, const Interface *interface, GRand *random) {
  const Operation *operation = interface->methods->pdata[below(random, interface->methods->len)];
  const Side side = operation_is_new(operation) ? SIDE_SUB : (Side)below(random, SIDE_COUNT);
  g_autofree char *require = g_strdup_printf(
      " { bool p = true, q = false, r = true; require(%s); }", contradiction(random));
  return insert_after(text, offset_of(text, operation->method[side]->location), '{', require);
}

// Adds a pair of constructors. Sub's refuses every `?`, at least if Super's gets true.
static char *contradict_constructor(const char *text, const Interface *interface, GRand *random) {
  const Record *super = interface->classes[SIDE_SUPER], *sub = interface->classes[SIDE_SUB];
  const bool passes = g_rand_boolean(random);
  g_autofree char *line = g_strdup_printf(" %%construct %s(%s, ?, ?, ?) ~ %s(g, x, y, z) ",
                                          sub->name, passes ? "g" : "?", super->name);
  g_autofree char *in_sub =
      g_strdup_printf(" %s(bool g, bool p, bool q, bool r) { require(%s%s); } ", sub->name,
                      passes ? "!g || " : "", contradiction(random));
  g_autofree char *in_super =
      g_strdup_printf(" %s(bool g, bool x, bool y, bool z) {} ", super->name);
  // No line is added, so the locations stay good.
  g_autofree char *first = add_claim_line(text, line);
  g_autofree char *second = add_member(first, sub, in_sub);
  return add_member(second, super, in_super);
}

static char *contradict_relation(const char *text, G_GNUC_UNUSED const Interface *interface,
                                 GRand *random) {
  static const char *const lines[] = {" %relation false; ", " %relation sub == null; ",
                                      " %relation 1 / 0 == 0; ", " %invariant E(v) v != v; "};
  return add_claim_line(text, lines[below(random, G_N_ELEMENTS(lines))]);
}

// ---- What does no harm

// Super gets a method that may fault. Sub gets one that does nothing.
static char *add_idle_method(const char *text, const Interface *interface,
                             G_GNUC_UNUSED GRand *random) {
  static const char shared[] = " void planted_check(bool p) { assert(p); } ";
  g_autofree char *in_sub = g_strconcat(shared, "void planted_idle() {} ", NULL);
  g_autofree char *first = add_member(text, interface->classes[SIDE_SUB], in_sub);
  return add_member(first, interface->classes[SIDE_SUPER], shared);
}

const Planter planters[] = {
    {"changed code", 40, TRUTH_OPEN, change_code},
    {"dropped lock", 2, TRUTH_OPEN, drop_lock},
    {"all locks", 1, TRUTH_RIGHT, lock_whole_state},
    {"contradictory require", 2, TRUTH_UNPROVEN, contradict_method},
    {"contradictory %construct", 2, TRUTH_UNPROVEN, contradict_constructor},
    {"contradictory relation", 2, TRUTH_UNPROVEN, contradict_relation},
    {"idle new method", 1, TRUTH_RIGHT, add_idle_method},
    {NULL, 0, TRUTH_OPEN, NULL},
};
