// The reference for positions_counted.c: a stack that is read by position, and keeps no size.
#include <stdlib.h>

static struct node {
  int value;
  struct node *next;
} *top;

void push(int value) {
  struct node *node = malloc(sizeof *node);
  node->value = value;
  node->next = top;
  top = node;
}

int has_after(int index) {
  if (index < 0)
    return 0;
  struct node *node = top;
  for (; node && index > 0; index--)
    node = node->next;
  return node && node->next;
}

int half(void) {
  int pairs = 0;
  for (struct node *node = top; node && node->next; node = node->next->next)
    pairs++;
  return pairs;
}
