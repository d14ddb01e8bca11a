// The reference for Redis's adlist and for clibs/list: a list that may own its items.
#include <stdlib.h>

// A replacement may include only what its reference does.
#include LIBRARY_HEADER

typedef struct Cell {
  void *item;
  struct Cell *next;
} Cell;

typedef struct Sequence {
  Cell *first;
  void (*destroy)(void *item);
  int (*match)(void *a, void *b);
} Sequence;

Sequence *create(void (*destroy)(void *item), int (*match)(void *a, void *b)) {
  Sequence *sequence = malloc(sizeof *sequence);
  *sequence = (Sequence){NULL, destroy, match};
  return sequence;
}

static Cell *new_cell(void *item, Cell *next) {
  Cell *cell = malloc(sizeof *cell);
  *cell = (Cell){item, next};
  return cell;
}

static void insert(Cell **link, void *item) {
  *link = new_cell(item, *link);
}

static void *take(Cell **link) {
  Cell *cell = *link;
  void *item = cell->item;
  *link = cell->next;
  free(cell);
  return item;
}

static void discard(Sequence *sequence, Cell **link) {
  void *item = take(link);
  if (sequence->destroy)
    sequence->destroy(item);
}

static Cell **link_to(Sequence *sequence, const Cell *cell) {
  Cell **link = &sequence->first;
  while (*link != cell)
    link = &(*link)->next;
  return link;
}

static Cell **link_to_last(Sequence *sequence) {
  Cell **link = &sequence->first;
  while ((*link)->next)
    link = &(*link)->next;
  return link;
}

void clear(Sequence *sequence) {
  while (sequence->first)
    discard(sequence, &sequence->first);
}

void release(Sequence *sequence) {
  clear(sequence);
  free(sequence);
}

void push_front(Sequence *sequence, void *item) {
  insert(&sequence->first, item);
}

void push_back(Sequence *sequence, void *item) {
  insert(link_to(sequence, NULL), item);
}

void *pop_front(Sequence *sequence) {
  return sequence->first ? take(&sequence->first) : NULL;
}

void *pop_back(Sequence *sequence) {
  return sequence->first ? take(link_to_last(sequence)) : NULL;
}

unsigned long length(Sequence *sequence) {
  unsigned long count = 0;
  for (Cell *cell = sequence->first; cell; cell = cell->next)
    count++;
  return count;
}

Cell *find(Sequence *sequence, void *key) {
  Cell *cell = sequence->first;
  while (cell && !(sequence->match ? sequence->match(cell->item, key) : cell->item == key))
    cell = cell->next;
  return cell;
}

void *item_at(Sequence *sequence, int index) {
  if (index < 0)
    return NULL;
  Cell *cell = sequence->first;
  for (; cell && index > 0; index--)
    cell = cell->next;
  return cell ? cell->item : NULL;
}

void *item_of(Cell *node) {
  return node->item;
}

void insert_before(Sequence *sequence, Cell *node, void *item) {
  insert(link_to(sequence, node), item);
}

void insert_after(Sequence *sequence, Cell *node, void *item) {
  node->next = new_cell(item, node->next);
}

void erase(Sequence *sequence, Cell *node) {
  discard(sequence, link_to(sequence, node));
}

void rotate_left(Sequence *sequence) {
  Cell *cell = sequence->first;
  if (!cell)
    return;
  sequence->first = cell->next;
  cell->next = NULL;
  *link_to(sequence, NULL) = cell;
}

void rotate_right(Sequence *sequence) {
  if (!sequence->first)
    return;
  Cell **link = link_to_last(sequence), *cell = *link;
  *link = NULL;
  cell->next = sequence->first;
  sequence->first = cell;
}

void join(Sequence *sequence, Sequence *other) {
  *link_to(sequence, NULL) = other->first;
  other->first = NULL;
}

void for_each(Sequence *sequence, void (*visit)(void *item)) {
  for (Cell *cell = sequence->first; cell; cell = cell->next)
    visit(cell->item);
}
