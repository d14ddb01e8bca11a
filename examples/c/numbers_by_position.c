// expect: proved with --reference numbers.c
// says: node by node
// expect: refuted with --reference numbers.c -DBUG
// says: list.last
// A solution to numbers.h that does everything by position. The bug leaves `last` dangling.
#include "numbers.h"

#include <stdlib.h>

static Node *node_at(List *list, int position) {
  Node *node = list->head;
  for (int i = 0; node != NULL; i++, node = node->next)
    if (i == position)
      break;
  return node;
}

static int position_of(List *list, int value) {
  int position = 0;
  for (Node *node = list->head; node != NULL; node = node->next, position++)
    if (node->value == value)
      return position;
  return -1;
}

List *create_list(void) {
  return calloc(1, sizeof(List));
}

Status insert_at(List *list, int value, int position) {
  if ((unsigned)position > (unsigned)list->count)
    return Failure;
  Node **link = position == 0 ? &list->head : &node_at(list, position - 1)->next;
  Node *node = malloc(sizeof *node);
  *node = (Node){value, *link};
  *link = node;
  if (position == list->count++)
    list->last = node;
  return Success;
}

Status remove_at(List *list, int position) {
  if (position < 0 || position >= list->count)
    return Failure;
  Node *before = position == 0 ? NULL : node_at(list, position - 1);
  Node **link = before ? &before->next : &list->head;
  Node *node = *link;
  *link = node->next;
#ifdef BUG
  if (node == list->last && before != NULL)
#else
  if (node == list->last)
#endif
    list->last = before;
  list->count--;
  free(node);
  return Success;
}

Status add_to_end(List *list, int value) {
  return insert_at(list, value, list->count);
}

Status add_to_start(List *list, int value) {
  return insert_at(list, value, 0);
}

Status add_unique(List *list, int value) {
  return position_of(list, value) < 0 ? add_to_end(list, value) : Failure;
}

Status remove_from_start(List *list) {
  return remove_at(list, 0);
}

Status remove_from_end(List *list) {
  return remove_at(list, list->count - 1);
}

Status remove_first_occurrence(List *list, int value) {
  return remove_at(list, position_of(list, value));
}

Status remove_all_occurrences(List *list, int value) {
  Status status = Failure;
  while (remove_first_occurrence(list, value) == Success)
    status = Success;
  return status;
}

Status clear_list(List *list) {
  while (remove_from_start(list) == Success)
    continue;
  return Success;
}

void destroy_list(List *list) {
  clear_list(list);
  free(list);
}
