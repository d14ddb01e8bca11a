// The reference: a list that is walked to its end whenever a job is added.
#include "queue.h"

#include <stdlib.h>

struct node {
  int job;
  struct node *next;
};

struct queue {
  struct node *first;
};

Queue *queue_new(void) {
  return calloc(1, sizeof(Queue));
}

void queue_free(Queue *queue) {
  int job;
  while (queue_take(queue, &job))
    continue;
  free(queue);
}

static void append(Queue *queue, struct node *node) {
  struct node **link = &queue->first;
  while (*link != NULL)
    link = &(*link)->next;
  node->next = NULL;
  *link = node;
}

bool queue_put(Queue *queue, int job) {
  struct node *node = malloc(sizeof *node);
  if (node == NULL)
    return false;
  node->job = job;
  append(queue, node);
  return true;
}

bool queue_take(Queue *queue, int *job) {
  struct node *node = queue->first;
  if (node == NULL)
    return false;
  *job = node->job;
  queue->first = node->next;
  free(node);
  return true;
}

void queue_postpone(Queue *queue) {
  struct node *node = queue->first;
  if (node == NULL)
    return;
  queue->first = node->next;
  append(queue, node);
}

unsigned queue_length(const Queue *queue) {
  unsigned length = 0;
  for (const struct node *node = queue->first; node != NULL; node = node->next)
    length++;
  return length;
}
