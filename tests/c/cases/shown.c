// The reference for shown_other.c. No function tells what add() has done.
#include "shown.h"

#include <stdlib.h>

#ifdef VARIABLE
int last_key;

void note(int key) {
  last_key = key;
}
#else
void add(struct node **root, int key) {
  struct node *n = calloc(1, sizeof *n);
  n->key = key;
  n->child[0] = *root;
#ifdef PAYLOAD
  n->payload[1] = key;
#endif
  *root = n;
}
#endif
