// expect: proved with --reference chain.c
// says: list = chain_concat(list, list2), list2 = NULL
// says: chain_insert_after(node, value)
// expect: refuted with --reference chain.c -DCONCAT_FORGETS
// expect: refuted with --reference chain.c -DINSERT_FORGETS
#include <stdlib.h>

typedef struct link {
  int value;
  struct link *next, *previous;
} Link;

Link *chain_prepend(Link *list, int value) {
  Link *link = malloc(sizeof *link);
  *link = (Link){value, list, NULL};
  if (list)
    list->previous = link;
  return link;
}

Link *chain_find(Link *list, int value) {
  while (list && list->value != value)
    list = list->next;
  return list;
}

int chain_value(Link *node) {
  return node->value;
}

void chain_insert_after(Link *node, int value) {
  Link *link = malloc(sizeof *link);
  *link = (Link){value, node->next, node};
#ifndef INSERT_FORGETS
  if (node->next)
    node->next->previous = link;
#endif
  node->next = link;
}

Link *chain_delete(Link *list, Link *node) {
  if (node->next)
    node->next->previous = node->previous;
  if (node->previous)
    node->previous->next = node->next;
  else
    list = node->next;
  free(node);
  return list;
}

Link *chain_concat(Link *list1, Link *list2) {
  if (!list1 || !list2)
    return list1 ? list1 : list2;
  Link *last = list1;
  while (last->next)
    last = last->next;
  last->next = list2;
#ifndef CONCAT_FORGETS
  list2->previous = last;
#endif
  return list1;
}

Link *chain_copy(Link *list) {
  if (!list)
    return NULL;
  Link *twin = chain_prepend(NULL, list->value), *last = twin;
  for (; list->next; last = last->next) {
    list = list->next;
    chain_insert_after(last, list->value);
  }
  return twin;
}
