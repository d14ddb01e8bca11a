// The reference for zeroed_other.c: a caller's struct that starts zeroed. The name of one function
// and the body of another look like those of an initializer.
#include <stdlib.h>

struct list {
  struct node {
    struct node *next;
  } * head;
  int is_marked;
};

void create_node(struct list *list) {
  struct node *n = malloc(sizeof *n);
  n->next = list->head;
  list->head = n;
}

void mark(struct list *list) {
  list->is_marked = 1;
}

int is_ready(const struct list *list) {
  return list->is_marked && list->head && list->head->next;
}
