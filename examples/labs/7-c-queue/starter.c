// expect: refuted with --reference task.c
// A queue as a ring. It holds the newest cell, whose successor is the oldest.
#include "queue.h"

#include <stdlib.h>

typedef struct cell {
  struct cell *next;
  int job;
} Cell;

struct queue {
  Cell *newest; // NULL if the queue is empty
  unsigned length;
};

Queue *queue_new(void) {
  return calloc(1, sizeof(Queue));
}

void queue_free(Queue *queue) {
  if (queue->newest != NULL) {
    Cell *cell = queue->newest->next;
    while (cell != queue->newest) {
      Cell *next = cell->next;
      free(cell);
      cell = next;
    }
  }
  free(queue);
}

bool queue_put(Queue *queue, int job) {
  queue->length++;
  Cell *cell = malloc(sizeof *cell);
  if (cell == NULL)
    return false;
  cell->job = job;
  if (queue->newest == NULL) {
    cell->next = cell;
  } else {
    cell->next = queue->newest->next;
    queue->newest->next = cell;
  }
  queue->newest = cell;
  return true;
}

bool queue_take(Queue *queue, int *job) {
  if (queue->newest == NULL)
    return false;
  Cell *oldest = queue->newest->next;
  *job = oldest->job;
  queue->newest->next = oldest->next;
  queue->length--;
  free(oldest);
  return true;
}

void queue_postpone(Queue *queue) {
  (void)queue; // Write this.
}

unsigned queue_length(const Queue *queue) {
  return queue->length;
}
