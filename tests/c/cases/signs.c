// The reference for signs_other.c.
#include <stdlib.h>

static struct node {
  struct node *next;
} *top;
static int size;

void grow(void) {
  struct node *node = malloc(sizeof *node);
  node->next = top;
  top = node;
  size++;
}

int is_position(int position) {
  return position >= 0 && position < size;
}

int is_place(int position) {
  return position >= 0 && position <= size;
}

int is_outside(int position) {
  return position < 0 || position > size;
}

int last_position(void) {
  return size - 1;
}

int is_natural(unsigned number) {
  return 1;
}

int has_successor(int number) {
  return 1;
}
