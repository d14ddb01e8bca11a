// expect: proved with --reference readable.c
// expect: refuted with --reference readable.c -DLATER_VALUES
// expect: refuted with --reference readable.c -DRING
// A tail pointer that may lead to the handle itself. Only a walk from the first node shows the flaws.
#include "readable.h"

#include <stdlib.h>

struct queue {
  struct node *first, **end;
};

struct queue *queue_new(void) {
  struct queue *queue = calloc(1, sizeof *queue);
  queue->end = &queue->first;
  return queue;
}

void queue_add(struct queue *queue, int value) {
  struct node *node = calloc(1, sizeof *node);
  node->value = value;
#ifdef LATER_VALUES
  node->value = queue->first ? 0 : value;
#endif
  *queue->end = node;
  queue->end = &node->next;
#ifdef RING
  node->next = queue->first;
#endif
}

struct node *queue_first(struct queue *queue) {
  return queue->first;
}
