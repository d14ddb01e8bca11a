// The reference for numbers.h. The assignment also asks for `display`, but gives it no format, so
// that is left out.
#include "numbers.h"

#include <stdlib.h>

// In these two, `before` is null for the start of the list.
static Status insert_behind(List *list, Node *before, int value) {
  Node *node = malloc(sizeof *node);
  if (node == NULL)
    return Failure;
  Node **link = before ? &before->next : &list->head;
  node->value = value;
  node->next = *link;
  *link = node;
  if (node->next == NULL)
    list->last = node;
  list->count++;
  return Success;
}

static Status remove_behind(List *list, Node *before) {
  Node **link = before ? &before->next : &list->head;
  Node *node = *link;
  if (node == NULL)
    return Failure;
  *link = node->next;
  if (node->next == NULL)
    list->last = before;
  list->count--;
  free(node);
  return Success;
}

static Node *node_before(const List *list, int position) {
  if (position == 0)
    return NULL;
  Node *node = list->head;
  for (int i = 1; i < position; i++)
    node = node->next;
  return node;
}

List *create_list(void) {
  return calloc(1, sizeof(List));
}

void destroy_list(List *list) {
  clear_list(list);
  free(list);
}

Status add_to_end(List *list, int value) {
  return insert_behind(list, list->last, value);
}

Status add_to_start(List *list, int value) {
  return insert_behind(list, NULL, value);
}

Status insert_at(List *list, int value, int position) {
  if (position < 0 || position > list->count)
    return Failure;
  return insert_behind(list, node_before(list, position), value);
}

Status add_unique(List *list, int value) {
  for (Node *node = list->head; node != NULL; node = node->next)
    if (node->value == value)
      return Failure;
  return add_to_end(list, value);
}

Status remove_from_start(List *list) {
  return remove_behind(list, NULL);
}

Status remove_from_end(List *list) {
  Node *before = NULL;
  for (Node *node = list->head; node != list->last; node = node->next)
    before = node;
  return remove_behind(list, before);
}

Status remove_at(List *list, int position) {
  if (position < 0 || position >= list->count)
    return Failure;
  return remove_behind(list, node_before(list, position));
}

Status remove_first_occurrence(List *list, int value) {
  Node *before = NULL;
  for (Node *node = list->head; node != NULL && node->value != value; node = node->next)
    before = node;
  return remove_behind(list, before);
}

Status remove_all_occurrences(List *list, int value) {
  Status status = Failure;
  Node *before = NULL;
  for (Node *node = list->head, *next; node != NULL; node = next) {
    next = node->next;
    if (node->value == value)
      status = remove_behind(list, before);
    else
      before = node;
  }
  return status;
}

Status clear_list(List *list) {
  while (list->head != NULL)
    remove_from_start(list);
  return Success;
}
