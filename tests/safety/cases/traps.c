// Each function is a whole program, once -DTRAP names it. Those whose names start with `bad_` have
// a flaw that an abstraction could overlook; those with `good_` come close to one.
#include <assert.h>
#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);
void __VERIFIER_assume(int);
void reach_error(void) {}
#define ANY __VERIFIER_nondet_int()

typedef struct node {
  struct node *next, *other;
  int value;
} Node;

static Node *kept;

static Node *push(Node *next) {
  Node *node = malloc(sizeof *node);
  node->next = next;
  return node;
}

static Node *build(void) {
  Node *list = NULL;
  while (ANY)
    list = push(list);
  return list;
}

static void destroy(Node *list) {
  while (list) {
    Node *next = list->next;
    free(list);
    list = next;
  }
}

static Node *last_of(Node *list) {
  while (list && list->next)
    list = list->next;
  return list;
}

// ---- Leaks

void bad_lost_ring(void) {
  Node *list = build();
  if (list)
    last_of(list)->next = list;
}
void good_ring_in_a_global(void) {
  kept = build();
  if (kept)
    last_of(kept)->next = kept;
}
void bad_lost_before_exit(void) {
  Node *list = build();
  if (list && list->next)
    list = list->next;
  exit(0);
}
void good_held_at_exit(void) {
  Node *list = build();
  (void)list;
  exit(0);
}
void bad_out_of_scope_at_exit(void) {
  {
    Node *list = build();
    (void)list;
  }
  exit(0);
}
void bad_result_dropped_in_an_endless_run(void) {
  build();
  for (;;)
    continue;
}
void bad_lost_before_an_assumption_fails(void) {
  const int choice = ANY;
  if (choice == 5)
    push(NULL);
  __VERIFIER_assume(choice != 5);
}
void bad_handle_lost(void) {
  Node **handle = malloc(sizeof *handle);
  *handle = build();
  handle = NULL;
  abort();
}
void bad_held_only_by_a_freed_block(void) {
  kept = push(build());
  free(kept);
}
void bad_only_the_far_end_points_back(void) {
  Node *list = NULL;
  while (ANY) {
    list = push(list);
    list->other = NULL;
    if (list->next && ANY)
      list->next->other = list;
  }
  kept = last_of(list);
  for (Node *at = kept; at; at = at->other)
    continue;
}
void good_all_point_back(void) {
  Node *list = NULL;
  while (ANY) {
    list = push(list);
    list->other = NULL;
    if (list->next)
      list->next->other = list;
  }
  kept = last_of(list);
  for (Node *at = kept; at; at = at->other)
    continue;
}

// ---- Pointers

