// expect: proved with --reference tallies.c --method push --method length
// expect: unknown with --reference tallies.c --prove-only --method add --method has_successor
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method add --method pairs_by_ints
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method add --method pairs_by_cursors
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method push --method add_length
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method push --method reverse
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method add --method turn_to
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method add --method turn_warily
// says: only termination is open
// expect: unknown with --reference tallies.c --prove-only --method add --method count_in_binary
// says: arithmetic that may overflow
// expect: unknown with --reference tallies.c --prove-only --method add --method redouble
// says: arithmetic that may overflow
// Ints that move by one and yet count no nodes, so they overflow on a heap that fits in memory.
// In turn_to(0) and turn_warily(0), the reference wraps around and then ends.
#include <stdlib.h>

typedef int Tally;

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
  if (n == 0 && ring)
    return 1;
  struct node *at = ring;
  for (unsigned i = 1; at && i != n; i++)
    at = at->next;
  return 0;
}

int turn_to(unsigned n) {
  if (n == 0)
    return 1;
  struct node *at = ring;
  if (!at)
    return 0;
  for (unsigned i = 1; i != n; i++)
    at = at->next;
  return 0;
}
