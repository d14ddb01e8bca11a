// The reference for printing_pieces.c.
#include <stdio.h>
#include <stdlib.h>

static struct node {
  int value;
  struct node *next;
} *top;

void push(int value) {
  struct node *node = malloc(sizeof *node);
  *node = (struct node){value, top};
  top = node;
  printf("pushed %d\n", value);
}

void show(void) {
  int count = 0;
  printf("[");
  for (struct node *node = top; node; node = node->next, count++)
    if (node == top)
      printf("%d", node->value);
    else
      printf(", %d", node->value);
  printf("] has %d\n", count);
}

static void show_from_bottom(struct node *node) {
  if (!node)
    return;
  show_from_bottom(node->next);
  printf("%3d\n", node->value);
}

void show_reversed(void) {
  show_from_bottom(top);
}

void quit(void) {
  puts("bye");
  exit(0);
}
