// The reference for list.c of c-algorithms, with its names; with -DSINGLY, for slist.c.
#include <stdlib.h>

#ifdef SINGLY
#define LIST(name) slist_##name
#else
#define LIST(name) list_##name
#endif

typedef struct Cell {
  void *item;
  struct Cell *next;
} Cell;

static void discard(Cell **link) {
  Cell *cell = *link;
  *link = cell->next;
  free(cell);
}

static Cell *insert(Cell **link, void *item) {
  Cell *cell = malloc(sizeof *cell);
  *cell = (Cell){item, *link};
  return *link = cell;
}

static Cell **link_to(Cell **link, const Cell *cell) {
  while (*link != cell)
    link = &(*link)->next;
  return link;
}

void LIST(free)(Cell *list) {
  while (list) {
    Cell *next = list->next;
    free(list);
    list = next;
  }
}

Cell *LIST(prepend)(Cell **list, void *item) {
  return insert(list, item);
}

Cell *LIST(append)(Cell **list, void *item) {
  return insert(link_to(list, NULL), item);
}

void *LIST(data)(Cell *entry) {
  return entry->item;
}

void LIST(set_data)(Cell *entry, void *item) {
  entry->item = item;
}

Cell *LIST(next)(Cell *entry) {
  return entry->next;
}

Cell *LIST(nth_entry)(Cell *list, unsigned n) {
  for (unsigned i = 0; list && i < n; i++)
    list = list->next;
  return list;
}

void *LIST(nth_data)(Cell *list, unsigned n) {
  Cell *cell = LIST(nth_entry)(list, n);
  return cell ? cell->item : NULL;
}

unsigned LIST(length)(Cell *list) {
  unsigned count = 0;
  for (; list; list = list->next)
    count++;
  return count;
}

int LIST(remove_entry)(Cell **list, Cell *entry) {
  discard(link_to(list, entry));
  return 1;
}

unsigned LIST(remove_data)(Cell **list, int (*equal)(void *a, void *b), void *key) {
  unsigned count = 0;
  while (*list)
    if (equal((*list)->item, key)) {
      discard(list);
      count++;
    } else {
      list = &(*list)->next;
    }
  return count;
}

Cell *LIST(find_data)(Cell *list, int (*equal)(void *a, void *b), void *key) {
  while (list && !equal(list->item, key))
    list = list->next;
  return list;
}
