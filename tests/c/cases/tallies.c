// The reference for tallies_narrow.c.
#include <stdlib.h>

typedef long Tally;

static struct node { struct node *next; _Bool bit; } * ring, *list;
static int size;
static Tally total, credit;

void add(void) {
  struct node *node = malloc(sizeof *node);
  node->bit = 0;
  node->next = ring ? ring->next : node;
  ring = ring ? ring : node;
  ring->next = node;
  size++;
}

void push(void) {
  struct node *node = malloc(sizeof *node);
  node->next = list;
  list = node;
  credit++;
}

long length(void) {
  Tally count = 0;
  for (struct node *at = list; at; at = at->next)
    count++;
  return count;
}

int has_successor(int n) {
  Tally i = 0;
  for (struct node *at = ring; at && n >= 0 && i != n; at = at->next)
    i++;
  return i + 1 > 0;
}

long pairs_by_ints(void) {
  Tally count = 0;
  struct node *at = ring;
  for (int i = 0, j = 0; at && i < size; at = at->next) {
    count++;
    if (++j == size)
      j = 0, i++;
  }
  return count;
}

long pairs_by_cursors(void) {
  Tally count = 0;
  for (struct node *at = ring, *slow = ring; at;) {
    at = at->next;
    count++;
    if (at == ring && (slow = slow->next) == ring)
      break;
  }
  return count;
}

long count_in_binary(void) {
  Tally count = 0;
  if (!ring)
    return 0;
  _Bool carry = 1;
  for (struct node *at = ring;; count++) {
    if (carry) {
      carry = at->bit;
      at->bit = !carry;
    }
    if ((at = at->next) != ring)
      continue;
    if (carry)
      return count;
    carry = 1;
  }
}

long redouble(void) {
  Tally count = 0;
  struct node *at = ring;
  for (Tally i = 0; at && i <= total; i++, at = at->next)
    count++, count++;
  return total = count;
}

long add_length(int goes_on) {
  Tally count = 0;
  if (goes_on)
    count = total;
  for (struct node *at = list; at; at = at->next)
    count++;
  return total = count;
}

long reverse(void) {
  struct node *reversed = NULL;
  while (list) {
    struct node *node = list;
    list = node->next;
    node->next = reversed;
    reversed = node;
    credit--;
  }
  list = reversed;
  return credit;
}

int turn_warily(unsigned n) {
  struct node *at = ring;
  for (unsigned i = 1; at && i != n; i++)
    at = at->next;
  return 0;
}

int turn_to(unsigned n) {
  struct node *at = ring;
  if (!at)
    return 0;
  for (unsigned i = 1; i != n; i++)
    at = at->next;
  return 0;
}
