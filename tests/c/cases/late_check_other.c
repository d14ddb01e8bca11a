// expect: proved with --reference late_check.c
// expect: refuted with --reference late_check.c --malloc-fails
// says: null dereference
// Where the reference exits without allocating, this goes on into the code that both share.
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
  struct node *scratch = malloc(sizeof *scratch);
  if (!head && scratch)
    exit(1);
  free(scratch);
  hash = hash * 31 ^ hash >> 3;
  return head->value ^ (hash & 1);
}
