// The reference for chain_linked.c: a bare head, so a list and a node have one type.
#include <stdlib.h>

typedef struct link {
  struct link *next;
  int value;
} Link;

Link *chain_prepend(Link *list, int value) {
  Link *link = malloc(sizeof *link);
  *link = (Link){list, value};
  return link;
}

Link *chain_find(Link *list, int value) {
  return !list || list->value == value ? list : chain_find(list->next, value);
}

int chain_value(Link *node) {
  return node->value;
}

void chain_insert_after(Link *node, int value) {
  node->next = chain_prepend(node->next, value);
}

Link *chain_delete(Link *list, Link *node) {
  Link **at = &list;
  while (*at != node)
    at = &(*at)->next;
  *at = node->next;
  free(node);
  return list;
}

Link *chain_concat(Link *list1, Link *list2) {
  Link **end = &list1;
  while (*end)
    end = &(*end)->next;
  *end = list2;
  return list1;
}

Link *chain_copy(Link *list) {
  Link *twin = NULL;
  for (Link **end = &twin; list; list = list->next, end = &(*end)->next)
    *end = chain_prepend(NULL, list->value);
  return twin;
}
