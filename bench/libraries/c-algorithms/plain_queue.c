// The reference for queue.c of c-algorithms, with its names.
#include <stdlib.h>

typedef struct Cell {
  void *item;
  struct Cell *next;
} Cell;

typedef struct Queue {
  Cell *first;
} Queue;

static int insert(Cell **link, void *item) {
  Cell *cell = malloc(sizeof *cell);
  *cell = (Cell){item, *link};
  *link = cell;
  return 1;
}

static void *take(Cell **link) {
  Cell *cell = *link;
  if (!cell)
    return NULL;
  void *item = cell->item;
  *link = cell->next;
  free(cell);
  return item;
}

static Cell **link_to_last(Queue *queue) {
  Cell **link = &queue->first;
  while (*link && (*link)->next)
    link = &(*link)->next;
  return link;
}

Queue *queue_new(void) {
  return calloc(1, sizeof(Queue));
}

void queue_free(Queue *queue) {
  while (queue->first)
    take(&queue->first);
  free(queue);
}

int queue_push_head(Queue *queue, void *item) {
  return insert(&queue->first, item);
}

int queue_push_tail(Queue *queue, void *item) {
  Cell **link = &queue->first;
  while (*link)
    link = &(*link)->next;
  return insert(link, item);
}

void *queue_pop_head(Queue *queue) {
  return take(&queue->first);
}

void *queue_pop_tail(Queue *queue) {
  return take(link_to_last(queue));
}

void *queue_peek_head(Queue *queue) {
  return queue->first ? queue->first->item : NULL;
}

void *queue_peek_tail(Queue *queue) {
  return queue->first ? (*link_to_last(queue))->item : NULL;
}

int queue_is_empty(Queue *queue) {
  return !queue->first;
}