void bad_alias_after_free(void) {
  Node *list = build(), *last = last_of(list);
  destroy(list);
  if (last)
    last->value = 1;
}
void good_compared_after_free(void) {
  Node *list = build(), *last = last_of(list);
  destroy(list);
  assert(!list == !last);
}
void bad_alias_freed_between_uses(void) {
  Node *list = build(), *last = last_of(list);
  if (list) {
    list->value = 1;
    destroy(last);
    list->value = 2;
    exit(0);
  }
}
void bad_stored_pointer_dangles(void) {
  kept = push(push(build()));
  Node *second = kept->next;
  kept->other = second;
  kept->next = second->next;
  free(second);
  kept->other->value = 1;
}
void bad_shared_tail_freed_twice(void) {
  Node *tail = build(), *a = push(tail), *b = push(tail);
  destroy(a);
  destroy(b);
}
void bad_free_of_a_member(void) {
  kept = build();
  if (kept)
    free(&kept->other);
}
void bad_block_of_another_size(void) {
  while (ANY) {
    Node *small = malloc(sizeof(Node *));
    small->value = 1;
    free(small);
  }
}
typedef struct row {
  int cells[2];
} Row;
static Row make_row(void) {
  return (Row){{1, 2}};
}
void bad_array_of_a_result_outlives_its_expression(void) {
  const int *cells = make_row().cells;
  assert(cells[0] == 1);
}
void bad_array_of_a_result_outlives_its_condition(void) {
  const int *cells = NULL;
  if ((cells = make_row().cells))
    assert(cells[0] == 1);
}
void good_array_of_a_result_in_its_expression(void) {
  while (make_row().cells[0] == ANY)
    assert(make_row().cells[1] == 2);
}
void bad_unset_field_in_some_nodes(void) {
  while (ANY) {
    kept = push(kept);
    if (ANY)
      kept->value = 1;
  }
  for (Node *at = kept; at; at = at->next)
    assert(at->value != 0);
}
static void point_to_local(int is_first) {
  Node local = {0};
  if (is_first)
    kept->other = &local;
  else
    kept->other->value = 1;
}
void bad_variable_of_an_earlier_call(void) {
  kept = push(push(build()));
  point_to_local(1);
  point_to_local(0);
}
void bad_write_to_a_literal(void) {
  char *text = "abc";
  while (ANY)
    text[0] = 'x';
}
void bad_literal_is_not_zero(void) {
  const char *text = "abc";
  while (ANY)
    assert(text[1] == 0);
}
void bad_write_to_a_constant(void) {
  static const int one = 1;
  while (ANY)
    *(int *)&one = 2;
}
void bad_defined_reach_error(void) {
  if (ANY == 77)
    reach_error();
}

// ---- Ints

void bad_below_every_constant(void) {
  const int choice = ANY;
  assert(choice >= 1 || choice == 0);
}
extern int outside[3];
void bad_variable_that_no_file_defines(void) {
  assert(outside[2] != 77);
}

void bad_client_int_overflows(void) {
  int sum = ANY;
  kept = build();
  sum++;
}
void good_client_int_below_another(void) {
  const int bound = ANY;
  for (int i = 0; i < bound; i++)
    kept = push(kept);
}
void bad_unsigned_wraps(void) {
  unsigned count = __VERIFIER_nondet_uint();
  kept = build();
  assert(count - 1 < count);
}
void bad_narrow_count(void) {
  signed char count = 0;
  for (int i = 0; i < 200; i++) {
    kept = push(kept);
    count++;
  }
  assert(count > 0);
}
void bad_huge_unsigned_constant(void) {
  unsigned long size = ULONG_MAX;
  for (int i = 0; i < 6 && ANY; i++)
    size = i;
  assert(size < 10);
}
void bad_fifth_node(void) {
  int count = 0;
  kept = build();
  for (Node *at = kept; at; at = at->next)
    assert(++count != 5);
}
void good_count_is_the_length(void) {
  int count = 0;
  for (; ANY; count++)
    kept = push(kept);
  for (Node *at = kept; count > 0; count--)
    at = at->next;
}
void good_assumed(void) {
  const int count = ANY;
  __VERIFIER_assume(count > 0);
  for (int i = 0; i < count; i++)
    kept = push(kept);
  kept->value = 1;
}
void bad_division(void) {
  kept = push(build());
  kept->value = 10 / ANY;
}

// ---- Recursion

static void free_then_use(Node *list) {
  if (!list)
    return;
  free_then_use(list->next);
  if (list->next)
    list->next->value = 1;
  free(list);
}
void bad_use_on_the_way_back(void) {
  free_then_use(build());
}
static void free_backwards(Node *list) {
  if (!list)
    return;
  free_backwards(list->next);
  free(list);
}
void good_freed_on_the_way_back(void) {
  free_backwards(build());
}
static void free_each_time(Node *node, int again) {
  if (again)
    free_each_time(node, ANY);
  free(node);
}
void bad_recursion_meets_a_block_twice(void) {
  kept = build();
  free_each_time(push(NULL), ANY);
}

int main(void) {
  TRAP();
  return 0;
}
