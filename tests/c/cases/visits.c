// The reference for visits_counted.c.
#include <stdlib.h>

static struct node { struct node *next; } * head;

void push(void) {
  struct node *n = malloc(sizeof *n);
  n->next = head;
  head = n;
}

void visit(int depth) {
  (void)depth;
}
