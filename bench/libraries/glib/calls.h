// The operations of plain.c as calls of GLib. The file that includes this defines List and LIST.
#include "config.h"

#include "glist.h"
#include "gslist.h"

List *prepend(List *list, void *item) {
  return LIST(prepend)(list, item);
}

List *append(List *list, void *item) {
  return LIST(append)(list, item);
}

List *insert(List *list, void *item, int position) {
  return LIST(insert)(list, item, position);
}

List *insert_sorted(List *list, void *item, GCompareFunc compare) {
  return LIST(insert_sorted)(list, item, compare);
}

List *remove_first(List *list, const void *item) {
  return LIST(remove)(list, item);
}

List *remove_all(List *list, const void *item) {
  return LIST(remove_all)(list, item);
}

List *reverse(List *list) {
  return LIST(reverse)(list);
}

List *concat(List *list, List *other) {
  return LIST(concat)(list, other);
}

List *copy(List *list) {
  return LIST(copy)(list);
}

unsigned length(List *list) {
  return LIST(length)(list);
}

int index_of(List *list, const void *item) {
  return LIST(index)(list, item);
}

void *nth_data(List *list, unsigned n) {
  return LIST(nth_data)(list, n);
}

static void *item_in(List *link) {
  return link ? link->data : NULL;
}

void *last(List *list) {
  return item_in(LIST(last)(list));
}

void *find(List *list, const void *item) {
  return item_in(LIST(find)(list, item));
}

void *find_custom(List *list, const void *key, GCompareFunc compare) {
  return item_in(LIST(find_custom)(list, key, compare));
}

void for_each(List *list, GFunc visit, void *context) {
  LIST(foreach)(list, visit, context);
}

void release(List *list) {
  LIST(free)(list);
}

void release_full(List *list, GDestroyNotify destroy) {
  LIST(free_full)(list, destroy);
}
