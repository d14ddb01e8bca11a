// The reference for readable_tail.c.
#include "readable.h"

#include <stdlib.h>

struct queue {
  struct node *first;
};

struct queue *queue_new(void) {
  return calloc(1, sizeof(struct queue));
}

void queue_add(struct queue *queue, int value) {
  struct node **end = &queue->first;
  while (*end)
    end = &(*end)->next;
  *end = calloc(1, sizeof **end);
  (*end)->value = value;
}

struct node *queue_first(struct queue *queue) {
  return queue->first;
}
