// ints.h through the system's sys/queue.h. -DKIND= chooses SLIST, LIST, STAILQ or TAILQ.
#include "ints.h"

#include <stdlib.h>
#include <sys/queue.h>

#define PASTE(kind, name) kind##_##name
#define EXPAND(kind, name) PASTE(kind, name)
#define Q(name) EXPAND(KIND, name)

#define IS_SLIST 1
#define IS_LIST 2
#define IS_STAILQ 3
#define IS_TAILQ 4
#define HAS_TAIL (EXPAND(IS, KIND) >= IS_STAILQ)
#define HAS_PREVIOUS (EXPAND(IS, KIND) % 2 == 0)

struct item {
  int value;
  Q(ENTRY)(item) link;
};

Q(HEAD)(list, item);

static Item *item_new(int value) {
  Item *item = malloc(sizeof *item);
  item->value = value;
  return item;
}

List *list_new(void) {
  List *list = malloc(sizeof *list);
  Q(INIT)(list);
  return list;
}

void list_free(List *list) {
  while (!Q(EMPTY)(list))
    list_remove_first(list);
  free(list);
}

Item *list_push_front(List *list, int value) {
  Item *item = item_new(value);
  Q(INSERT_HEAD)(list, item, link);
  return item;
}

Item *list_insert_after(List *list, Item *before, int value) {
  Item *item = item_new(value);
#if HAS_TAIL
  Q(INSERT_AFTER)(list, before, item, link);
#else
  Q(INSERT_AFTER)(before, item, link);
#endif
  return item;
}

void list_remove(List *list, Item *item) {
#if !HAS_PREVIOUS
  Q(REMOVE)(list, item, item, link);
#elif HAS_TAIL
  TAILQ_REMOVE(list, item, link);
#else
  LIST_REMOVE(item, link);
#endif
  free(item);
}

void list_remove_first(List *list) {
  Item *first = Q(FIRST)(list);
  if (first == NULL)
    return;
#if HAS_PREVIOUS
  list_remove(list, first);
#else
  Q(REMOVE_HEAD)(list, link);
  free(first);
#endif
}

Item *list_first(List *list) {
  return Q(FIRST)(list);
}

Item *list_next(List *list, Item *item) {
  return Q(NEXT)(item, link);
}

Item *list_find(List *list, int value) {
  Item *item;
  Q(FOREACH)(item, list, link) {
    if (item->value == value)
      break;
  }
  return item;
}

int list_is_empty(List *list) {
  return Q(EMPTY)(list);
}

int list_count(List *list) {
  Item *item;
  int count = 0;
  Q(FOREACH)(item, list, link) {
    count++;
  }
  return count;
}

int item_value(Item *item) {
  return item->value;
}

#if HAS_TAIL
Item *list_push_back(List *list, int value) {
  Item *item = item_new(value);
  Q(INSERT_TAIL)(list, item, link);
  return item;
}

void list_concat(List *list, List *other) {
#if HAS_PREVIOUS
  TAILQ_CONCAT(list, other, link);
#else
  STAILQ_CONCAT(list, other);
#endif
}
#endif

#if HAS_PREVIOUS
Item *list_insert_before(List *list, Item *after, int value) {
  Item *item = item_new(value);
  Q(INSERT_BEFORE)(after, item, link);
  return item;
}
#endif

#if HAS_TAIL && HAS_PREVIOUS
Item *list_last(List *list) {
  return TAILQ_LAST(list, list);
}

Item *list_previous(List *list, Item *item) {
  return TAILQ_PREV(item, list, link);
}
#endif
