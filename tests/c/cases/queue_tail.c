// expect: proved with --reference queue.c
// says: the structure is in global variables
// expect: refuted with --reference queue.c -DSTALE_TAIL
// says: use after free
#include <stdlib.h>

static const int NONE = -1;
static struct {
  struct entry {
    struct entry *next;
    int value;
  } * front, *rear;
} queue = {NULL};

void enqueue(int value) {
  struct entry *e = calloc(1, sizeof *e);
  e->value = value;
  *(queue.rear ? &queue.rear->next : &queue.front) = e;
  queue.rear = e;
}

int dequeue(void) {
  struct entry *e = queue.front;
  if (e == NULL)
    return NONE;
  const int value = e->value;
  queue.front = e->next;
#ifndef STALE_TAIL
  if (queue.front == NULL)
    queue.rear = NULL;
#endif
  free(e);
  return value;
}
