// The reference for ints.h: one link for each item, and a walk wherever that is not enough.
#include "ints.h"

#include <stdlib.h>

struct item {
  Item *next;
  int value;
};

struct list {
  Item *first;
};

// With a null item, the link at the end.
static Item **link_to(List *list, const Item *item) {
  Item **link = &list->first;
  while (*link != item)
    link = &(*link)->next;
  return link;
}

static Item *item_before(List *list, const Item *item) {
  Item *before = NULL;
  for (Item *at = list->first; at != item; at = at->next)
    before = at;
  return before;
}

static Item *insert(Item **link, int value) {
  Item *item = malloc(sizeof *item);
  item->value = value;
  item->next = *link;
  return *link = item;
}

List *list_new(void) {
  return calloc(1, sizeof(List));
}

void list_free(List *list) {
  while (list->first)
    list_remove_first(list);
  free(list);
}

Item *list_push_front(List *list, int value) {
  return insert(&list->first, value);
}

Item *list_push_back(List *list, int value) {
  return insert(link_to(list, NULL), value);
}

Item *list_insert_after(List *list, Item *item, int value) {
  return insert(&item->next, value);
}

Item *list_insert_before(List *list, Item *item, int value) {
  return insert(link_to(list, item), value);
}

void list_remove(List *list, Item *item) {
  Item **link = link_to(list, item);
  *link = item->next;
  free(item);
}

void list_remove_first(List *list) {
  Item *first = list->first;
  if (first)
    list->first = first->next;
  free(first);
}

void list_concat(List *list, List *other) {
  Item **end = link_to(list, NULL);
  *end = other->first;
  other->first = NULL;
}

Item *list_first(List *list) {
  return list->first;
}

Item *list_last(List *list) {
  return item_before(list, NULL);
}

Item *list_next(List *list, Item *item) {
  return item->next;
}

Item *list_previous(List *list, Item *item) {
  return item_before(list, item);
}

Item *list_find(List *list, int value) {
  Item *item = list->first;
  while (item && item->value != value)
    item = item->next;
  return item;
}

int list_is_empty(List *list) {
  return list->first == NULL;
}

int list_count(List *list) {
  int count = 0;
  for (Item *item = list->first; item; item = item->next)
    count++;
  return count;
}

int item_value(Item *item) {
  return item->value;
}
