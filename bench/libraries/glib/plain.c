// The reference for GLib's lists, which the client holds by their first nodes.
#include <stdlib.h>

typedef struct Cell {
  void *item;
  struct Cell *next;
} Cell;

typedef int (*Compare)(const void *a, const void *b);

Cell *prepend(Cell *list, void *item) {
  Cell *cell = malloc(sizeof *cell);
  *cell = (Cell){item, list};
  return cell;
}

static Cell *drop_first(Cell *list) {
  Cell *rest = list->next;
  free(list);
  return rest;
}

Cell *concat(Cell *list, Cell *other) {
  Cell **link = &list;
  while (*link)
    link = &(*link)->next;
  *link = other;
  return list;
}

Cell *append(Cell *list, void *item) {
  return concat(list, prepend(NULL, item));
}

// A position that the list does not have means its end.
Cell *insert(Cell *list, void *item, int position) {
  if (position < 0)
    return append(list, item);
  Cell **link = &list;
  for (; *link && position > 0; position--)
    link = &(*link)->next;
  *link = prepend(*link, item);
  return list;
}

Cell *insert_sorted(Cell *list, void *item, Compare compare) {
  Cell **link = &list;
  while (*link && compare((*link)->item, item) < 0)
    link = &(*link)->next;
  *link = prepend(*link, item);
  return list;
}

Cell *remove_first(Cell *list, const void *item) {
  Cell **link = &list;
  while (*link && (*link)->item != item)
    link = &(*link)->next;
  if (*link)
    *link = drop_first(*link);
  return list;
}

Cell *remove_all(Cell *list, const void *item) {
  for (Cell **link = &list; *link;)
    if ((*link)->item == item)
      *link = drop_first(*link);
    else
      link = &(*link)->next;
  return list;
}

Cell *reverse(Cell *list) {
  Cell *done = NULL;
  while (list) {
    Cell *cell = list;
    list = cell->next;
    cell->next = done;
    done = cell;
  }
  return done;
}

Cell *copy(Cell *list) {
  Cell *first = NULL;
  for (Cell **link = &first; list; list = list->next, link = &(*link)->next)
    *link = prepend(NULL, list->item);
  return first;
}

unsigned length(Cell *list) {
  unsigned count = 0;
  for (; list; list = list->next)
    count++;
  return count;
}

int index_of(Cell *list, const void *item) {
  for (int index = 0; list; list = list->next, index++)
    if (list->item == item)
      return index;
  return -1;
}

void *nth_data(Cell *list, unsigned n) {
  for (; list && n > 0; n--)
    list = list->next;
  return list ? list->item : NULL;
}

void *last(Cell *list) {
  while (list && list->next)
    list = list->next;
  return list ? list->item : NULL;
}

void *find(Cell *list, const void *item) {
  while (list && list->item != item)
    list = list->next;
  return list ? list->item : NULL;
}

void *find_custom(Cell *list, const void *key, Compare compare) {
  while (list && compare(list->item, key) != 0)
    list = list->next;
  return list ? list->item : NULL;
}

void for_each(Cell *list, void (*visit)(void *item, void *context), void *context) {
  for (; list; list = list->next)
    visit(list->item, context);
}

void release(Cell *list) {
  while (list)
    list = drop_first(list);
}

void release_full(Cell *list, void (*destroy)(void *item)) {
  for (; list; list = drop_first(list))
    destroy(list->item);
}
