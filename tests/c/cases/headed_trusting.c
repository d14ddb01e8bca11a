// expect: refuted with --reference headed.c
// says: list_is_empty(NULL)
// A list with a header node is never null by itself, so the client passes NULL as for a handle.
#include <stdlib.h>

struct node {
  struct node *next;
};

struct node *list_new(void) {
  return calloc(1, sizeof(struct node));
}

int list_is_empty(struct node *list) {
  return !list->next;
}
