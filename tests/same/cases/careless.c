// A stack that loses its nodes when it is cleared, unless with KEEPS it has marked them.
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

static struct node *top;
#ifdef KEEPS
static struct node *marked;
#endif

void push(int value) {
  struct node *n = malloc(sizeof *n);
  n->value = value;
  n->next = top;
  top = n;
#ifdef KEEPS
  marked = n;
#endif
}

int pop(void) {
  struct node *n = top;
  if (!n)
    return 0;
  top = n->next;
  free(n);
  return 1;
}

void clear(void) {
  top = NULL;
}
