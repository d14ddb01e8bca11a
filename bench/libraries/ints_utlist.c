// ints.h through utlist.h of uthash. -DKIND= chooses LL, DL or CDL.
#include "ints.h"

#include <stdlib.h>
#include <utlist.h>

#define PASTE(kind, name) kind##_##name
#define EXPAND(kind, name) PASTE(kind, name)
#define U(name) EXPAND(KIND, name)

#define IS_LL 1
#define IS_DL 2
#define IS_CDL 3
#define HAS_PREVIOUS (EXPAND(IS, KIND) != IS_LL)
#define IS_RING (EXPAND(IS, KIND) == IS_CDL)

struct item {
  int value;
  Item *next;
#if HAS_PREVIOUS
  Item *prev;
#endif
};

struct list {
  Item *head;
};

static Item *item_new(int value) {
  Item *item = malloc(sizeof *item);
  item->value = value;
  return item;
}

List *list_new(void) {
  return calloc(1, sizeof(List));
}

void list_free(List *list) {
  Item *item, *next;
#if IS_RING
  Item *last;
  CDL_FOREACH_SAFE(list->head, item, last, next)
#else
  U(FOREACH_SAFE)
  (list->head, item, next)
#endif
  list_remove(list, item);
  free(list);
}

Item *list_push_front(List *list, int value) {
  Item *item = item_new(value);
  U(PREPEND)(list->head, item);
  return item;
}

Item *list_push_back(List *list, int value) {
  Item *item = item_new(value);
  U(APPEND)(list->head, item);
  return item;
}

Item *list_insert_after(List *list, Item *before, int value) {
  Item *item = item_new(value);
  U(APPEND_ELEM)(list->head, before, item);
  return item;
}

Item *list_insert_before(List *list, Item *after, int value) {
  Item *item = item_new(value);
  U(PREPEND_ELEM)(list->head, after, item);
  return item;
}

void list_remove(List *list, Item *item) {
  U(DELETE)(list->head, item);
  free(item);
}

void list_remove_first(List *list) {
  if (list->head)
    list_remove(list, list->head);
}

Item *list_first(List *list) {
  return list->head;
}

Item *list_next(List *list, Item *item) {
  return IS_RING && item->next == list->head ? NULL : item->next;
}

Item *list_find(List *list, int wanted) {
  Item *item;
  U(SEARCH_SCALAR)(list->head, item, value, wanted);
  return item;
}

int list_is_empty(List *list) {
  return list->head == NULL;
}

int list_count(List *list) {
  Item *item;
  int count;
  U(COUNT)(list->head, item, count);
  return count;
}

int item_value(Item *item) {
  return item->value;
}

#if !IS_RING
void list_concat(List *list, List *other) {
  U(CONCAT)(list->head, other->head);
  other->head = NULL;
}
#endif

#if HAS_PREVIOUS
Item *list_last(List *list) {
  return list->head ? list->head->prev : NULL;
}

Item *list_previous(List *list, Item *item) {
  return item == list->head ? NULL : item->prev;
}
#endif
