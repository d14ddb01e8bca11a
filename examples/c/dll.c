// expect: proved with --reference sll.c
// expect: refuted with --reference sll.c -DBUG
// says: use after free
// A doubly linked list can replace the singly linked one. With -DBUG, one link is not updated.
#include "list.h"

#include <stdlib.h>

typedef struct link {
  struct link *back, *forward;
  int item;
} Link;

struct list {
  Link *head, *tail;
  size_t size;
};

List *list_new(void) {
  List *list = malloc(sizeof *list);
  if (list != NULL)
    *list = (List){NULL, NULL, 0};
  return list;
}

void list_free(List *list) {
  Link *link = list->head;
  while (link != NULL) {
    Link *following = link->forward;
    free(link);
    link = following;
  }
  free(list);
}

static void link_between(List *list, Link *back, Link *forward, int item) {
  Link *link = malloc(sizeof *link);
  if (link == NULL)
    abort();
  *link = (Link){back, forward, item};
  if (back != NULL)
    back->forward = link;
  else
    list->head = link;
  if (forward != NULL)
    forward->back = link;
  else
    list->tail = link;
  list->size++;
}

static int cut_out(List *list, Link *link) {
  int item = link->item;
  if (link->back != NULL)
    link->back->forward = link->forward;
  else
    list->head = link->forward;
  if (link->forward == NULL)
    list->tail = link->back;
#ifndef BUG
  else
    link->forward->back = link->back;
#endif
  list->size--;
  free(link);
  return item;
}

static Link *find(const List *list, int item) {
  Link *link = list->head;
  while (link != NULL && link->item != item)
    link = link->forward;
  return link;
}

void list_add_first(List *list, int value) {
  link_between(list, NULL, list->head, value);
}

void list_add_last(List *list, int value) {
  link_between(list, list->tail, NULL, value);
}

bool list_remove_first(List *list, int *value) {
  if (list->size == 0)
    return false;
  *value = cut_out(list, list->head);
  return true;
}

bool list_remove_last(List *list, int *value) {
  if (list->size == 0)
    return false;
  *value = cut_out(list, list->tail);
  return true;
}

bool list_remove(List *list, int value) {
  Link *link = find(list, value);
  if (link == NULL)
    return false;
  cut_out(list, link);
  return true;
}

bool list_contains(const List *list, int value) {
  return find(list, value) != NULL;
}

size_t list_size(const List *list) {
  return list->size;
}
