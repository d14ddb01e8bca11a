// The reference for ring_turns.c.
#include <stdlib.h>

static struct node { struct node *next; } * at;

void turn(int n) {
  if (!at) {
    at = malloc(sizeof *at);
    at->next = at;
  }
  for (; n >= 0; n--)
    at = at->next;
}
