// careless.c with another pop, which is right unless it has a LEAK. It never marks its nodes.
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

static struct node *top;

void push(int value) {
  struct node *n = malloc(sizeof *n);
  n->value = value;
  n->next = top;
  top = n;
}

int pop(void) {
  if (top) {
    struct node *rest = top->next;
#ifndef LEAK
    free(top);
#endif
    top = rest;
    return 1;
  }
  return 0;
}

void clear(void) {
  top = NULL;
}
