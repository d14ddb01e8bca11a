// The reference for headed_trusting.c.
#include <stdlib.h>

struct node {
  struct node *next;
};

struct node *list_new(void) {
  return calloc(1, sizeof(struct node));
}

int list_is_empty(struct node *list) {
  return !list || !list->next;
}
