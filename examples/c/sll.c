// A singly linked list, as plain as can be. It is the reference for dll.c.
#include "list.h"

#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

struct list {
  struct node *first;
};

static void insert_at(struct node **link, int value) {
  struct node *node = malloc(sizeof *node);
  if (node == NULL)
    abort();
  node->value = value;
  node->next = *link;
  *link = node;
}

static int remove_at(struct node **link) {
  struct node *node = *link;
  int value = node->value;
  *link = node->next;
  free(node);
  return value;
}

List *list_new(void) {
  return calloc(1, sizeof(List));
}

void list_free(List *list) {
  while (list->first != NULL)
    remove_at(&list->first);
  free(list);
}

void list_add_first(List *list, int value) {
  insert_at(&list->first, value);
}

void list_add_last(List *list, int value) {
  struct node **link = &list->first;
  while (*link != NULL)
    link = &(*link)->next;
  insert_at(link, value);
}

bool list_remove_first(List *list, int *value) {
  if (list->first == NULL)
    return false;
  *value = remove_at(&list->first);
  return true;
}

bool list_remove_last(List *list, int *value) {
  if (list->first == NULL)
    return false;
  struct node **link = &list->first;
  while ((*link)->next != NULL)
    link = &(*link)->next;
  *value = remove_at(link);
  return true;
}

bool list_remove(List *list, int value) {
  for (struct node **link = &list->first; *link != NULL; link = &(*link)->next) {
    if ((*link)->value == value) {
      remove_at(link);
      return true;
    }
  }
  return false;
}

bool list_contains(const List *list, int value) {
  for (const struct node *node = list->first; node != NULL; node = node->next)
    if (node->value == value)
      return true;
  return false;
}

size_t list_size(const List *list) {
  size_t size = 0;
  for (const struct node *node = list->first; node != NULL; node = node->next)
    size++;
  return size;
}
