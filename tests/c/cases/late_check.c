// The reference for late_check_other.c. No prover models the hash, so the rest of `top` can only be
// proved as the same code.
#include <stdlib.h>

static struct node {
  struct node *next;
  int value;
} *head;
static unsigned hash;

void put(int value) {
  struct node *added = malloc(sizeof *added);
  if (!added)
    return;
  added->value = value;
  added->next = head;
  head = added;
}

int top(void) {
  if (!head)
    exit(1);
  struct node *scratch = malloc(sizeof *scratch);
  free(scratch);
  hash = hash * 31 ^ hash >> 3;
  return head->value ^ (hash & 1);
}
